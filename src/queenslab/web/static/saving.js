// The last position is kept by the server too, for other browsers and other ports.

import * as game from "./game.js";
import { post } from "./requests.js";

let saving = Promise.resolve();

export function keep({ now, time, launch }) {
  saving = saving.then(() => post("keep", { position: now, time, launch }, { keepalive: true })).catch(() => {});
}

// Brings the history to what the page opens with. Whatever was there before is an Undo away.
export function resume(history, { puzzle, last, launch }) {
  const isLaunchSeen = history.launch === launch || last?.launch === launch;
  history.launch = launch;
  history.catchUp(last);
  const isInView = puzzle && history.now && game.isSamePuzzle(puzzle, history.now.puzzle);
  if (puzzle && !isLaunchSeen && !isInView) history.push(game.opening(puzzle));
  history.store();
}

// On coming back to this window, takes over what was played in another browser meanwhile.
export function followOtherBrowsers(history, onArrival) {
  addEventListener("focus", async () => {
    const reply = await fetch("api/last").catch(() => null);
    if (!reply?.ok) return;
    const { last } = await reply.json();
    if (history.catchUp(last)) onArrival();
  });
}
