// A walk through the whole solution. It has positions of its own, so the game is left as it is.

import { deductionStage } from "./advice.js";
import { opening } from "./game.js";
import { changed } from "./marks.js";
import { byId } from "./requests.js";
import { sentence } from "./words.js";

export class Walk {
  at = 0;
  frames = []; // One for each step, with the position before it, and a last one for the end.

  constructor({ puzzle, label }, { steps, stopped, unique }) {
    let position = { ...opening(puzzle, label), isRevealed: true };
    for (const [index, step] of steps.entries()) {
      const stage = deductionStage(step, position);
      this.frames.push({ position, stage, heading: `Step ${index + 1} of ${steps.length}` });
      position = changed(position, stage.change);
    }
    const solved = unique ? "This is the only answer." : "This is one of several answers.";
    if (stopped) this.frames.push({ position, stage: { words: sentence(stopped) }, heading: "Not finished" });
    else this.frames.push({ position, stage: { words: solved }, heading: "The end" });
  }

  get now() {
    return this.frames[this.at];
  }

  goTo(at) {
    this.at = Math.max(0, Math.min(at, this.frames.length - 1));
  }

  // The buttons are not disabled at the ends, since that would take the keyboard's focus away.
  draw() {
    const last = this.frames.length - 1;
    Object.assign(byId("walk-at"), { max: last, value: this.at, ariaValueText: this.now.heading });
    byId("walk-back").ariaDisabled = this.at === 0;
    byId("walk-next").ariaDisabled = this.at === last;
  }
}
