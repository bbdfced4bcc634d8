// The side panel: a page with its backlinks, mentions, findings and history, or an operation with its diff.

import { ask, latest } from "./api.js";
import { diffView } from "./diff.js";
import { $, el, fill, row } from "./dom.js";
import { closeSource, showSource } from "./source.js";

const MOST_ROWS = 500;
const askMain = latest();
const reading = $("reading");
const closer = (onclick) => el("button", { onclick, ariaLabel: "Close the panel" }, "✕");
let open = { path: null, tab: "Page" };
let fragment = "";

export const describe = (step) => `${step.date.slice(0, 10)} · ${step.action} · ${step.mode} · ${step.by}`;

export function closePanel() {
  askMain.cancel();
  closeSource();
  open = { path: null, tab: "Page" };
  $("panel").hidden = true;
}

/** Show a page. If it is already open, it is refreshed in place. */
export async function showPage(path, { titleOf, hasHistory, focus, close }) {
  const page = await askMain("page", { path }).catch((error) => ({ error }));
  const again = open.path === path, scrolled = again ? reading.scrollTop : 0;
  if (!again) closeSource();
  open = { path, tab: again ? open.tab : "Page" };
  $("panel").hidden = false;
  const actions = el("div", { className: "actions" }, el("small", { title: path }, path));
  if (page.error) {
    actions.append(closer(close));
    return reading.replaceChildren(actions, el("p", { className: "fault" }, page.error.message));
  }
  const obsidian = el("a", { title: "Edit in Obsidian" }, "Obsidian");
  ask("obsidian", { path }).then((href) => (obsidian.href = href), () => obsidian.remove());
  if (page.raw) actions.append(el("button", { onclick: () => showSource("raw", { path: page.raw }) }, "Source"));
  if (focus) actions.append(el("button", { onclick: focus, title: "Only this page's surroundings (F)" }, "Focus"));
  actions.append(obsidian, closer(close));

  const body = article(page);
  const summary = body.textContent.startsWith(page.summary) ? "" : page.summary;
  const history = hasHistory ? ask("history", { path }) : Promise.resolve([]);
  reading.replaceChildren(
    actions,
    el("header", {}, el("h1", {}, page.title), summary && el("p", { className: "summary" }, summary)),
    ...tabs({
      Page: { view: el("div", {}, body, properties(page)) },
      Backlinks: list(Promise.resolve(page.backlinks), ([from, title]) => row(from, title, from), "No page links here."),
      Mentions: list(ask("mentions", { path }), ([from, , text]) => row(from, titleOf(from), text),
        "No page names this one without a link."),
      Findings: list(ask("findings", { path }), finding, "Lint finds nothing here."),
      History: list(history, (step) => el("a", { href: `#@${step.commit}` }, step.title, el("small", {}, describe(step))),
        "Git has no history of this page."),
    }),
  );
  reading.scrollTop = scrolled;
  scrollToFragment();
}

function article({ html, path }) {
  // The only markup that the viewer takes from the server, which renders it with raw HTML off.
  const body = el("article", { innerHTML: html });
  body.onclick = (event) => {
    const cite = event.target.closest(".cite"), link = event.target.closest("a[data-fragment]");
    if (cite) {
      closeSource();
      cite.classList.add("open");
      showSource("citation", { path, at: cite.dataset.at }).then(() => cite.scrollIntoView({ block: "nearest" }));
    } else if (link) {
      fragment = link.dataset.fragment;
      if (decodeURIComponent(link.hash.slice(1)) === path) scrollToFragment();
    }
  };
  return body;
}

function scrollToFragment() {
  const plain = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const wanted = fragment.split("#").at(-1), isBlock = wanted.startsWith("^");
  fragment = "";
  if (!wanted) return;
  const matches = ({ textContent: text }) => (isBlock ? text.trim().endsWith(wanted) : plain(text) === plain(wanted));
  [...reading.querySelectorAll(isBlock ? "p, li" : "article :is(h1, h2, h3, h4, h5, h6)")].find(matches)?.scrollIntoView();
}

function properties(page) {
  const pairs = Object.entries(page.properties).flatMap(([key, value]) => [el("dt", {}, key), el("dd", {}, value)]);
  return pairs.length > 0 && el("details", {}, el("summary", {}, "Properties"), el("dl", {}, ...pairs));
}

function finding({ id, severity, line, message, fix, hint }) {
  const note = [id, line && `line ${line}`, fix ?? hint].filter(Boolean).join(" · ");
  return el("a", {}, el("b", { className: severity }, `${severity} `), message, el("small", {}, note));
}

function list(coming, asRow, orElse) {
  const view = el("div", { className: "rows" }, el("p", {}, "Looking…")), count = el("small");
  coming.then((items) => {
    fill(view, items.slice(0, MOST_ROWS).map(asRow), orElse);
    if (items.length > MOST_ROWS) view.append(el("p", {}, `And ${items.length - MOST_ROWS} more.`));
    count.textContent = items.length || "";
  }, (error) => fill(view, [], error.message));
  return { view, count };
}

function tabs(parts) {
  const strip = el("div", { className: "tabs", role: "tablist" }), shown = el("div", { role: "tabpanel" });
  for (const [name, { view, count }] of Object.entries(parts)) {
    const button = strip.appendChild(el("button", { role: "tab" }, name, count));
    button.onclick = () => {
      open.tab = name;
      for (const each of strip.children) each.ariaSelected = String(each === button);
      shown.replaceChildren(view);
    };
    if (name === open.tab) button.onclick();
  }
  return [strip, shown];
}

export async function showOperation(step, close) {
  const view = await askMain("diff", { op: step.commit }).then(diffView, (error) => el("p", {}, error.message));
  closeSource();
  open = { path: null, tab: "Page" };
  $("panel").hidden = false;
  reading.replaceChildren(
    el("div", { className: "actions" }, el("small", {}, `Operation ${step.op}`), closer(close)),
    el("header", {}, el("h1", {}, step.title), el("p", { className: "summary" }, describe(step))),
    view,
  );
  reading.scrollTop = 0;
}
