// The difficulty of the puzzle in view, which is asked for in the background.

import { post } from "./requests.js";

let latest = null;

// Null until it has come, and then `onArrival` is called. It stays null unless there is exactly one completion.
export function difficultyOf(puzzle, onArrival) {
  const key = JSON.stringify(puzzle);
  if (latest?.key === key) return latest.difficulty;
  latest?.request.abort();
  const asked = { key, difficulty: null, request: new AbortController() };
  latest = asked;
  post("difficulty", { puzzle }, { signal: asked.request.signal })
    .then((reply) => reply.json())
    .then(({ difficulty }) => (asked.difficulty = difficulty))
    .then(onArrival, () => {}); // The game can be played without it.
  return null;
}
