// Barnes-Hut repulsion in two or three dimensions: a far cell of pages pushes as one body.

const THETA_SQUARED = 1.1;
const LEAF = 6;
const MAX_DEPTH = 24;

/** Add to each velocity the push of all other bodies. `at` and `speed` hold three numbers a body. */
export function repel(at, speed, mass, strength) {
  const order = Int32Array.from(mass.keys());
  const cells = [];

  function split(from, to, axis, middle) {
    for (let i = from; i < to; i++) {
      const body = order[i];
      if (at[body * 3 + axis] < middle) {
        order[i] = order[from];
        order[from++] = body;
      }
    }
    return from;
  }

  // Cells are listed depth first, and `next` skips a cell's descendants, so a walk needs no stack.
  function build(from, to, depth) {
    let m = 0, x = 0, y = 0, z = 0;
    let x0 = Infinity, y0 = Infinity, z0 = Infinity, x1 = -Infinity, y1 = -Infinity, z1 = -Infinity;
    for (let i = from; i < to; i++) {
      const b = order[i], w = mass[b], bx = at[b * 3], by = at[b * 3 + 1], bz = at[b * 3 + 2];
      m += w; x += bx * w; y += by * w; z += bz * w;
      if (bx < x0) x0 = bx;
      if (bx > x1) x1 = bx;
      if (by < y0) y0 = by;
      if (by > y1) y1 = by;
      if (bz < z0) z0 = bz;
      if (bz > z1) z1 = bz;
    }
    const sides = [x1 - x0, y1 - y0, z1 - z0], width = Math.max(...sides);
    const leaf = to - from <= LEAF || depth > MAX_DEPTH;
    const cell = { x: x / m, y: y / m, z: z / m, m, far: (width * width) / THETA_SQUARED + 1, from, to, leaf, next: 0 };
    cells.push(cell);
    if (!leaf) {
      const axis = sides.indexOf(width), cut = split(from, to, axis, [x0, y0, z0][axis] + width / 2);
      if (cut > from) build(from, cut, depth + 1);
      if (cut < to) build(cut, to, depth + 1);
    }
    cell.next = cells.length;
  }

  if (order.length) build(0, order.length, 0);
  // The bodies of one leaf share a walk: what is far away pushes them all alike.
  for (const own of cells) {
    if (!own.leaf) continue;
    let fx = 0, fy = 0, fz = 0;
    for (let c = 0; c < cells.length; ) {
      const cell = cells[c], dx = own.x - cell.x, dy = own.y - cell.y, dz = own.z - cell.z;
      const d2 = dx * dx + dy * dy + dz * dz;
      if (d2 > cell.far + own.far * 3) {
        const push = (cell.m * strength) / d2;
        fx += dx * push; fy += dy * push; fz += dz * push;
        c = cell.next;
      } else {
        if (cell.leaf) pushEach(own, cell, order, at, speed, mass, strength);
        c++;
      }
    }
    for (let i = own.from; i < own.to; i++) {
      const p = order[i] * 3;
      speed[p] += fx; speed[p + 1] += fy; speed[p + 2] += fz;
    }
  }
}

function pushEach(pushed, pushing, order, at, speed, mass, strength) {
  for (let i = pushed.from; i < pushed.to; i++) {
    const p = order[i] * 3;
    for (let j = pushing.from; j < pushing.to; j++) {
      const q = order[j] * 3, dx = at[p] - at[q], dy = at[p + 1] - at[q + 1], dz = at[p + 2] - at[q + 2];
      const push = (mass[order[j]] * strength) / (dx * dx + dy * dy + dz * dz + 4);
      speed[p] += dx * push; speed[p + 1] += dy * push; speed[p + 2] += dz * push;
    }
  }
}
