// Ties the parts together: what is loaded, what is shown, and what the keys do.
// The address after `#` names what the panel shows: a file's path, or `@` and a commit.

import { ask } from "./api.js";
import { assignGroups } from "./colours.js";
import { $, address, counted, notify } from "./dom.js";
import { setUpSearch, setUpSwitcher } from "./finding.js";
import { inherit, placeOnRings, seed, simulate } from "./layout.js";
import { LARGE, applyView, buildGraph, nodesAt, setCommunities, setSteps } from "./model.js";
import { closePanel, showOperation, showPage } from "./panel.js";
import { followPointer } from "./pointer.js";
import { Scene } from "./scene.js";
import { offerFilters, showLegend } from "./sidebar.js";
import { showSource } from "./source.js";
import { Timeline } from "./timeline.js";

const POLL_MS = 1500;
// Below this heat, pages are near their final places.
const SHAPED = 0.2;

let graph = buildGraph({ name: "", pages: [], links: [] });
let trouble = null;
let announceSettled = () => {};
const view = { isolated: new Set(), focus: null, rings: 1, hits: null };
const scene = new Scene($("graph"));
const timeline = new Timeline(() => {
  update();
  const step = graph.steps[timeline.step];
  if (step && opened().startsWith("@")) location.replace(`#@${step.commit}`);
});
const openSwitcher = setUpSwitcher();
const searchAgain = setUpSearch((hits) => {
  view.hits = hits;
  update();
});

const opened = () => new URLSearchParams(`at=${location.hash.slice(1)}`).get("at");
const close = () => (location.hash = "");
const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

function update() {
  const { step } = timeline, filters = { kind: $("kind").value, tag: $("tag").value, orphans: $("orphans").value };
  const groups = assignGroups(graph, $("colour").value);
  view.isolated = new Set(groups.map(({ key }) => key).filter((key) => view.isolated.has(key)));
  showLegend(groups, view.isolated, scene.theme.shade, update);
  const rings = applyView(graph, { ...view, ...filters, step });
  const picked = view.hits ?? graph.steps[step]?.pages;
  scene.picked = picked ? new Set(nodesAt(graph, picked)) : null;
  scene.radii = placeOnRings(graph, rings);
  scene.selected = graph.byPath.get(opened());
  scene.camera.inset = step === null ? 0 : 70;
  scene.show(graph);

  $("focus").hidden = !rings;
  if (rings) {
    $("rings").textContent = `Focus: ${counted(rings.length - 1, "ring")}`;
    $("shrink").disabled = view.rings < 2;
    $("grow").disabled = rings.length <= view.rings;
  }
  const all = counted(graph.nodes.length, "page"), shown = scene.nodes.length;
  $("counts").textContent =
    shown < graph.nodes.length ? `${shown.toLocaleString("en")} of ${all}` : `${all} · ${counted(graph.linkCount, "link")}`;
}

function focusOn(path, rings = 1) {
  Object.assign(view, { focus: path, rings });
  scene.camera.fitting = true;
  update();
}

function route() {
  const path = opened(), step = graph.steps.find(({ commit }) => `@${commit}` === path);
  const node = (scene.selected = graph.byPath.get(path));
  if (view.focus && node && view.focus !== path) focusOn(path, view.rings);
  scene.wake();
  if (!path) return closePanel();
  if (step) return showOperation(step, close);
  if (path.startsWith("raw/") || !(path.startsWith("@") || /\.md$/i.test(path))) return showSource("raw", { path });
  const titleOf = (other) => graph.byPath.get(other)?.title ?? other;
  showPage(path, { titleOf, close, hasHistory: node && graph.steps.length > 0, focus: node && (() => focusOn(path)) });
}

function layOut(heat) {
  $("graph").dataset.layout = "forming";
  simulate(graph, scene.camera.solid, heat, (alpha) => {
    $("graph").dataset.layout = alpha > SHAPED ? "forming" : alpha ? "shaped" : "settled";
    scene.forming = alpha > 0;
    if (!alpha) announceSettled();
    scene.wake();
  });
}

/** Add communities and history to a graph. It can do without either, so a failure is only told of. */
function enrich(next) {
  const told = (error) => (trouble = error.message);
  return Promise.all([
    next.edges.length && ask("clusters").then((clusters) => setCommunities(next, clusters), told),
    ask("timeline").then((steps) => setSteps(next, steps), told),
  ]);
}

function arrange() {
  seed(graph);
  layOut(1);
}

function present() {
  const clustered = graph.communities.length > 1 && graph.nodes.length > 40;
  if (!$("colour").dataset.chosen) $("colour").value = clustered ? "community" : "kind";
  document.title = `${graph.name} · vaultkit`;
  $("name").textContent = graph.name;
  offerFilters(graph);
  timeline.setSteps(graph.steps);
  update();
  route();
}

async function loadFirst(next) {
  // A large vault's communities take seconds, so they wait until there is a graph to look at.
  const large = next.nodes.length > LARGE;
  if (!large) await enrich(next);
  graph = next;
  arrange();
  for (const node of graph.nodes) node.at = [...node.home];
  present();
  if (!large) return;
  await new Promise((settled) => (announceSettled = settled));
  await enrich(graph);
  // Someone who has zoomed in is reading the picture, which must then stay as it is.
  if (scene.camera.fitting) arrange();
  present();
}

async function loadAgain(next) {
  await enrich(next);
  const shape = ({ nodes, edges }) => `${nodes.map(({ path }) => path)} ${edges.flat().map(({ id }) => id)}`;
  const same = $("graph").dataset.layout === "settled" && shape(next) === shape(graph);
  inherit(next, graph);
  graph = next;
  if (!same) layOut(0.1);
  present();
  if (view.hits) searchAgain();
}

async function follow() {
  let known = null;
  for (;;) {
    try {
      const version = known && document.hidden ? known : await ask("version");
      if (version !== known) {
        const next = buildGraph(await ask("graph"));
        trouble = null;
        await (graph.nodes.length ? loadAgain(next) : loadFirst(next));
      }
      known = version;
      notify(graph.nodes.length ? trouble : "This vault has no pages yet. They appear here as they are written.");
    } catch (error) {
      notify(error.message);
    }
    await sleep(POLL_MS + graph.nodes.length / 4);
  }
}

function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  $("theme").textContent = dark ? "Light" : "Dark";
  scene.restyle();
  if (graph.nodes.length) update();
}

const system = matchMedia("(prefers-color-scheme: dark)");
system.onchange = () => setTheme(system.matches);
$("theme").onclick = () => setTheme(!scene.theme.shade);
$("colour").onchange = () => {
  $("colour").dataset.chosen = "yes";
  view.isolated.clear();
  update();
};
for (const id of ["kind", "tag", "orphans"]) $(id).onchange = update;
$("jump").onclick = () => openSwitcher(graph);
$("grow").onclick = () => focusOn(view.focus, view.rings + 1);
$("shrink").onclick = () => focusOn(view.focus, view.rings - 1);
$("unfocus").onclick = () => focusOn(null);
$("fit").onclick = () => {
  scene.camera.fitting = true;
  scene.wake();
};
$("depth").onclick = () => {
  scene.camera.setSolid(!scene.camera.solid);
  $("depth").ariaPressed = String(scene.camera.solid);
  if (!scene.camera.solid) seed(graph);
  layOut(1);
};
followPointer(scene, {
  open: (node) => (location.hash = node ? address(node.path) : ""),
  focus: (node) => focusOn(node.path),
});

const KEYS = {
  "/": () => $("search").focus(),
  f: () => focusOn(view.focus ? null : scene.selected?.path),
  "+": () => view.focus && $("grow").click(),
  "-": () => view.focus && $("shrink").click(),
  t: () => $("replay").click(),
  3: () => $("depth").click(),
  0: () => $("fit").click(),
  Escape: () => (view.focus ? focusOn(null) : close()),
};
onkeydown = (event) => {
  const command = event.ctrlKey || event.metaKey;
  const typing = $("switcher").open || event.target.matches("#search, select");
  const action = command ? event.key === "k" && $("jump").onclick : !typing && !event.altKey && KEYS[event.key];
  if (!action) return;
  event.preventDefault();
  action();
};
onhashchange = route;

setTheme(system.matches);
follow();
