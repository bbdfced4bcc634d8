// Titles on the graph. The most important go first, and one that finds no free place is left out.

const CELL = 4;
const LONGEST = 30;
// So many titles are in bold, and may hide a page if they have no better place.
const HUBS = 10;
const [PAGE, RESERVED] = [1, 2];

export function drawLabels(pen, nodes, { width, height, theme, strong, obstacles, limit }) {
  const columns = Math.ceil(width / CELL) + 1, taken = new Uint8Array(columns * (Math.ceil(height / CELL) + 1));
  const rows = ([x, y, w, h], visit) => {
    const from = Math.max(0, Math.floor(x / CELL)), to = Math.min(columns, Math.ceil((x + w) / CELL));
    for (let row = Math.max(0, Math.floor(y / CELL)); from < to && row * CELL < y + h; row++) {
      if (visit(taken.subarray(row * columns + from, row * columns + to))) return true;
    }
    return false;
  };
  const take = (box, what = RESERVED) => rows(box, (cells) => void cells.fill(what));
  const inside = ([x, y, w, h]) => x > 2 && y > 2 && x + w < width - 2 && y + h < height - 2;
  const free = (box, allowed) => inside(box) && !rows(box, (cells) => cells.some((cell) => cell > allowed));
  const core = ({ x, y, r }) => [x - r * 0.7, y - r * 0.7, r * 1.4, r * 1.4];

  for (const node of nodes.slice(0, 400)) if (node.r > 5) take(core(node), node.r > 9 ? RESERVED : PAGE);
  for (const box of obstacles) take(box);
  Object.assign(pen, { textBaseline: "middle" });
  let drawn = 0;
  for (const node of nodes.slice(0, limit * 5)) {
    const bold = strong.has(node), hub = drawn < HUBS && node.size > 2.4;
    const size = bold || hub || nodes.length < 15 ? 13 : 11.5;
    const letters = [...node.title], longest = bold ? 70 : LONGEST;
    const text = letters.length > longest ? `${letters.slice(0, longest - 1).join("").trimEnd()}…` : node.title;
    pen.font = `${bold || hub ? 600 : 400} ${size}px ${theme.font}`;
    const w = pen.measureText(text).width, h = size + 2, { x, y } = node, gap = node.r + 5;
    const places = [[x - w / 2, y + gap], [x - w / 2, y - gap - h], [x + gap, y - h / 2], [x - gap - w, y - h / 2]];
    // On a ring, the side away from the centre is the free one.
    const [across, down] = node.ring ?? [0, 0];
    places.unshift(places[Math.abs(across) * 4 > Math.abs(down) ? 2 + (across < 0) : +(down < 0)]);
    const first = (allowed) => places.find((each) => free([...each, w, h], allowed));
    const place = first(0) || ((hub || bold) && first(PAGE)) || (bold && places[0]);
    if (!place) continue;
    take([place[0] - 6, place[1] - 2, w + 12, h + 4]);
    take(core(node));
    Object.assign(pen, { globalAlpha: 0.82, fillStyle: theme.ground });
    pen.beginPath();
    pen.roundRect(place[0] - 3, place[1] - 1, w + 6, h + 1, 4);
    pen.fill();
    Object.assign(pen, { globalAlpha: bold || size > 12 ? 1 : 0.9, fillStyle: theme.ink });
    pen.fillText(text, place[0], place[1] + h / 2);
    if (++drawn >= limit) break;
  }
}
