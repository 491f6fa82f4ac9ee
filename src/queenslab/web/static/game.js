// The game and its history, kept in the browser so that a reload loses nothing.
// A position is { puzzle, label, moves, crosses, isSettingUp, isRevealed }, and is never changed.
// While setting up, `before` is the game that was left for that, and `painting` holds any regions.

const STORE = "queenslab-play-1";
const KEPT = 300; // Positions that Undo can reach.

export const same = (one, other) => one[0] === other[0] && one[1] === other[1];
export const has = (squares, square) => squares.some((each) => same(each, square));
export const without = (squares, gone) => squares.filter((each) => !has(gone, each));
export const opening = (puzzle, label = "") => ({ puzzle, label, moves: [], crosses: [] });

// As the server writes it, a classic puzzle names no rules.
export function emptyPuzzle(n, rules = "classic") {
  const puzzle = { n, queens: [], blocks: [], sums: [], differences: [] };
  return rules === "classic" ? puzzle : { ...puzzle, rules };
}

const keyOf = (puzzle) => {
  const { queens, blocks, regions = [], colours, ...others } = puzzle;
  // A row of regions is a list of labels, or text with a label to a character.
  return JSON.stringify([others, queens.toSorted(), blocks.toSorted(), regions.map((row) => [...row])]);
};
export const isSamePuzzle = (one, other) => keyOf(one) === keyOf(other);

export function isBlocked({ blocks, sums, differences }, [row, column]) {
  return has(blocks, [row, column]) || sums.includes(row + column) || differences.includes(row - column);
}

export const queensOf = ({ puzzle, moves }) => [...puzzle.queens, ...moves];

export function clashing(position, rules) {
  const queens = queensOf(position);
  return queens.filter((queen) => isBlocked(position.puzzle, queen) || queens.some((other) => rules.attacks(queen, other)));
}

export const queensLeft = ({ puzzle, moves }) => puzzle.n - puzzle.queens.length - moves.length;
export const emptyLine = (position, rules) => rules.needed.find(({ squares }) => !queensOf(position).some((queen) => has(squares, queen)));
export const isSolved = (position, rules) => !emptyLine(position, rules) && !clashing(position, rules).length;

export class History {
  // Every tab shows the one game, so that none overwrites another's moves.
  constructor(onOtherTab) {
    this.load();
    addEventListener("storage", ({ key, newValue }) => {
      if (key !== STORE || !newValue) return;
      this.load();
      onOtherTab();
    });
  }

  load() {
    Object.assign(this, { positions: [], at: -1, launch: null, time: 0 }, JSON.parse(localStorage.getItem(STORE)));
  }

  get now() {
    return this.positions[this.at];
  }

  push(position) {
    this.positions = [...this.positions.slice(0, this.at + 1), position].slice(-KEPT);
    this.goTo(this.positions.length - 1);
  }

  // In place of the latest position, so that Undo takes back a whole drag.
  amend(position) {
    this.positions[this.at] = position;
    this.goTo(this.at);
  }

  // Takes over a { position, time } from another browser or port if it is later, and says whether it was.
  catchUp(last) {
    if (!last || last.time <= this.time) return false;
    this.push(last.position);
    this.time = last.time; // Nothing was played here, so the other browser has nothing to catch up on.
    this.store();
    return true;
  }

  goTo(at) {
    this.at = Math.max(0, Math.min(at, this.positions.length - 1));
    this.time = Date.now();
    this.store();
  }

  store() {
    localStorage.setItem(STORE, JSON.stringify(this));
  }
}
