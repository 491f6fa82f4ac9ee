// Asks the server, and shows what the page is waiting for.

const QUIET_MILLISECONDS = 250; // A shorter wait is not shown.
export const byId = (id) => document.getElementById(id);
const awaited = new Set();

export function complain(message) {
  byId("error").textContent = message;
  byId("error").hidden = !message;
}

export function post(action, body, options) {
  const isFile = body instanceof Blob;
  const type = isFile ? "application/octet-stream" : "application/json";
  const sent = isFile ? body : JSON.stringify(body);
  return fetch(`api/${action}`, { method: "POST", headers: { "Content-Type": type }, body: sent, ...options });
}

// One question at a time: a new one ends the one before.
class Questions {
  current = null;

  cancel() {
    this.current?.abort();
  }

  // Hands each line of the reply to `take`, and resolves to "done", "cancelled" or "failed".
  async ask(label, action, body, take) {
    this.cancel();
    const request = new AbortController();
    this.current = request;
    const waiting = { label, started: Date.now() };
    awaited.add(waiting);
    byId("progress").removeAttribute("value");
    const ticker = setInterval(showBusy, QUIET_MILLISECONDS);
    try {
      for await (const reply of replies(await post(action, body, { signal: request.signal }))) {
        request.signal.throwIfAborted();
        if (reply.error) throw new Error(reply.error);
        if (reply.total) byId("progress").value = reply.done / reply.total;
        else take(reply);
      }
      return "done";
    } catch (error) {
      if (request.signal.aborted) return "cancelled";
      const isUnanswered = error instanceof TypeError || error instanceof SyntaxError;
      complain(isUnanswered ? "No reply came. Is queenslab play still running?" : error.message);
      return "failed";
    } finally {
      clearInterval(ticker);
      awaited.delete(waiting);
      showBusy();
    }
  }
}

// A move ends a question about the position, but a puzzle that is on its way still arrives.
export const aboutPosition = new Questions();
export const forPuzzle = new Questions();

export function cancelAll() {
  aboutPosition.cancel();
  forPuzzle.cancel();
}

function showBusy() {
  const slow = [...awaited].filter(({ started }) => Date.now() - started >= QUIET_MILLISECONDS);
  byId("busy").hidden = !slow.length;
  byId("busy-label").textContent = slow.map(({ label, started }) => `${label}: ${Math.floor((Date.now() - started) / 1000)} s`).join(", ");
}

async function* replies(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = ""; // The start of a line whose end has not come yet.
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = (unfinished + piece.value).split("\n");
    unfinished = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
  if (unfinished) yield JSON.parse(unfinished);
}
