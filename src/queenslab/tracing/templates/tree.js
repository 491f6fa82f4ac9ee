// Draws the search tree, or for local search the conflicts over time. Units are pixels.

const LEAF_WIDTH = Math.max(38, innerWidth / 34);
const LABELLED_RADIUS = 8;

// The leaves that fit. The view turns a half page at a time, so that the eye can follow.
function visibleLeaves(tree, time, width) {
  const count = Math.min(tree.leaves, Math.max(4, Math.floor(width / LEAF_WIDTH)));
  const half = Math.ceil(count / 2);
  const page = Math.max(0, Math.floor(tree.reached[time] / half) * half - Math.floor(half / 2));
  const first = Math.min(page, tree.leaves - count);
  return { first, last: first + count - 1, count };
}

function drawTree(svg, tree, time) {
  const { clientWidth: width, clientHeight: height } = svg;
  const view = visibleLeaves(tree, time, width);
  const radius = Math.min(22, height / (tree.depth + 1) / 2.3, width / view.count / 3);
  const level = (height - 2 * radius - 12) / tree.depth;
  const path = new Set();
  for (let node = tree.at[time]; node; node = node.parent) path.add(node);
  // A node stands over the part of its subtree that is in view.
  const middle = (node) => (Math.max(node.first, view.first) + Math.min(node.last, view.last)) / 2;
  const x = (node) => ((middle(node) - view.first + 0.5) * width) / view.count;
  const y = (node) => 6 + radius + node.depth * level;
  const stateOf = (node) => {
    if (node.placedAt > time) return "future";
    return path.has(node) ? "path" : "past";
  };

  svg.replaceChildren();
  const edges = draw(svg, "g", {});
  visit(tree.root);

  function visit(node) {
    if (node.last < view.first || node.first > view.last) return;
    const state = stateOf(node);
    if (node.parent) {
      const ends = { x1: x(node.parent), y1: y(node.parent), x2: x(node), y2: y(node) };
      draw(edges, "line", { ...ends, class: `edge ${state}` });
    }
    const outcome = node.outcomeAt <= time ? node.outcome : "";
    const shape = draw(svg, "g", {
      class: `node ${state} ${outcome} ${node === tree.at[time] ? "current" : ""}`,
      transform: `translate(${x(node)} ${y(node)})`,
      "data-time": node.outcomeAt ?? node.placedAt,
    });
    drawNode(shape, node.label, radius);
    node.children.forEach(visit);
  }
}

function drawNode(shape, label, radius) {
  draw(shape, "title", {}, label || "start");
  if (!label || label.length > 3 || radius < LABELLED_RADIUS) {
    draw(shape, "circle", { r: Math.min(7, radius) });
    return;
  }
  const height = 2 * radius;
  const width = Math.max(30, height * 1.35);
  draw(shape, "rect", { x: -width / 2, y: -height / 2, width, height, rx: height / 2.5 });
  draw(shape, "text", { "font-size": Math.max(12, height * 0.6) }, label);
}

function drawOverview(canvas, tree) {
  const { clientWidth: width, clientHeight: height } = canvas;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const pen = canvas.getContext("2d");
  const colour = (name) => getComputedStyle(canvas).getPropertyValue(name);
  const point = (node) => [
    (((node.first + node.last) / 2 + 0.5) * width) / tree.leaves,
    3 + (node.depth * (height - 8)) / tree.depth,
  ];
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { strokeStyle: colour("--muted"), fillStyle: colour("--good"), lineWidth: 0.5 });
  for (const node of tree.nodes.slice(1)) {
    const [x, y] = point(node);
    pen.beginPath();
    pen.moveTo(...point(node.parent));
    pen.lineTo(x, y);
    pen.stroke();
    if (node.outcome === "solution") pen.fillRect(x - 1.5, y - 1, 3, 5);
  }
}

function drawConflicts(svg, steps, time) {
  const { clientWidth: width, clientHeight: height } = svg;
  // Only a full board has a count worth showing, so the line breaks while one is filled or cleared.
  const full = data.board.n - data.board.givens.length;
  const conflicts = [null, ...steps.map((step) => (step.depth === full ? step.conflicts : null))];
  const most = conflicts.reduce((a, b) => Math.max(a, b), 1);
  const x = (index) => 34 + (index * (width - 48)) / Math.max(1, steps.length);
  const y = (value) => height - 30 - (value * (height - 46)) / most;
  const strokes = conflicts.map((value, index) => {
    if (value === null) return "";
    const startsAfresh = conflicts[index - 1] === null;
    return `${startsAfresh ? "M" : "L"}${x(index)} ${y(value)}`;
  });

  svg.replaceChildren();
  for (const value of new Set([0, Math.round(most / 2), most])) {
    draw(svg, "line", { x1: x(0), y1: y(value), x2: width - 14, y2: y(value), class: "grid" });
    draw(svg, "text", { x: 16, y: y(value), class: "name" }, value);
  }
  draw(svg, "text", { x: x(0), y: height - 13, class: "name first" }, "step 0");
  draw(svg, "text", { x: width - 14, y: height - 13, class: "name last" }, steps.length.toLocaleString("en"));
  draw(svg, "path", { d: strokes.join(""), class: "edge future" });
  draw(svg, "path", { d: strokes.slice(0, time + 1).join(""), class: "edge path" });
  if (conflicts[time] !== null) draw(svg, "circle", { cx: x(time), cy: y(conflicts[time]), r: 6, class: "now" });
}
