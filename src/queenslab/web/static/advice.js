// Turns the server's answers into stages of advice. Nothing here searches.
// A stage is { words, shown, inferences, next }, where `next` labels the button that goes on.
// That button makes the stage's `change` to the position, or `asks` the server, or shows the next stage.
// The stages of a deduction also have the position that it `restsOn`.
// Once the player has made its crosses, the one stage left keeps it as `followed`.

import { squareName } from "./board.js";
import { isSamePuzzle, queensOf, without } from "./game.js";
import { sentence } from "./words.js";

const listed = (squares, n) => new Intl.ListFormat("en").format(squares.map((square) => squareName(square, n)));
const briefly = (squares, n) => (squares.length > 3 ? "these" : listed(squares, n));

export const NO_COMPLETION = [{ words: "This puzzle has no completion.", next: "Show why", asks: "why" }];

export function hintStages(hint, position) {
  const { n, remove, wrong_crosses: wrong, step, look } = hint;
  if (remove.length) {
    const count = remove.length > 1 ? `${remove.length} of your queens have` : "One of your queens has";
    const words = `${count} to go. Look at ${look}.`;
    const [row] = remove[0];
    return [{ words, shown: { lines: [["row", row]] }, next: "Show why" }, blame(hint)];
  }
  if (wrong.length) return wrongCrossStages(wrong, n);
  if (!step) return withoutStep(hint);
  const where = { words: `Look at ${look}.`, shown: { lines: step.lines, queens: queensOf(position) }, next: "Show why" };
  return [where, deductionStage(step, position)].map((stage) => ({ ...stage, restsOn: position }));
}

export function deductionStage(step, position) {
  const { n } = position.puzzle;
  const { text, places, closes, lines, within, focus, supposed, inferences } = step;
  const crossOut = closes.length > 1 ? "Cross them out" : "Cross it out";
  const offer = places ? { next: "Make the move", change: { place: [places] } } : { next: crossOut, change: { cross: closes } };
  if (inferences.length > 1) return { ...offer, words: `No queen can be on ${listed(closes, n)}, as these cases show:`, inferences };
  const queens = supposed.length ? inferences[0].queens : queensOf(position);
  const shown = places ? { lines, queens, target: [places] } : { lines, within, queens, focus, dead: closes };
  return { ...offer, words: sentence(text), shown };
}

// A deduction stays while the player adds crosses. Once they have made all of its own, it offers the next.
export function stagesLeft(stages, position) {
  const restsOn = stages[0]?.restsOn;
  if (!restsOn || position.isSettingUp || !isSamePuzzle(restsOn.puzzle, position.puzzle)) return [];
  const hasSameMoves = String(restsOn.moves) === String(position.moves);
  const hasLiftedCross = without(restsOn.crosses, position.crosses).length > 0;
  if (!hasSameMoves || hasLiftedCross) return [];
  const deduction = stages[0].followed ?? stages.at(-1);
  const { cross } = deduction.change;
  const isFollowed = cross && !without(cross, position.crosses).length;
  if (!isFollowed) return stages[0].followed ? [deduction] : stages;
  const { words, inferences, shown } = deduction;
  return [{ words, inferences, shown: { lines: shown?.lines }, restsOn, followed: deduction, next: "Next hint", asks: "hint" }];
}

// From the same answer as a hint, of which it tells only what is wrong.
export function checkStages(hint, isSolved) {
  const { n, remove, wrong_crosses: wrong, status } = hint;
  if (remove.length) {
    return [{ words: `Not any more: take back ${listed(remove, n)}.`, shown: { blamed: remove }, next: "Show why" }, blame(hint)];
  }
  if (wrong.length) return wrongCrossStages(wrong, n);
  if (status !== "solved") return withoutStep(hint);
  return [{ words: isSolved ? "Yes: the board is complete." : "Yes: this can still be completed." }];
}

export function whyStages({ n, conflict, remove, inferences, reason, stopped }) {
  if (!conflict) return [{ words: sentence(`not finished: it ${stopped}`) }];
  const verb = conflict.length > 1 ? "leave" : "leaves";
  const blamed = conflict.length ? `${listed(conflict, n)} ${verb}` : "Even without givens there is";
  const cure = remove?.length ? ` Without ${listed(remove, n)} there is one.` : "";
  const lead = reason.startsWith("counting all") ? "This argument takes all the givens" : "Why";
  const words = `${blamed} no completion.${cure} ${leadingTo(lead, reason, inferences)}`;
  const stage = { words, inferences, shown: { blamed: conflict } };
  if (!cure) return [stage];
  return [{ ...stage, next: `Take away ${briefly(remove, n)}`, change: { takeAway: remove } }];
}

// A reason that has clauses is listed below the words.
const leadingTo = (lead, reason, inferences) => (inferences.length ? `${lead}:` : `${lead}: ${reason}.`);

function withoutStep({ status, stopped, reason }) {
  if (status === "impossible" && !stopped) return NO_COMPLETION;
  return [{ words: sentence(reason) }];
}

function wrongCrossStages(wrong, n) {
  const crosses = wrong.length > 1 ? "crosses" : "cross";
  return [
    { words: "Your queens are right, but your crosses leave no completion.", next: "Show which" },
    { words: `There is one without the ${crosses} on ${listed(wrong, n)}.`, shown: { blamed: wrong }, next: `Lift the ${crosses}`, change: { lift: wrong } },
  ];
}

function blame({ n, remove, conflict, inferences, reason }) {
  const lead = remove.length > 1 ? `The first trouble is with ${listed(conflict, n)}` : "This is what goes wrong";
  return {
    words: `Take back ${listed(remove, n)}. ${leadingTo(lead, reason.replace("given queen", "queen"), inferences)}`,
    inferences,
    shown: { blamed: remove },
    next: `Take back ${briefly(remove, n)}`,
    change: { takeBack: remove },
  };
}
