// A puzzle's rules, from the lines that the server lists. The page has no geometry of its own.

import { has, same } from "./game.js";
import { complain, post } from "./requests.js";

const GOALS = {
  classic: "Put a queen in every row and column, with no two on a diagonal.",
  toroidal: "Put a queen in every row and column, with no two on a diagonal. Diagonals wrap round the edges.",
  superqueens: "Put a queen in every row and column, with no two on a diagonal or a knight's move apart.",
  regions: "Put a queen in every row, column and region. No two may touch, even at a corner.",
};
const GROUPS = [
  { key: "exactly_one", sign: "=", noun: "group" },
  { key: "at_most_one", sign: "≤", noun: "at-most-one group" },
];
const known = new Map();

// Null until they have come, and then `onArrival` is called.
export function rulesOf(puzzle, onArrival) {
  const key = JSON.stringify([puzzle.n, puzzle.rules, puzzle.regions, puzzle.colours, puzzle.exactly_one, puzzle.at_most_one]);
  if (!known.has(key)) {
    known.set(key, null);
    post("rules", { puzzle })
      .then((reply) => reply.json())
      .then((listed) => known.set(key, new Rules(puzzle, listed)))
      .then(onArrival, () => {
        known.delete(key);
        complain("The board could not be drawn. Is queenslab play still running?");
      });
  }
  return known.get(key);
}

class Rules {
  constructor(puzzle, { needed, others, regions, chequer }) {
    Object.assign(this, { puzzle, needed, regions, chequer });
    this.through = Array.from({ length: puzzle.n ** 2 }, () => []);
    [...needed.map(({ squares }) => squares), ...others].forEach((line, number) => {
      for (const square of line) this.linesThrough(square).push(number);
    });
    const name = regions.length ? "regions" : puzzle.rules;
    this.goal = GOALS[name ?? "classic"] ?? "";
    if (GROUPS.some(({ key }) => puzzle[key])) this.goal += " Group =k needs exactly one queen, and ≤k takes at most one.";
  }

  linesThrough = ([row, column]) => this.through[row * this.puzzle.n + column];
  named = (line) => this.needed.find((each) => String(each.line) === String(line));

  attacks(one, other) {
    if (same(one, other)) return false;
    const theirs = this.linesThrough(other);
    return this.linesThrough(one).some((line) => theirs.includes(line));
  }

  // The groups that a square is in, each with its `tag` on the board and its `name` for a screen reader.
  groupsOf(square) {
    const found = [];
    for (const { key, sign, noun } of GROUPS) {
      (this.puzzle[key] ?? []).forEach((group, index) => {
        if (has(group, square)) found.push({ tag: `${sign}${index + 1}`, name: `${noun} ${index + 1}` });
      });
    }
    return found;
  }
}

// For a painting that is no puzzle yet.
export const NO_RULES = { needed: [], goal: GOALS.regions, attacks: () => false, groupsOf: () => [] };
