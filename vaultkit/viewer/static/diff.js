// A patch from git, as coloured lines.

import { el } from "./dom.js";

const MOST_LINES = 4000;
const CLASSES = { "+": "added", "-": "removed", "@": "hunk" };

export function diffView(patch) {
  const view = el("div", { className: "diff" }), lines = patch.split("\n");
  let heading = null;
  for (const line of lines.slice(0, MOST_LINES)) {
    if (line.startsWith("diff --git ")) {
      heading = view.appendChild(el("div", { className: "file" }, line.replace(/^diff --git .* "?b\//, "")));
    } else if (heading && !line.startsWith("@@")) {
      const note = line.match(/^(new file|deleted file|rename from .*|Binary)/);
      if (note) heading.append(el("small", {}, ` ${note[1].toLowerCase()}`));
    } else {
      heading = null;
      view.append(el("div", { className: CLASSES[line[0]] ?? "" }, line));
    }
  }
  if (!patch) view.append("This operation changed no page and no source.");
  if (lines.length > MOST_LINES || patch.endsWith("…")) view.append("The diff goes on. `git show` prints all of it.");
  return view;
}
