// The controls, and the one place where the page's state changes.

const byId = (id) => document.getElementById(id);
const tabs = [...document.querySelectorAll("nav button")];
const cards = [...document.querySelectorAll("#effort article")];
const VERBS = { place: "Place", reject: "Reject", remove: "Remove", undo: "Undo", move: "Move to" };
const EVENTS = { dead_end: "Dead end", solution: "Solution", generation: "Generation" };
const written = (number) => number.toLocaleString("en");

let search;
let time = 0;
let timer = null;

function choose(strategy) {
  const values = byId("values").value;
  search = openSearch(strategy, values);
  tabs.forEach((tab) => tab.setAttribute("aria-pressed", tab.value === strategy));
  const tab = tabs.find((each) => each.value === strategy);
  tab.parentNode.scrollLeft = tab.offsetLeft - (tab.parentNode.clientWidth - tab.offsetWidth) / 2;
  data.searches.forEach((recorded, index) => {
    cards[index].hidden = !isInOrder(recorded, values);
    cards[index].classList.toggle("chosen", recorded.strategy === strategy);
  });
  byId("values").disabled = search.isLocal;
  byId("unsupported").hidden = strategy !== "arc";
  byId("skipped").textContent = strategy === "arc" ? "attacked squares" : "rejections";
  byId("refused").textContent = strategy === "arc" ? "removals" : "rejections";
  byId("placed").textContent = strategy === "genetic" ? "generations" : "placements";
  byId("idea").textContent = search.idea;
  byId("scrub").max = search.steps.length;
  byId("picture-title").textContent = search.isLocal ? `${data.conflicts}, step by step` : "Search tree";
  byId("margin-note").textContent = search.isLocal
    ? "numbers: attackers from other rows"
    : "at right: squares left";
  pause();
  time = 0;
  layOut();
}

function layOut() {
  const { tree } = search;
  const fits = !tree || visibleLeaves(tree, 0, byId("picture").clientWidth).count === tree.leaves;
  byId("overview").hidden = fits;
  if (!fits) drawOverview(byId("overview").firstChild, tree);
  show(time);
}

function show(wanted) {
  const { steps, tree } = search;
  time = Math.max(0, Math.min(steps.length, wanted));
  const state = replay(search, time);
  drawBoard(byId("board"), search, state);
  showWords(state);
  byId("scrub").value = time;
  if (tree) {
    drawTree(byId("picture"), tree, time);
    const leavesReached = time === 0 ? 0 : tree.reached[time] + 1;
    byId("ahead").style.left = `${(100 * leavesReached) / tree.leaves}%`;
  } else {
    drawConflicts(byId("picture"), steps, time);
  }
  if (time === steps.length) pause();
}

function showWords({ step, totals }) {
  const verb = VERBS[step.action];
  const ending = time === search.steps.length ? `The end: ${search.ending}.` : "";
  const bred = Math.max(0, totals.generation - 1); // The first generation is drawn at random.
  const remark = [step.remark, ending].filter(Boolean).join(". ");
  const texts = {
    action: verb ? `${verb} ${step.square}` : (EVENTS[step.action] ?? "Start"),
    remark: time === 0 && !remark ? "Press Play, or step." : remark,
    counter: `${written(time)} / ${written(search.steps.length)}`,
    placements: written(search.strategy === "genetic" ? bred : totals.place + totals.move),
    rejections: written(totals.reject + totals.remove),
    "dead-ends": written(totals.dead_end),
    solutions: written(totals.solution),
  };
  for (const [id, text] of Object.entries(texts)) byId(id).textContent = text;
  byId("caption").className = step.action ?? "";
}

// The time that is `count` steps away, not counting rejected and attacked squares if they are skipped.
function after(count) {
  const isRefusal = (step) => step?.action === "reject" || step?.attacker;
  const isSkipped = (moment) => byId("skip").checked && isRefusal(search.steps[moment - 1]);
  let moment = time;
  for (let left = Math.abs(count); left > 0; left--) {
    do moment += Math.sign(count);
    while (isSkipped(moment));
  }
  return moment;
}

function goTo(moment) {
  pause();
  show(moment);
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
  byId("caption").ariaLive = "polite";
}

function play() {
  pause();
  if (time === search.steps.length) show(0);
  const speed = Number(byId("speed").value);
  const frames = Math.min(speed, 30);
  timer = setInterval(() => show(after(speed / frames)), 1000 / frames);
  byId("play").textContent = "Pause";
  byId("caption").ariaLive = "off";
}

function changeSpeed(by) {
  const menu = byId("speed");
  menu.selectedIndex = Math.max(0, Math.min(menu.length - 1, menu.selectedIndex + by));
  if (timer) play();
}

function nextSolution() {
  const index = search.steps.findIndex((step, at) => at >= time && step.action === "solution");
  goTo(index < 0 ? search.steps.length : index + 1);
}

const clicks = {
  start: () => goTo(0),
  back: () => goTo(after(-1)),
  play: () => (timer ? pause() : play()),
  forward: () => goTo(after(1)),
  end: () => goTo(search.steps.length),
  "next-solution": nextSolution,
};
const keys = {
  " ": clicks.play,
  ArrowLeft: clicks.back,
  ArrowRight: clicks.forward,
  PageUp: clicks.back, // What a presenter's remote sends.
  PageDown: clicks.forward,
  Home: clicks.start,
  End: clicks.end,
  s: nextSolution,
  S: nextSolution,
  "+": () => changeSpeed(1),
  "=": () => changeSpeed(1),
  "-": () => changeSpeed(-1),
};

for (const [id, action] of Object.entries(clicks)) byId(id).onclick = action;
tabs.forEach((tab, index) => {
  tab.onclick = () => choose(tab.value);
  keys[index + 1] = tab.onclick;
});
byId("values").onchange = () => choose(search.strategy);
byId("scrub").oninput = (event) => goTo(Number(event.target.value));
byId("speed").onchange = () => changeSpeed(0);
// Not a click: while playing, the nodes are replaced between the press and the release.
// Nor the press alone: a finger may go on to scroll, and then the browser cancels the press.
let pressedNode = null;
byId("picture").onpointerdown = (event) => {
  pressedNode = event.target.closest(".node");
};
document.onpointercancel = () => {
  pressedNode = null;
};
document.onpointerup = () => {
  if (pressedNode) goTo(Number(pressedNode.dataset.time));
  pressedNode = null;
};
byId("overview").onclick = (event) => {
  const { left, width } = byId("overview").getBoundingClientRect();
  const leaf = Math.floor(((event.clientX - left) / width) * search.tree.leaves);
  goTo(search.tree.reached.findIndex((reached) => reached >= Math.min(leaf, search.tree.leaves - 1)));
};
// Space belongs to a control that was reached by Tab. After a click it still plays and pauses.
let isTabbing = false;
function belongsToControl({ key, target }) {
  if (!isTabbing) return false;
  return target.matches(key === " " ? "button, select, #skip" : "select");
}
document.onpointerdown = () => {
  isTabbing = false;
};
document.onkeydown = (event) => {
  if (event.key === "Tab") isTabbing = true;
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  if (!keys[event.key] || hasModifier || belongsToControl(event)) return;
  event.preventDefault();
  keys[event.key]();
};
// Some browsers would also click the focused control when the space bar comes up.
document.onkeyup = (event) => {
  if (event.key === " " && !belongsToControl(event)) event.preventDefault();
};
window.onresize = layOut;
const [openingStrategy, openingValues] = data.opening;
byId("values").value = openingValues;
choose(openingStrategy);
