// The Compare tab: a race of the models, and a trace.

import { add } from "./board.js";
import { aboutPosition, byId } from "./requests.js";
import { counted, sentence } from "./words.js";

const COLUMNS = ["model", "answer", "build", "solve"];

export async function race({ puzzle, moves }) {
  const models = new FormData(byId("race")).getAll("models");
  const task = byId("task").selectedOptions[0];
  const queens = `${counted(puzzle.queens.length, "given")} and ${counted(moves.length, "move")}`;
  byId("raced").textContent = sentence(`${task.text}: ${byId("title").textContent}, with ${queens}`);
  byId("runs").replaceChildren();
  // The rows that still wait for their run, each with its cells by column.
  const rows = models.map((model) => {
    const row = add(byId("runs"), "tr");
    const cells = Object.fromEntries(COLUMNS.map((column) => [column, add(row, "td")]));
    cells.model.textContent = model;
    cells.answer.textContent = "…";
    return cells;
  });
  byId("verdict").textContent = byId("notes").textContent = "";
  byId("results").hidden = false;
  byId("results").scrollIntoView({ block: "nearest" });
  const take = ({ run, verdict, conclusion, notes }) => {
    if (run) {
      const cells = rows.shift();
      for (const column of COLUMNS) cells[column].textContent = run[column];
      return;
    }
    Object.assign(byId("verdict"), { textContent: sentence(conclusion), className: verdict });
    byId("notes").textContent = notes.join("\n");
  };
  const ending = await aboutPosition.ask("Racing", "race", { puzzle, moves, models, task: task.value }, take);
  for (const cells of rows) cells.answer.textContent = "not run";
  if (ending === "cancelled" && rows.length) rows[0].answer.textContent = "cancelled";
}

// A browser blocks a new tab that opens long after the click, so there is a link too.
export function trace({ puzzle, moves }) {
  aboutPosition.ask("Tracing", "trace", { puzzle, moves }, ({ address }) => {
    Object.assign(byId("traced"), { href: address, hidden: false }).focus();
    if (navigator.userActivation?.isActive) open(address);
  });
}
