// The row of colours to paint regions with, and which of them is in hand.

import { add } from "./board.js";
import { byId } from "./requests.js";

const row = byId("brushes");

// `inHand` is a label, or null while another tool is.
export function drawBrushes(brushes, inHand, choose) {
  row.hidden = !brushes.length;
  if (row.dataset.drawn !== JSON.stringify(brushes)) {
    row.dataset.drawn = JSON.stringify(brushes);
    row.replaceChildren();
    for (const [label, colour] of brushes) {
      const button = add(row, "button", { textContent: label, value: label, ariaLabel: `Paint region ${label}`, onclick: () => choose(label) });
      button.style.setProperty("--region", colour);
    }
  }
  for (const button of row.children) button.ariaPressed = button.value === inHand;
}

export const firstBrush = ({ painting }) => painting?.brushes[0][0] ?? null;

// The label `by` places along from the one in hand.
export function brushBeside(brushes, inHand, by) {
  const at = brushes.findIndex(([label]) => label === inHand);
  // With none in hand, forwards leads to the first, and backwards to the last.
  const next = at < 0 ? Math.min(by, 0) : (at + by) % brushes.length;
  const [label] = brushes.at(next);
  return label;
}
