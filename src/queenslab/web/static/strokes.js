// Tells taps from drags, for a mouse, a pen, a finger or the keyboard on the board.

import { squareOf } from "./board.js";
import { has } from "./game.js";

const STEP_PIXELS = 4;

// While `canDrag()`, a press that leaves its square is a drag. That calls `onDrag` with all the
// squares so far, whenever there is a new one, and then `onDragEnd`. Any other press is a tap.
export function followStrokes(board, { canDrag, onTap, onRightClick, onDrag, onDragEnd }) {
  let last = null; // Where the pointer is, while it is followed.
  let passed = [];
  let skipsClick = false; // A press that was followed may still end in a click.

  // A quick drag has few events, so the way between them is filled in.
  function moveTo({ clientX: x, clientY: y }) {
    const before = passed.length;
    const steps = Math.ceil(Math.hypot(x - last.x, y - last.y) / STEP_PIXELS);
    for (let step = 1; step <= steps; step++) {
      const under = document.elementFromPoint(last.x + ((x - last.x) * step) / steps, last.y + ((y - last.y) * step) / steps);
      const square = under && squareOf(under);
      if (square && !has(passed, square)) passed.push(square);
    }
    last = { x, y };
    if (passed.length > before) onDrag(passed);
  }

  function end(event) {
    if (!last || !event.isPrimary) return;
    last = null;
    if (passed.length > 1) onDragEnd();
    else if (event.type === "pointerup") onTap(passed[0]);
  }

  board.addEventListener("pointerdown", (event) => {
    if (!event.isPrimary) return;
    const square = squareOf(event.target);
    const isPlainPress = event.button === 0 && !event.ctrlKey; // On a Mac, Ctrl makes it a right click.
    skipsClick = Boolean(square) && isPlainPress && canDrag();
    if (!skipsClick) return;
    last = { x: event.clientX, y: event.clientY };
    passed = [square];
  });
  addEventListener("pointermove", (event) => {
    if (last && event.isPrimary) moveTo(event);
  });
  addEventListener("pointerup", end);
  addEventListener("pointercancel", end);
  board.addEventListener("click", (event) => {
    const square = squareOf(event.target);
    if (square && !skipsClick) onTap(square);
    skipsClick = false;
  });
  board.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    const square = squareOf(event.target);
    if (square && !last) onRightClick(square); // A finger that rests in a drag asks for the menu too.
  });
}

// The arrows drag for as long as Shift is held.
export function followKeyStrokes(board, { canDrag, onDrag, onDragEnd }) {
  let passed = [];

  function end() {
    if (passed.length) onDragEnd();
    passed = [];
  }

  board.addEventListener("keydown", (event) => {
    const isDragging = event.shiftKey && event.key.startsWith("Arrow") && canDrag();
    if (!isDragging) {
      end();
      return;
    }
    // The board has moved the focus by now.
    for (const square of [event.target, document.activeElement].map(squareOf)) {
      if (!has(passed, square)) passed.push(square);
    }
    onDrag(passed);
  });
  addEventListener("keyup", (event) => {
    if (event.key === "Shift") end();
  });
  addEventListener("pointerdown", end, { capture: true });
  addEventListener("blur", end);
}
