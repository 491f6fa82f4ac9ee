// Draws the board. One unit is one square.

const aListForEachSquare = () => data.board.blocked.map((squares) => squares.map(() => []));

// By row and column, the numbers of the lines through each square.
const linesThrough = aListForEachSquare();
data.board.lines.forEach((line, number) => line.forEach(([r, c]) => linesThrough[r][c].push(number)));

// By row and column, the notes in each square's corner: its region, and its groups.
const notes = aListForEachSquare();
data.board.regions.forEach((labels, r) => labels.forEach((label, c) => notes[r][c].push(label)));
for (const [sign, groups] of [["≤", data.board.atMostOne], ["=", data.board.exactlyOne]]) {
  groups.forEach((group, index) => group.forEach(([r, c]) => notes[r][c].push(`${sign}${index + 1}`)));
}

const shareALine = ([row, column], [r, c]) =>
  linesThrough[row][column].some((line) => linesThrough[r][c].includes(line));

function drawBoard(svg, search, state) {
  const { n, givens, blocked, rowNames, columnNames } = data.board;
  const queens = [...givens, ...state.queens];
  const filled = new Set(queens.map(([row]) => row));
  const attackers = (row, column, among = queens) =>
    among.filter((queen) => queen[0] !== row && shareALine(queen, [row, column]));
  const removals = new Map(state.removals.map((step) => [step.row * n + step.column, step]));
  const kindOf = (row, column) => {
    if (blocked[row][column]) return "blocked";
    // A local search may still move its own queens, so only the givens take up their rows.
    const isTaken = search.isLocal ? givens.some(([r]) => r === row) : filled.has(row);
    if (isTaken) return "taken";
    if (attackers(row, column, givens).length) return "attacked";
    if (search.strategy === "arc") {
      const removal = removals.get(row * n + column);
      if (!removal) return "open";
      return removal.attacker ? "attacked" : "unsupported";
    }
    if (attackers(row, column).length === 0) return "open";
    return search.isLocal ? "contested" : "attacked";
  };
  const margin = n / 13;
  const size = Math.min(0.55, margin / 2);
  const label = (x, y, text, style) => draw(svg, "text", { x, y, "font-size": size, class: style }, text);

  svg.replaceChildren();
  svg.setAttribute("viewBox", `${-margin} ${-margin / 8} ${n + 2 * margin} ${n + margin}`);
  for (let row = 0; row < n; row++) {
    let domainSize = 0;
    for (let column = 0; column < n; column++) {
      const kind = kindOf(row, column);
      if (kind === "open") domainSize++;
      const isCounted = kind === "contested" && state.queens.get(row) !== column;
      drawSquare(svg, row, column, kind, isCounted ? attackers(row, column).length : null);
    }
    label(-margin / 2, row + 0.5, rowNames[row], "name");
    label(row + 0.5, n + margin / 2.2, columnNames[row], "name");
    if (!search.isLocal && !filled.has(row)) {
      label(n + margin / 2, row + 0.5, domainSize, domainSize ? "domain" : "domain bare");
    }
  }
  drawBorders(svg);
  draw(svg, "rect", { width: n, height: n, class: "frame" });
  for (const [row, column] of state.queens) {
    for (const other of attackers(row, column)) if (other[0] < row) drawRay(svg, other, [row, column]);
  }
  const { cause, row, column } = state.step;
  // Arc consistency removed this square because it attacks all that is left of the row `cause`.
  if (cause !== undefined) {
    for (let other = 0; other < n; other++) {
      if (kindOf(cause, other) === "open") drawRay(svg, [row, column], [cause, other]);
    }
  }
  drawStep(svg, state);
  for (const square of givens) drawQueen(svg, square, "queen given");
  const queenStyle = state.step.action === "solution" ? "queen solved" : "queen";
  for (const square of state.queens) drawQueen(svg, square, queenStyle);
}

function drawSquare(svg, row, column, kind, threats) {
  const shade = (row + column) % 2 ? "dark" : "light";
  const [x, y] = [column + 0.5, row + 0.5];
  const place = { x: column, y: row, width: 1, height: 1 };
  draw(svg, "rect", { ...place, class: `square ${shade} ${kind}` });
  const fill = data.board.colours[row]?.[column];
  if (fill) draw(svg, "rect", { ...place, fill, class: `region over-${kind}` });
  if (fill && kind === "unsupported") draw(svg, "circle", { cx: x, cy: y, r: 0.22, class: "ruled-out" });
  const note = notes[row][column].join(" ");
  if (note) {
    const size = Math.min(0.24, 1.4 / note.length);
    draw(svg, "text", { x: column + 0.08, y: row + 0.18, "font-size": size, class: "note" }, note);
  }
  if (threats) draw(svg, "text", { x, y, "font-size": 0.36, class: "threats" }, threats);
  else if (kind === "open") draw(svg, "circle", { cx: x, cy: y, r: 0.09, class: "dot" });
  else if (kind === "attacked" || kind === "unsupported") {
    draw(svg, "path", { d: `M${x - 0.08} ${y - 0.08}l.16 .16m0 -.16l-.16 .16`, class: "cross" });
  }
}

// Between regions, so that nothing rests on telling their colours apart.
function drawBorders(svg) {
  const { regions } = data.board;
  let d = "";
  regions.forEach((labels, row) =>
    labels.forEach((label, column) => {
      if (row > 0 && label !== regions[row - 1][column]) d += `M${column} ${row}h1`;
      if (column > 0 && label !== labels[column - 1]) d += `M${column} ${row}v1`;
    }),
  );
  if (d) draw(svg, "path", { d, class: "border" });
}

function drawStep(svg, { step, movedFrom }) {
  const { action, row, column, attacker, group } = step;
  for (const [r, c] of data.board.exactlyOne[group] ?? []) {
    draw(svg, "rect", { x: c + 0.04, y: r + 0.04, width: 0.92, height: 0.92, class: `focus ${action}` });
  }
  if (row === undefined) return;
  const width = column === undefined ? data.board.n : 1;
  const outline = { x: (column ?? 0) + 0.04, y: row + 0.04, width: width - 0.08, height: 0.92 };
  draw(svg, "rect", { ...outline, class: `focus ${action}` });
  if (attacker) drawRay(svg, attacker, [row, column]);
  if (action === "move") drawQueen(svg, [row, movedFrom], "ghost");
  if (["reject", "remove", "undo"].includes(action)) drawQueen(svg, [row, column], `ghost ${action}`);
}

function drawRay(svg, from, to) {
  const ends = { x1: from[1] + 0.5, y1: from[0] + 0.5, x2: to[1] + 0.5, y2: to[0] + 0.5 };
  draw(svg, "line", { ...ends, class: "ray" });
}

function drawQueen(svg, [row, column], style) {
  const place = { transform: `translate(${column} ${row}) scale(0.025)`, "data-square": `${row},${column}` };
  draw(svg, "path", { d: data.crown, class: style, ...place });
}
