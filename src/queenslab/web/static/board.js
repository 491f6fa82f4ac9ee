// Draws the board as a grid that a keyboard and a screen reader can walk.

import { clashing, has, isBlocked, isSolved, queensOf, same, without } from "./game.js";
import { squaresOf } from "./painting.js";

const board = document.getElementById("board");
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
let cells = [];

// As the reasons name them: chess names while the letters last, and then numbers from 0.
const FILE_LETTERS = "abcdefghijklmnopqrstuvwxyz";
const hasChessNames = (n) => n <= FILE_LETTERS.length;
const rowLabel = (row, n) => (hasChessNames(n) ? n - row : row);
const columnLabel = (column, n) => (hasChessNames(n) ? FILE_LETTERS[column] : column);
export const squareName = ([row, column], n) => (hasChessNames(n) ? `${FILE_LETTERS[column]}${n - row}` : `(${row},${column})`);

// The widths of a square's four borders, for an outline round all the squares that are `inside`.
const outline = ([row, column], inside, width) =>
  ["Up", "Right", "Down", "Left"]
    .map((side) => STEPS[`Arrow${side}`])
    .map(([down, across]) => (inside([row + down, column + across]) ? 0 : width))
    .join(" ");

export function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

export const squareOf = (element) => element.closest(".square")?.dataset.square.split(",").map(Number);

function layOut(n) {
  board.replaceChildren();
  board.style.setProperty("--n", n);
  const indices = [...Array(n).keys()];
  const label = (parent, textContent) => add(parent, "div", { className: "name", ariaHidden: "true", textContent });
  cells = indices.map((row) => {
    const line = add(board, "div", { className: "row", role: "row" });
    label(line, rowLabel(row, n));
    return indices.map((column) => {
      const isFirst = row === 0 && column === 0;
      const cell = add(line, "div", { className: "square", role: "gridcell", tabIndex: isFirst ? 0 : -1 });
      cell.dataset.square = `${row},${column}`;
      return cell;
    });
  });
  const letters = add(board, "div", { className: "row", ariaHidden: "true" });
  for (const text of ["", ...indices.map((column) => columnLabel(column, n))]) label(letters, text);
}

// `shown` is what a hint adds: { lines, within, focus, queens, dead, target, blamed }, each of them optional.
export function drawBoard(position, rules, shown, showAttacks) {
  if (cells.length !== position.puzzle.n) layOut(position.puzzle.n);
  const [light = "", dark = ""] = rules.chequer ?? [];
  board.style.setProperty("--light", light);
  board.style.setProperty("--dark", dark);
  const scene = sceneOf(position, rules, shown, showAttacks);
  for (const cell of cells.flat()) drawSquare(cell, scene);
}

// All that the squares are drawn from. `counted` are the queens that a hint counts on, or null without one.
function sceneOf(position, rules, shown, showAttacks) {
  const { lines = [], within = [], focus = [], queens: counted = null, dead = [], target = [], blamed = [] } = shown;
  const squaresOn = (some) => some.flatMap((line) => rules.named(line)?.squares ?? []);
  const ownAttackers = showAttacks ? queensOf(position) : [];
  return {
    position,
    rules,
    regions: position.painting ? squaresOf(position.painting) : rules.regions,
    clashes: clashing(position, rules),
    solved: isSolved(position, rules) && !position.isSettingUp,
    attackers: counted ?? ownAttackers,
    counted,
    supposed: without(counted ?? [], queensOf(position)),
    lookAt: squaresOn(lines),
    mustBeIn: squaresOn(within),
    focus,
    dead,
    target,
    blamed,
  };
}

function drawSquare(cell, scene) {
  const { position, rules, regions, supposed, lookAt } = scene;
  const square = squareOf(cell);
  const regionOf = ([row, column]) => regions[row]?.[column] ?? [];
  const [label, colour] = regionOf(square);
  const isInSameRegion = (next) => regionOf(next)[0] === label;
  cell.dataset.turn = supposed.findIndex((queen) => same(queen, square)) + 1;
  cell.style.setProperty("--region", colour ?? "");
  cell.style.borderWidth = colour ? outline(square, isInSameRegion, "1.5px") : "";
  cell.style.setProperty("--outline", has(lookAt, square) ? outline(square, (next) => has(lookAt, next), "3px") : "");

  const groups = rules.groupsOf(square);
  if (colour) groups.unshift({ tag: label, name: `region ${label}` });
  const traits = traitsOf(square, colour, scene);
  const said = traits.map(({ says }) => says).filter(Boolean);
  cell.className = ["square", ...traits.map(({ style }) => style).filter(Boolean)].join(" ");
  cell.ariaLabel = [squareName(square, position.puzzle.n), ...groups.map(({ name }) => name), said.join(", ") || "empty"].join(", ");

  const piece = pieceOn(square, scene);
  const tags = groups.map(({ tag }) => tag).join(" ");
  if (cell.dataset.drawn === piece + tags) return;
  cell.dataset.drawn = piece + tags;
  cell.innerHTML = piece ? `<svg class="${piece}" aria-hidden="true"><use href="#crown"/></svg>` : "";
  if (tags) add(cell, "small", { ariaHidden: "true", textContent: tags });
}

// A trait may have a class for the `style` sheet, and words that a screen reader `says`.
function traitsOf(square, colour, scene) {
  const { puzzle, moves, crosses, painting } = scene.position;
  const isIn = (squares) => has(squares, square);
  const [row, column] = square;
  const isGiven = isIn(puzzle.queens);
  const isMove = isIn(moves);
  const isSupposed = isIn(scene.supposed);
  const isDead = isIn(scene.dead);
  const blocked = isBlocked(puzzle, square);
  const isEmpty = !(isGiven || isMove || isSupposed || blocked);
  const isAttacked = isEmpty && scene.attackers.some((queen) => scene.rules.attacks(queen, square));
  const isPointedAt = isIn(scene.lookAt) || isIn(scene.mustBeIn) || isDead || isSupposed;
  return [
    { holds: isGiven, says: "given queen" },
    { holds: isMove, says: "your queen" },
    { holds: isSupposed, says: "supposed queen" },
    { holds: blocked, style: "blocked", says: "blocked" },
    { holds: isIn(crosses), style: "crossed", says: "crossed out" },
    { holds: isIn(scene.clashes), style: "clash", says: "clashes" },
    { holds: isAttacked, style: "attacked", says: "attacked" },
    { holds: isDead && !isIn(crosses), style: "dead", says: "ruled out" },
    { holds: isIn(scene.focus) && isEmpty && !isDead, style: "focus", says: "open" },
    { holds: isIn(scene.target), style: "target", says: "the next move" },
    { holds: isIn(scene.blamed), style: "blamed", says: "to blame" },
    { holds: (isMove || isGiven) && scene.counted && !isIn(scene.counted), style: "aside" },
    { holds: isIn(scene.lookAt), style: "line" },
    { holds: scene.focus.length > 0 && !isPointedAt, style: "faded" },
    { holds: Boolean(colour), style: "region" },
    { holds: painting && !colour, style: "bare", says: "not painted" },
    { holds: (puzzle.n + row + column) % 2 === 1, style: "dark" },
  ].filter(({ holds }) => holds);
}

// The classes of the crown on a square, or "" if it has none.
function pieceOn(square, { position, solved, supposed }) {
  if (has(position.puzzle.queens, square)) return "queen given";
  if (has(position.moves, square)) return solved ? "queen solved" : "queen";
  return has(supposed, square) ? "ghost" : "";
}

// One square at a time is a stop for Tab, and the arrows move from it.
board.addEventListener("focusin", (event) => {
  cells.flat().forEach((cell) => (cell.tabIndex = cell === event.target ? 0 : -1));
});
board.addEventListener("keydown", (event) => {
  if (!STEPS[event.key]) return;
  event.preventDefault();
  const [row, column] = squareOf(event.target);
  const [down, across] = STEPS[event.key];
  cells[row + down]?.[column + across]?.focus();
});
