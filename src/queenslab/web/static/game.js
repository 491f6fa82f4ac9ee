// The game and its history, kept in the browser so that a reload loses nothing.
// A position is { puzzle, label, moves, crosses, isSettingUp, isRevealed }, and is never changed.

const STORE = "queenslab-play-1";
const KEPT = 300;

export const same = (one, other) => one[0] === other[0] && one[1] === other[1];
export const has = (squares, square) => squares.some((each) => same(each, square));
export const without = (squares, gone) => squares.filter((each) => !has(gone, each));
export const toggled = (squares, square) => (has(squares, square) ? without(squares, [square]) : [...squares, square]);
export const emptyPuzzle = (n) => ({ n, queens: [], blocks: [], sums: [], differences: [] });
export const opening = (puzzle, label = "") => ({ puzzle, label, moves: [], crosses: [] });

export function attacks([row, column], [otherRow, otherColumn]) {
  const [down, across] = [Math.abs(row - otherRow), Math.abs(column - otherColumn)];
  return down ? across === 0 || across === down : across > 0;
}

export function isBlocked({ blocks, sums, differences }, [row, column]) {
  return has(blocks, [row, column]) || sums.includes(row + column) || differences.includes(row - column);
}

export function clashing({ puzzle, moves }) {
  const queens = [...puzzle.queens, ...moves];
  return queens.filter((queen) => isBlocked(puzzle, queen) || queens.some((other) => attacks(queen, other)));
}

export const queensLeft = ({ puzzle, moves }) => puzzle.n - puzzle.queens.length - moves.length;
export const isSolved = (position) => queensLeft(position) === 0 && !clashing(position).length;

export class History {
  // Every tab shows the one game, so that none overwrites another's moves.
  constructor(onOtherTab) {
    this.load();
    addEventListener("storage", ({ key, newValue }) => key === STORE && newValue && onOtherTab(this.load()));
  }

  load() {
    Object.assign(this, { positions: [], at: -1, launch: null }, JSON.parse(localStorage.getItem(STORE)));
  }

  get now() {
    return this.positions[this.at];
  }

  push(position) {
    this.positions = [...this.positions.slice(0, this.at + 1), position].slice(-KEPT);
    this.goTo(this.positions.length - 1);
  }

  goTo(at) {
    this.at = Math.max(0, Math.min(at, this.positions.length - 1));
    localStorage.setItem(STORE, JSON.stringify(this));
  }
}
