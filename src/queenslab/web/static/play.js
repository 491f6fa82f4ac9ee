// The controls, and the one place where the page's state changes.

import { NO_COMPLETION, checkStages, hintStages, stagesLeft, whyStages } from "./advice.js";
import { drawBoard } from "./board.js";
import { difficultyOf } from "./difficulty.js";
import * as game from "./game.js";
import { takeKeys } from "./keys.js";
import { changed, crossToggled, queenToggled } from "./marks.js";
import { barePainting, paintingOf, whatIsMissing } from "./painting.js";
import { takePictures } from "./pictures.js";
import { race, trace } from "./race.js";
import { chosenClause, writeReason } from "./reasons.js";
import { aboutPosition, byId, cancelAll, complain, forPuzzle } from "./requests.js";
import { NO_RULES, rulesOf } from "./rules.js";
import { followOtherBrowsers, keep, resume } from "./saving.js";
import { offerSizes } from "./sizes.js";
import { COMPLETIONS, completionsOf, stateOf } from "./state.js";
import { followKeyStrokes, followStrokes } from "./strokes.js";
import { Tools } from "./tools.js";
import { Walk } from "./walk.js";

const SEEDS = 100000; // Few enough for a seed to be read out and typed.

const start = JSON.parse(byId("start").textContent);
const history = new game.History(arrive);
const tools = new Tools(draw);
const tabs = [...document.querySelectorAll("nav button")];

let stages = []; // The advice still to come. The first stage is on show.
let walk = null; // While there is one, it is shown in place of the game.
let drag = null; // Until it ends: the position that it started `from`, and the one that it has `reached`.
let completions = ""; // In words, while setting up.
const isUnfinished = () => Boolean(history.now.painting && whatIsMissing(history.now.painting));
const isBeingPainted = () => isUnfinished() || (drag && tools.paints(history.now));
const rulesNow = () => (isBeingPainted() ? NO_RULES : rulesOf(history.now.puzzle, draw));

// The keyboard must not be left on a control that has gone.
function keepFocus(focused) {
  if (focused.checkVisibility()) return;
  const controls = [byId("walk-next"), byId("hint"), byId("done"), tabs[0]];
  controls.find((each) => each.checkVisibility() && !each.disabled).focus({ preventScroll: true });
}

function openPanel(name) {
  const focused = document.activeElement;
  if (walk && name !== "play") endWalk();
  for (const tab of tabs) {
    tab.ariaPressed = tab.value === name;
    byId(tab.value).hidden = tab.value !== name;
  }
  keepFocus(focused);
}

function draw() {
  const focused = document.activeElement;
  const { position, stage = {}, heading } = walk?.now ?? { position: history.now, stage: stages[0] };
  const rules = rulesNow();
  drawControls(stage);
  writeReason(stage, draw);
  byId("title").textContent = titleOf(position);
  byId("board").ariaBusy = !rules;
  keepFocus(focused);
  if (!rules) return;
  drawBoard(position, rules, { ...stage.shown, ...chosenClause() }, byId("attacks").checked);
  const { words, mood = "" } = heading ? { words: heading } : stateOf(position, rules, completions);
  Object.assign(byId("state"), { textContent: words, className: mood });
  byId("goal").textContent = `${rules.goal}\n${tools.help(position)}`;
}

function drawControls(stage) {
  const { isSettingUp = false } = history.now;
  tools.draw(history.now);
  walk?.draw();
  document.body.classList.toggle("walking", Boolean(walk));
  Object.assign(byId("hint"), { textContent: stage.next ?? "Hint", hidden: isSettingUp && !stage.next });
  Object.assign(byId("done"), { hidden: !isSettingUp, disabled: isUnfinished() });
  byId("race").inert = isUnfinished();
  byId("check").hidden = byId("more").hidden = isSettingUp;
  byId("undo").disabled = history.at === 0;
  byId("redo").disabled = history.at === history.positions.length - 1;
}

// A puzzle that was made here has its difficulty in its label.
function titleOf({ puzzle, label, painting, isSettingUp }) {
  const canBeRated = !isSettingUp || (completions === COMPLETIONS.one && !isUnfinished());
  const rules = puzzle.regions || painting ? "regions" : puzzle.rules;
  const remark = !label && canBeRated ? difficultyOf(puzzle, draw) : label;
  return [`${puzzle.n}×${puzzle.n}`, rules, remark].filter(Boolean).join(", ");
}

function advise(coming) {
  stages = coming;
  draw();
}

function change(position) {
  if (position === history.now) return;
  history.push(position);
  arrive();
}

function travel(by) {
  history.goTo(history.at + by);
  arrive();
}

// What was asked about the last position no longer holds, and of the advice only a deduction may.
function arrive() {
  aboutPosition.cancel();
  complain("");
  walk = null;
  completions = "";
  byId("copied").hidden = byId("results").hidden = byId("traced").hidden = true;
  if (!history.now.isSettingUp) byId("picture").removeAttribute("src");
  tools.suit(history.now);
  advise(stagesLeft(stages, history.now));
  keep(history);
  if (history.now.isSettingUp && !isUnfinished()) countCompletions();
}

// Undo takes back a whole drag, and the server is asked nothing until it ends.
function dragOver(squares) {
  drag ??= { from: history.now, reached: history.now };
  if (history.now !== drag.reached) return; // Another position has come meanwhile.
  const position = tools.dragged(drag.from, squares);
  if (position === drag.from) return;
  if (drag.reached === drag.from) history.push(position);
  else history.amend(position);
  drag.reached = position;
  aboutPosition.cancel();
  completions = "marking…";
  advise(stagesLeft(stages, position));
}

function endDrag() {
  const hasChanged = drag && drag.reached !== drag.from;
  drag = null;
  if (hasChanged) arrive();
}

// For a key or a pointer on the board, which cannot be marked during a walk.
const marking = (mark) => (square) => {
  if (!walk) change(mark(history.now, square));
};
const tap = marking((position, square) => tools.tapped(position, square));
const canDrag = () => !walk && tools.canDrag(history.now);

function askAbout(label, action, take, { puzzle, moves, crosses } = history.now) {
  complain("");
  return aboutPosition.ask(label, action, { puzzle, moves, crosses }, take);
}

async function countCompletions() {
  const position = history.now;
  completions = "counting…";
  advise([]);
  let found = null;
  const ending = await askAbout("Counting completions", "completions", (reply) => (found = completionsOf(reply)));
  if (position !== history.now) return;
  const failure = ending === "cancelled" ? "counting was cancelled" : "not counted";
  completions = found ?? failure;
  if (found === COMPLETIONS.none) advise(NO_COMPLETION);
  else if (position.isSettingUp) advise(found ? [] : [{ next: "Count again", asks: "completions" }]);
  else if (found) advise([{ words: `This puzzle has ${found}.` }]);
}

const questions = {
  hint: () => askAbout("Finding a hint", "hint", (found) => advise(hintStages(found, history.now))),
  why: () => askAbout("Finding the reason", "why", (found) => advise(whyStages(found))),
  completions: countCompletions,
};

function hint() {
  const [stage] = stages;
  if (stage?.change) change(changed(history.now, stage.change));
  else if (stage?.asks) questions[stage.asks]();
  else if (stage?.next) advise(stages.slice(1));
  else if (!history.now.isSettingUp) questions.hint();
}

function startWalk(found) {
  if (found.status === "impossible") {
    advise(NO_COMPLETION);
    return;
  }
  walk = new Walk(history.now, found);
  byId("copied").hidden = true;
  openPanel("play");
  draw();
  byId("walk-next").focus({ preventScroll: true });
}

function walkTo(at) {
  walk.goTo(at);
  draw();
}

function endWalk() {
  walk = null;
  draw();
}

function reveal({ solution }) {
  if (!solution) {
    advise(NO_COMPLETION);
    return;
  }
  const { puzzle, label } = history.now;
  change({ ...game.opening(puzzle, label), moves: game.without([...solution.entries()], puzzle.queens), isRevealed: true });
}

async function copy({ text }) {
  Object.assign(byId("copied"), { value: text, hidden: false }).select();
  const words = await navigator.clipboard.writeText(text).then(() => "Copied.", () => "Copy it from below.");
  advise([{ words }]);
}

// The player has chosen this puzzle, and so no longer waits for another.
function begin(position) {
  forPuzzle.cancel();
  tools.reset(position);
  change(position);
  openPanel("play");
}

function setUp(puzzle, painting) {
  byId("picture").removeAttribute("src");
  const before = history.now.isSettingUp ? history.now.before : history.now;
  begin({ ...game.opening(puzzle), painting, isSettingUp: true, before });
}

// `regions` has each square's label and colour.
function setUpFrom(puzzle, regions) {
  if (puzzle.regions) setUp(puzzle, paintingOf(regions));
  else setUp(puzzle);
}

function setUpEmpty() {
  const n = byId("empty-size").valueAsNumber;
  const rules = byId("empty-rules").value;
  if (rules === "regions") setUp(game.emptyPuzzle(n), barePainting(n, start.brushes));
  else setUp(game.emptyPuzzle(n, rules));
}

function edit() {
  if (history.now.isSettingUp) openPanel("play");
  else if (rulesNow()) setUpFrom(history.now.puzzle, rulesNow().regions);
}

function endSetUp() {
  const { puzzle, before } = history.now;
  const isUnchanged = before && game.isSamePuzzle(before.puzzle, puzzle);
  begin(isUnchanged ? before : game.opening(puzzle));
}

// `standIn` is the empty board of a first visit. Undo brings it back only if it was played on.
function newPuzzle(wanted, standIn = null) {
  forPuzzle.ask("Making a puzzle", "new", { ...wanted, seed: Math.floor(Math.random() * SEEDS) }, (made) => {
    if (history.now === standIn) history.at = -1;
    begin(game.opening(made.puzzle, made.label));
  });
}

function readPasted() {
  const base = byId("base").value;
  const pasted = { text: byId("pasted").value, size: byId("pasted-size").valueAsNumber || null, base: base ? Number(base) : null };
  forPuzzle.ask("Reading", "read", pasted, ({ puzzle, moves, crosses }) => {
    begin({ ...game.opening(puzzle), moves, crosses });
    countCompletions();
  });
}

const clicks = {
  undo: () => travel(-1),
  redo: () => travel(1),
  attacks: draw,
  cancel: cancelAll,
  hint,
  check: () => askAbout("Checking", "hint", (found) => advise(checkStages(found, !game.queensLeft(history.now)))),
  restart: () => change(game.opening(history.now.puzzle, history.now.label)),
  answer: () => askAbout("Solving", "answer", reveal),
  walk: () => askAbout("Finding the steps", "steps", startWalk),
  "walk-back": () => walkTo(walk.at - 1),
  "walk-next": () => walkTo(walk.at + 1),
  "walk-end": endWalk,
  "walk-play": () => change({ ...walk.now.position, isRevealed: !game.queensLeft(walk.now.position) }),
  copy: () => askAbout("Writing", "text", copy, game.opening(history.now.puzzle)),
  "copy-game": () => askAbout("Writing", "text", copy),
  edit,
  done: endSetUp,
  trace: () => trace(history.now),
};
const forms = {
  new: () => newPuzzle({ n: Number(byId("size").value), difficulty: byId("difficulty").value || null, rules: byId("rules").value }),
  paste: readPasted,
  "set-up": setUpEmpty,
  race: () => race(history.now),
};

const gameKeys = {
  anywhere: {
    h: () => {
      if (!byId("play").hidden) hint();
    },
    a: () => byId("attacks").click(),
    "[": () => tools.chooseBrushBeside(history.now, -1),
    "]": () => tools.chooseBrushBeside(history.now, 1),
    "ctrl+z": clicks.undo,
    "ctrl+shift+z": clicks.redo,
    "ctrl+y": clicks.redo,
    escape: cancelAll,
  },
  onBoard: {
    enter: tap,
    " ": tap,
    q: marking(queenToggled),
    x: marking(crossToggled),
  },
};
// On the board the arrows still move from square to square, so that a step can be read there.
const walkKeys = {
  anywhere: { h: clicks["walk-next"], escape: endWalk },
  offBoard: { arrowleft: clicks["walk-back"], arrowright: clicks["walk-next"], home: () => walkTo(0), end: () => walkTo(Infinity) },
};

for (const [id, action] of Object.entries(clicks)) byId(id).onclick = () => void action();
for (const [id, action] of Object.entries(forms)) {
  byId(id).onsubmit = (event) => {
    event.preventDefault();
    complain("");
    action();
  };
}
for (const tab of tabs) tab.onclick = () => openPanel(tab.value);
byId("walk-at").oninput = ({ target }) => walkTo(target.valueAsNumber);
const dragging = { canDrag, onDrag: dragOver, onDragEnd: endDrag };
followStrokes(byId("board"), { ...dragging, onTap: tap, onRightClick: marking(crossToggled) });
followKeyStrokes(byId("board"), dragging);
takeKeys(() => (walk ? walkKeys : gameKeys));
takePictures(start.maxPictureBytes, ({ puzzle, regions }) => setUpFrom(puzzle, regions));
offerSizes(start.sizes);
followOtherBrowsers(history, arrive);

resume(history, start);
const isFirstVisit = !history.now;
if (isFirstVisit) history.push(game.opening(game.emptyPuzzle(8)));
tools.reset(history.now);
arrive();
openPanel("play");
if (isFirstVisit) newPuzzle({ n: 8 }, history.now);
