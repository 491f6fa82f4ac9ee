// Runs the action for a key, unless the key is meant for a field.

import { squareOf } from "./board.js";

// `keysNow()` gives { anywhere, onBoard, offBoard }, which map names such as "h" or "ctrl+shift+z"
// to actions. Those on the board are given the square.
export function takeKeys(keysNow) {
  document.onkeydown = (event) => {
    const key = event.key.toLowerCase();
    const isTyping = event.target.matches("textarea, select, input[type=number]") && key !== "escape";
    const isBracket = key === "[" || key === "]"; // Many keyboards need Alt for these.
    if (isTyping || (event.altKey && !isBracket)) return;
    const hasControl = (event.ctrlKey || event.metaKey) && !event.altKey;
    const plain = hasControl ? `ctrl+${key}` : key;
    const shifted = hasControl ? `ctrl+shift+${key}` : `shift+${key}`;
    const square = squareOf(event.target);
    const { anywhere, onBoard, offBoard } = keysNow();
    const actions = { ...anywhere, ...(square ? onBoard : offBoard) };
    const hasShiftedAction = event.shiftKey && shifted in actions;
    const action = actions[hasShiftedAction ? shifted : plain];
    if (!action) return;
    event.preventDefault();
    action(square);
  };
}
