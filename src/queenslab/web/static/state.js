// The line above the controls, which says how things stand.

import * as game from "./game.js";
import { whatIsMissing } from "./painting.js";
import { counted } from "./words.js";

export const COMPLETIONS = { none: "no completion", one: "exactly one completion", several: "several completions" };

// Null if they were not counted in time.
export function completionsOf({ status, unique }) {
  if (status === "impossible") return COMPLETIONS.none;
  if (unique === null) return null;
  return unique ? COMPLETIONS.one : COMPLETIONS.several;
}

const plain = (words) => ({ words, mood: "" });
const good = (words) => ({ words, mood: "good" });
const bad = (words) => ({ words, mood: "bad" });

// `completions` is what has been found of the board that is being set up.
export function stateOf(position, rules, completions) {
  const missing = position.painting && whatIsMissing(position.painting);
  if (missing) return plain(`Setting up: ${missing}`);
  if (position.isSettingUp) {
    const words = `Setting up: ${completions}`;
    if (completions === COMPLETIONS.none) return bad(words);
    return completions === COMPLETIONS.one ? good(words) : plain(words);
  }
  if (game.isSolved(position, rules)) return good(position.isRevealed ? "This is an answer." : "Solved! No queen attacks another.");
  const clashes = game.clashing(position, rules).length;
  if (clashes) return bad(clashes > 1 ? `${clashes} queens clash` : "A queen is on a blocked square");
  const left = game.queensLeft(position);
  if (left) return plain(`${counted(left, "queen")} to place`);
  return bad(`No queen is in ${game.emptyLine(position, rules).name}`);
}
