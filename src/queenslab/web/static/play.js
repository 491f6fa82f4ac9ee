// The controls, and the one place where the page's state changes.

import { checkStages, hintStages, sentence } from "./advice.js";
import { add, drawBoard, squareOf } from "./board.js";
import * as game from "./game.js";
import { ask, byId, cancel, complain } from "./requests.js";

const start = JSON.parse(byId("start").textContent);
const history = new game.History(arrive);
const tabs = [...document.querySelectorAll("nav button")];
const COMPLETIONS = { none: "No completion", one: "Exactly one completion", several: "Several completions" };

let stages = []; // The advice still to come. The first stage is on show.
let chosen = 0; // Which step of its reason is drawn.
let isSecondTool = false;
let completions = null;

// The keyboard must not be left on a control that has gone.
function keepFocus(focused) {
  if (!focused.checkVisibility()) byId(byId("play").hidden ? "edit" : "hint").focus({ preventScroll: true });
}

function openPanel(name) {
  const focused = document.activeElement;
  for (const tab of tabs) {
    tab.ariaPressed = tab.value === name;
    byId(tab.value).hidden = tab.value !== name;
  }
  keepFocus(focused);
}

function change(position) {
  history.push(position);
  arrive();
}

function travel(by) {
  history.goTo(history.at + by);
  arrive();
}

// Whatever was said or asked about the last position no longer holds.
function arrive() {
  cancel();
  complain("");
  byId("copied").hidden = byId("results").hidden = true;
  completions = null;
  advise([]);
  if (!history.now.isSettingUp) return;
  if (!byId("play").hidden) openPanel("get");
  countCompletions();
}

function countCompletions() {
  ask("Counting completions", "completions", { puzzle: history.now.puzzle }, ({ status, unique }) => {
    completions = status === "impossible" ? "none" : unique === null ? null : unique ? "one" : "several";
    if (!completions) complain("The completions could not be counted in time.");
    draw();
  });
}

function advise(coming) {
  const focused = document.activeElement;
  stages = coming;
  const { words = "", inferences = [] } = stages[0] ?? {};
  chosen = 0;
  byId("words").textContent = words;
  byId("reason").replaceChildren();
  inferences.forEach(({ text, depth }, index) => {
    const item = add(byId("reason"), "li");
    item.style.setProperty("--depth", depth);
    const choose = () => {
      chosen = index;
      draw();
    };
    add(item, "button", { textContent: sentence(text), onclick: choose, onfocus: choose });
  });
  byId("reason-help").hidden = inferences.length < 2;
  draw();
  keepFocus(focused);
}

function draw() {
  const position = history.now;
  const { puzzle, label, isSettingUp } = position;
  const [stage = {}] = stages;
  drawBoard(position, { ...stage.shown, ...stage.inferences?.[chosen] }, byId("attacks").checked);
  byId("reason").querySelectorAll("button").forEach((step, index) => (step.ariaCurrent = index === chosen));
  byId("title").textContent = [`${puzzle.n}×${puzzle.n}`, label].filter(Boolean).join(", ");
  const [words, mood] = stateOf(position);
  Object.assign(byId("state"), { textContent: words, className: mood });
  const tools = isSettingUp ? ["Given", "Block"] : ["Queen", "Cross"];
  Object.assign(byId("first-tool"), { textContent: tools[0], ariaPressed: !isSecondTool });
  Object.assign(byId("second-tool"), { textContent: tools[1], ariaPressed: isSecondTool });
  byId("hint").textContent = stage.next ?? "Hint";
  byId("edit").textContent = isSettingUp ? "Play this board" : "Edit this board";
  byId("edit").className = isSettingUp ? "main" : "";
  byId("undo").disabled = history.at === 0;
  byId("redo").disabled = history.at === history.positions.length - 1;
  byId("trace").href = `trace?${new URLSearchParams({ board: JSON.stringify({ puzzle, moves: position.moves }) })}`;
}

function stateOf(position) {
  if (position.isSettingUp) {
    return [`Setting up: ${COMPLETIONS[completions]?.toLowerCase() ?? "…"}`, { none: "bad", one: "good" }[completions] ?? ""];
  }
  if (game.isSolved(position)) return [position.isRevealed ? "This is an answer." : "Solved! No queen attacks another.", "good"];
  const clashes = game.clashing(position).length;
  if (clashes) return [clashes > 1 ? `${clashes} queens clash` : "A queen is on a blocked square", "bad"];
  const left = game.queensLeft(position);
  return [`${left} queen${left > 1 ? "s" : ""} to place`, ""];
}

function press(square, isSecond) {
  const { puzzle, moves, crosses, label, isSettingUp } = history.now;
  const [mine, other] = isSettingUp ? ["queens", "blocks"] : ["moves", "crosses"];
  const before = isSettingUp ? puzzle : { moves, crosses };
  const [changed, cleared] = isSecond ? [other, mine] : [mine, other];
  const after = { ...before, [changed]: game.toggled(before[changed], square), [cleared]: game.without(before[cleared], [square]) };
  if (isSettingUp) change({ ...game.opening(after), isSettingUp });
  else if (!game.has(puzzle.queens, square) && !game.isBlocked(puzzle, square)) change({ puzzle, label, ...after });
}

function begin(position) {
  isSecondTool = false;
  change(position);
  openPanel(position.isSettingUp ? "get" : "play");
  scrollTo(0, 0); // On a phone the board is above the form.
}

function askAbout(label, action, take) {
  complain("");
  const { puzzle, moves, crosses } = history.now;
  return ask(label, action, { puzzle, moves, crosses }, take);
}

function hint() {
  const [stage] = stages;
  if (stage?.change) {
    const { add: added, remove } = stage.change;
    const { puzzle, label, moves, crosses } = history.now;
    change({ puzzle, label, moves: [...game.without(moves, remove), ...added], crosses: game.without(crosses, added) });
  } else if (stage?.next) advise(stages.slice(1));
  else askAbout("Finding a hint", "hint", (found) => advise(hintStages(found)));
}

function reveal({ solution }) {
  if (!solution) return advise([{ words: "This puzzle has no completion." }]);
  const { puzzle, label } = history.now;
  change({ ...game.opening(puzzle, label), moves: game.without([...solution.entries()], puzzle.queens), isRevealed: true });
}

async function copy({ text }) {
  Object.assign(byId("copied"), { value: text, hidden: false }).select();
  const words = await navigator.clipboard.writeText(text).then(() => "Copied.", () => "Copy it from below.");
  advise([{ words }]);
}

function newPuzzle(n, difficulty) {
  const seed = Math.floor(Math.random() * 100000);
  ask("Making a puzzle", "new", { n, difficulty, seed }, (made) => begin(game.opening(made.puzzle, made.label)));
}

function pasted() {
  const base = byId("base").value;
  return { text: byId("pasted").value, size: byId("pasted-size").valueAsNumber || null, base: base ? Number(base) : null };
}

function race() {
  const models = new FormData(byId("race")).getAll("models");
  const { puzzle, moves } = history.now;
  byId("runs").replaceChildren();
  const rows = models.map((model) => {
    const row = add(byId("runs"), "tr");
    return [model, "…", "", ""].map((textContent) => add(row, "td", { textContent }));
  });
  byId("verdict").textContent = byId("notes").textContent = "";
  byId("results").hidden = false;
  const take = ({ run, verdict, conclusion, notes }) => {
    if (run) return rows.shift().forEach((cell, index) => (cell.textContent = run[["model", "answer", "build", "solve"][index]]));
    Object.assign(byId("verdict"), { textContent: sentence(conclusion), className: verdict });
    byId("notes").textContent = notes.join("\n");
  };
  ask("Racing", "race", { puzzle, moves, models, task: byId("task").value }, take).then(() => {
    for (const cells of rows) cells[1].textContent = "not run";
  });
}

function chooseTool(isSecond) {
  isSecondTool = isSecond;
  draw();
}

const clicks = {
  "first-tool": () => chooseTool(false),
  "second-tool": () => chooseTool(true),
  undo: () => travel(-1),
  redo: () => travel(1),
  attacks: draw,
  cancel,
  hint,
  check: () => askAbout("Checking", "check", (found) => advise(checkStages(found))),
  restart: () => change(game.opening(history.now.puzzle, history.now.label)),
  answer: () => askAbout("Solving", "answer", reveal),
  copy: () => askAbout("Writing", "text", copy),
  edit: () => begin({ ...game.opening(history.now.puzzle), isSettingUp: !history.now.isSettingUp }),
};
const forms = {
  new: () => newPuzzle(byId("size").valueAsNumber, byId("difficulty").value || null),
  paste: () =>
    ask("Reading", "read", pasted(), (read) => {
      begin(game.opening(read.puzzle));
      askAbout("Counting completions", "completions", ({ status, unique }) => {
        const words = status === "impossible" ? "no completion" : unique ? "exactly one completion" : "several completions";
        advise([{ words: unique === null ? "" : `This puzzle has ${words}.` }]);
      });
    }),
  "set-up": () => begin({ ...game.opening(game.emptyPuzzle(byId("empty-size").valueAsNumber)), isSettingUp: true }),
  race,
};

for (const [id, action] of Object.entries(clicks)) byId(id).onclick = () => void action();
for (const [id, action] of Object.entries(forms)) {
  byId(id).onsubmit = (event) => {
    event.preventDefault();
    complain("");
    action();
  };
}
for (const tab of tabs) {
  tab.onclick = () => (tab.value === "play" && history.now.isSettingUp ? clicks.edit() : openPanel(tab.value));
}
byId("board").onclick = byId("board").oncontextmenu = (event) => {
  event.preventDefault();
  const square = squareOf(event.target);
  if (square) press(square, isSecondTool || event.type === "contextmenu");
};
document.onkeydown = (event) => {
  const square = squareOf(event.target);
  const isTyping = event.target.matches("textarea, select, input[type=number]");
  const key = `${event.ctrlKey || event.metaKey ? "ctrl+" : ""}${event.key.toLowerCase()}`;
  const keys = {
    enter: square && (() => press(square, isSecondTool)),
    " ": square && (() => press(square, isSecondTool)),
    q: square && (() => press(square, false)),
    x: square && (() => press(square, true)),
    h: !byId("play").hidden && hint,
    a: () => byId("attacks").click(),
    "ctrl+z": event.shiftKey ? clicks.redo : clicks.undo,
    "ctrl+y": clicks.redo,
  };
  if (key === "escape") cancel();
  if (!keys[key] || isTyping || event.altKey) return;
  event.preventDefault();
  keys[key]();
};

const isNewLaunch = history.launch !== start.launch;
const isFirstVisit = !history.now;
history.launch = start.launch;
if (start.puzzle && isNewLaunch && JSON.stringify(start.puzzle) !== JSON.stringify(history.now?.puzzle)) {
  history.push(game.opening(start.puzzle));
} else if (isFirstVisit) {
  history.push(game.opening(game.emptyPuzzle(8)));
}
travel(0);
openPanel(history.now.isSettingUp ? "get" : "play");
if (isFirstVisit && !start.puzzle) newPuzzle(8, null);
