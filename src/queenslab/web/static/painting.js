// Regions that are being painted: { rows, brushes }, with a label or "" for each square, and a
// [label, colour] for each region. Only once it is finished does the puzzle have its regions.

import { counted } from "./words.js";

const unused = ({ rows, brushes }) => brushes.map(([label]) => label).filter((label) => !rows.flat().includes(label));

export const barePainting = (n, brushes) => ({
  rows: Array.from({ length: n }, () => Array(n).fill("")),
  brushes: brushes.slice(0, n),
});

// From and to a board's squares as the rules list them, each a [label, colour].
export const paintingOf = (regions) => ({
  rows: regions.map((row) => row.map(([label]) => label)),
  brushes: [...new Map(regions.flat())].sort(([one], [other]) => one.localeCompare(other, "en", { numeric: true })),
});
export const squaresOf = ({ rows, brushes }) => rows.map((row) => row.map((own) => brushes.find(([label]) => label === own)));

// In words, or "" if it is finished.
export function whatIsMissing(painting) {
  const bare = painting.rows.flat().filter((label) => !label).length;
  if (bare) return `${counted(bare, "square")} to paint`;
  const labels = unused(painting);
  return labels.length ? `no square is in region ${new Intl.ListFormat("en", { type: "disjunction" }).format(labels)}` : "";
}

export function painted(position, squares, label) {
  const { rows, brushes } = position.painting;
  if (squares.every(([row, column]) => rows[row][column] === label)) return position;
  const painting = { rows: structuredClone(rows), brushes };
  for (const [row, column] of squares) painting.rows[row][column] = label;
  const { regions, colours, ...puzzle } = position.puzzle;
  if (!whatIsMissing(painting)) Object.assign(puzzle, { regions: painting.rows, colours: Object.fromEntries(brushes) });
  return { ...position, puzzle, painting };
}
