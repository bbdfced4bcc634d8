// The lower part of the panel: a raw file, as text or as an image, with the cited words highlighted.

import { latest } from "./api.js";
import { $, address, el } from "./dom.js";

const ask = latest();
const IMAGE = /\.(png|jpe?g|gif|webp|avif|bmp|svg)$/i;
const paged = (text) => text.replaceAll("\f", "\n\n⸻\n\n");

export function closeSource() {
  ask.cancel();
  $("source").hidden = true;
  document.querySelector(".cite.open")?.classList.remove("open");
}

/** `question` is `citation` or `raw`. */
export async function showSource(question, parameters) {
  const found = await ask(question, parameters).catch((error) => ({ title: "Source", fault: error.message }));
  const where = [found.page ? `page ${found.page}` : found.line && `line ${found.line}`, found.file];
  const mark = found.quote && el("mark", {}, paged(found.quote));
  const text = el("div", { className: "text" });
  if (IMAGE.test(found.file ?? "")) {
    text.append(el("img", { src: `api/image?${new URLSearchParams({ path: found.file })}`, alt: found.title }));
  } else if (mark || found.after) {
    text.append(paged(found.before), mark, paged(found.after));
  } else if (!found.fault) {
    text.append("This file has no text to show.");
  }
  $("source").replaceChildren(
    el("div", { className: "actions" },
      el("b", {}, found.title),
      el("small", {}, where.filter(Boolean).join(" · ")),
      found.source && el("a", { href: address(found.source) }, "Page"),
      el("button", { onclick: closeSource, ariaLabel: "Close the source" }, "✕")),
    found.fault ? el("p", { className: "fault" }, `Not borne out: ${found.fault}`) : "",
    text,
  );
  $("panel").hidden = $("source").hidden = false;
  if (mark) text.scrollTop = mark.offsetTop - text.clientHeight / 3;
}
