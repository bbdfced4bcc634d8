// Finding a page: the search of its text, and the quick switcher for its name.

import { latest } from "./api.js";
import { $, fill, row } from "./dom.js";

/** Arrow keys move through a list under an input, and Enter follows the row. */
function steer(input, list) {
  input.addEventListener("keydown", (event) => {
    const rows = [...list.querySelectorAll("a")], at = rows.findIndex((each) => each.className);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!rows.length || event.isComposing || !(step || event.key === "Enter")) return;
    event.preventDefault();
    if (!step) return rows[Math.max(0, at)].click();
    const next = rows.at((at < 0 && step < 0 ? -1 : at + step) % rows.length);
    for (const each of rows) each.className = each === next ? "current" : "";
    next.scrollIntoView({ block: "nearest" });
  });
}

/** `found` is given the paths of the hits, or null when the search is cleared. Returns a way to search again. */
export function setUpSearch(found) {
  const input = $("search"), list = $("hits"), ask = latest();
  let timer = 0;

  async function search() {
    const text = input.value.trim();
    list.hidden = !text;
    $("controls").hidden = !!text;
    if (!text) {
      ask.cancel();
      list.replaceChildren();
      return found(null);
    }
    try {
      const hits = await ask("search", { text });
      fill(list, hits.map((hit) => row(`${hit.page}.md`, hit.title, hit.text)), "No page matches.");
      found(hits.map((hit) => `${hit.page}.md`));
    } catch (error) {
      fill(list, [], error.message);
    }
  }

  input.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(search, 180);
  };
  steer(input, list);
  return search;
}

const bare = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const names = new WeakMap();

function namesOf(node) {
  if (!names.has(node)) names.set(node, [node.title, ...node.aliases, node.path].map(bare));
  return names.get(node);
}

function fit(name, words, typed) {
  if (name === typed) return 4;
  if (name.startsWith(typed)) return 3;
  if (words.every((word) => name.includes(word))) return 2;
  let at = 0;
  return +[...words.join("")].every((letter) => (at = name.indexOf(letter, at) + 1));
}

/** Returns a way to open the switcher on a graph. */
export function setUpSwitcher() {
  const dialog = $("switcher"), [input, list] = dialog.children;
  let nodes = [];
  input.oninput = () => {
    const typed = bare(input.value.trim()), words = typed.split(/\s+/);
    const score = (node) => Math.max(...namesOf(node).map((name) => fit(name, words, typed)));
    const scored = typed ? nodes.map((node) => [node, score(node)]) : nodes.slice(0, 30).map((node) => [node, 1]);
    const best = scored.filter((pair) => pair[1]).sort((a, b) => b[1] - a[1]).slice(0, 30);
    fill(list, best.map(([node]) => row(node.path, node.title, node.path)), "No page has such a name.");
    list.querySelector("a")?.classList.add("current");
  };
  dialog.onclick = (event) => event.target !== input && dialog.close();
  steer(input, list);
  return (graph) => {
    nodes = graph.byDegree;
    input.value = "";
    input.oninput();
    dialog.showModal();
  };
}
