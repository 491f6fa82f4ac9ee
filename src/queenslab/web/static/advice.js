// Turns the server's answers into stages of advice. Nothing here searches.
// A stage is { words, shown, inferences, next }, where `next` labels the button that goes on.
// That button makes the stage's `change` to the position, or `asks` the server, or shows the next stage.

import { squareName } from "./board.js";

// A square's name keeps its small letter.
export const sentence = (text) => `${text.replace(/^[a-z](?!\d)/, (letter) => letter.toUpperCase())}.`;
const listed = (squares, n) => new Intl.ListFormat("en").format(squares.map((square) => squareName(square, n)));
const briefly = (squares, n) => (squares.length > 3 ? "these" : listed(squares, n));

export const NO_COMPLETION = [{ words: "This puzzle has no completion.", next: "Show why", asks: "why" }];

export function hintStages(hint, rules) {
  const { remove, next, inferences, reason, status, stopped } = hint;
  const look = (line, lead = "") => ({ words: `${lead}Look at ${rules.named(line).name}.`, shown: { line }, next: "Show why" });
  if (remove.length) {
    const count = remove.length > 1 ? `${remove.length} of your queens have` : "One of your queens has";
    return [look(["row", remove[0][0]], `${count} to go. `), blame(hint)];
  }
  if (!next) return status === "impossible" && !stopped ? NO_COMPLETION : [{ words: sentence(reason) }];
  const line = inferences.at(-1)?.line ?? ["row", next[0]];
  const hasArgument = inferences.length > 0;
  return [
    look(line),
    {
      words: hasArgument ? `Why ${rules.named(line).name} has only one place for its queen:` : sentence(reason),
      inferences,
      shown: hasArgument ? {} : { target: [next] },
      next: "Make the move",
      change: { add: [next] },
    },
  ];
}

export function checkStages(found, isSolved) {
  const { n, remove, lift } = found;
  if (remove?.length) {
    return [{ words: `Not any more: take back ${listed(remove, n)}.`, shown: { blamed: remove }, next: "Show why" }, blame(found)];
  }
  if (found.stopped) return [{ words: sentence(`not finished: it ${found.stopped}`) }];
  if (found.status === "impossible") return NO_COMPLETION;
  if (!lift.length) return [{ words: isSolved ? "Yes: the board is complete." : "Yes: this can still be completed." }];
  const crosses = lift.length > 1 ? "crosses" : "cross";
  return [
    { words: "Your queens are right, but your crosses leave no completion.", next: "Show which" },
    { words: `There is one without the ${crosses} on ${listed(lift, n)}.`, shown: { blamed: lift }, next: `Lift the ${crosses}`, change: { lift } },
  ];
}

export function whyStages({ n, conflict, remove, inferences, reason, stopped }) {
  if (!conflict) return [{ words: sentence(`not finished: it ${stopped}`) }];
  const blamed = conflict.length ? `${listed(conflict, n)} ${conflict.length > 1 ? "leave" : "leaves"}` : "Even without givens there is";
  const cure = remove?.length ? ` Without ${listed(remove, n)} there is one.` : "";
  const lead = reason.startsWith("counting all") ? "This argument takes all the givens" : "Why";
  const stage = { words: `${blamed} no completion.${cure} ${lead}:${inferences.length ? "" : ` ${reason}.`}`, inferences, shown: { blamed: conflict } };
  return [cure ? { ...stage, next: `Take away ${briefly(remove, n)}`, change: { givens: remove } } : stage];
}

function blame({ n, remove, conflict, inferences, reason }) {
  const lead = remove.length > 1 ? `The first trouble is with ${listed(conflict, n)}` : "This is what goes wrong";
  return {
    words: `Take back ${listed(remove, n)}. ${lead}:${inferences.length ? "" : ` ${reason.replace("given queen", "queen")}.`}`,
    inferences,
    shown: { blamed: remove },
    next: `Take back ${briefly(remove, n)}`,
    change: { remove },
  };
}
