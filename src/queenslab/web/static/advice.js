// Turns the server's answers into stages of advice. Nothing here searches.
// A stage is { words, shown, inferences, next }, where `next` labels the button that goes on.

import { lineName, squareName } from "./board.js";

// A square's name keeps its small letter.
export const sentence = (text) => `${text.replace(/^[a-z](?!\d)/, (letter) => letter.toUpperCase())}.`;
const listed = (squares, n) => new Intl.ListFormat("en").format(squares.map((square) => squareName(square, n)));

export function hintStages(hint) {
  const { n, remove, next, inferences, reason } = hint;
  if (remove.length) {
    const count = remove.length > 1 ? `${remove.length} of your queens have` : "One of your queens has";
    const line = ["row", remove[0][0]];
    return [{ words: `${count} to go. Look at ${lineName(line, n)}.`, shown: { line }, next: "Show why" }, blame(hint)];
  }
  if (!next) return [{ words: sentence(reason) }];
  const line = inferences.at(-1)?.line ?? ["row", next[0]];
  const hasArgument = inferences.length > 0;
  return [
    { words: `Look at ${lineName(line, n)}.`, shown: { line }, next: "Show why" },
    {
      words: hasArgument ? `Why ${lineName(line, n)} has only one place for its queen:` : sentence(reason),
      inferences,
      shown: hasArgument ? {} : { target: [next] },
      next: "Make the move",
      change: { add: [next], remove: [] },
    },
  ];
}

export function checkStages(found) {
  if (found.remove?.length) {
    const words = `Not any more: take back ${listed(found.remove, found.n)}.`;
    return [{ words, shown: { blamed: found.remove }, next: "Show why" }, blame(found)];
  }
  if (found.stopped) return [{ words: sentence(`not finished: it ${found.stopped}`) }];
  if (found.status === "impossible") {
    const words = "No move is to blame: the puzzle itself has no completion.";
    const { inferences, reason } = found;
    return [{ words: inferences.length ? words : `${words} Why: ${reason}.`, inferences }];
  }
  const crosses = found.is_crossed_out ? " But you have crossed out a square that you will need." : "";
  return [{ words: `${crosses ? "Your queens are right" : "Yes: this can still be completed"}.${crosses}` }];
}

function blame({ n, remove, conflict, inferences, reason }) {
  const names = listed(remove, n);
  const lead = remove.length > 1 ? `The first trouble is with ${listed(conflict, n)}` : "This is what goes wrong";
  return {
    words: `Take back ${names}. ${lead}:${inferences.length ? "" : ` ${reason}.`}`,
    inferences,
    shown: { blamed: remove },
    next: `Take back ${remove.length > 3 ? "these" : names}`,
    change: { add: [], remove },
  };
}
