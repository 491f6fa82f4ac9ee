// Writes a stage of advice beside the board, with a button for each clause of its reason.

import { add } from "./board.js";
import { byId } from "./requests.js";
import { sentence } from "./words.js";

const list = byId("reason");
let written = {};
let chosen = 0; // Which clause is drawn on the board.

// The same words are left as they are, so that the reader keeps their place. `onChoice` redraws the board.
export function writeReason({ words = "", inferences = [] }, onChoice) {
  if (JSON.stringify(written) === JSON.stringify({ words, inferences })) return;
  written = { words, inferences };
  byId("words").textContent = words;
  list.replaceChildren();
  inferences.forEach(({ text, depth }, index) => {
    const item = add(list, "li");
    item.style.setProperty("--depth", depth);
    const onclick = () => {
      choose(index);
      onChoice();
    };
    add(item, "button", { textContent: sentence(text), onclick, onfocus: onclick });
  });
  choose(0);
  byId("reason-help").hidden = inferences.length < 2;
  list.scrollTop = byId("play").scrollTop = 0;
}

function choose(index) {
  chosen = index;
  list.querySelectorAll("button").forEach((clause, at) => (clause.ariaCurrent = at === chosen));
}

// What the board is to show of the chosen clause.
export function chosenClause() {
  if (!written.inferences?.length) return {};
  const { line, queens, dead } = written.inferences[chosen];
  return { lines: line ? [line] : [], queens, dead };
}
