// Reads the recorded steps. Nothing on this page searches: it only replays.

const data = JSON.parse(document.getElementById("data").textContent);

const isInOrder = (recorded, values) => recorded.isLocal || recorded.values === values;

function openSearch(strategy, values) {
  const recorded = data.searches.find((each) => each.strategy === strategy && isInOrder(each, values));
  const steps = recorded.order.map((number) => recorded.distinct[number]);
  return { ...recorded, steps, tree: recorded.isLocal ? null : growTree(steps) };
}

// The board and the totals after the first `time` steps.
function replay(search, time) {
  const queens = new Map();
  const removals = [];
  const totals = { place: 0, move: 0, reject: 0, remove: 0, dead_end: 0, solution: 0, undo: 0, generation: 0 };
  let movedFrom = null;
  let fittest = [];
  for (let index = 0; index < time; index++) {
    const { action, depth, row, column } = search.steps[index];
    totals[action]++;
    movedFrom = action === "move" ? queens.get(row) : null;
    if (action === "place" || action === "move") queens.set(row, column);
    if (action === "generation") fittest = search.steps[index].queens;
    if (action === "undo") queens.delete(row);
    if (action === "remove") removals.push(search.steps[index]);
    while (removals.at(-1)?.depth > depth) removals.pop();
  }
  for (const [row, column] of fittest) queens.set(row, column);
  return { queens, removals, totals, movedFrom, step: search.steps[time - 1] ?? {} };
}

// A node has the time `placedAt`, and a dead end or a solution has its `outcome` from `outcomeAt` on.
// Leaves are numbered from the left, and a node spans those from `first` to `last`.
// `at[time]` is the node where the search stands, and `reached[time]` its latest leaf.
function growTree(steps) {
  const root = { label: "", depth: 0, placedAt: 0, first: 0, last: 0, children: [] };
  const tree = { root, nodes: [root], at: [root], reached: [0], leaves: 1, depth: 1 };
  let node = root;
  steps.forEach((step, index) => {
    if (step.action === "place") {
      const parent = node;
      if (parent.children.length) tree.leaves++;
      const first = tree.leaves - 1;
      node = { label: step.square, depth: step.depth, placedAt: index + 1, first, parent, children: [] };
      parent.children.push(node);
      tree.nodes.push(node);
      tree.depth = Math.max(tree.depth, node.depth);
      for (let above = node; above; above = above.parent) above.last = first;
    } else if (step.action === "undo") {
      node = node.parent;
    } else if (step.action === "dead_end" || step.action === "solution") {
      Object.assign(node, { outcome: step.action, outcomeAt: index + 1 });
    }
    tree.at.push(node);
    tree.reached.push(tree.leaves - 1);
  });
  return tree;
}

function draw(parent, tag, attributes, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}
