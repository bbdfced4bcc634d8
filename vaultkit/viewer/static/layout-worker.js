// The force simulation, off the main thread. It cools for a fixed number of ticks, and reports as it goes.

import { repel } from "./repulsion.js";

const COLD = 0.01;
const LINK_LENGTH = 34;
const REPULSION = 22;
const GRAVITY = 0.05;
const COHESION = 0.045;
// A link between communities pulls weakly, or a well-linked vault is one ball.
const BRIDGE = 0.05;
const DAMPING = 0.58;

onmessage = ({ data: { at, mass, ends, community, heat } }) => {
  const count = mass.length, speed = new Float64Array(count * 3), degree = new Int32Array(count);
  for (const end of ends) degree[end]++;
  // Where pages have many links each, longer links leave room to see them.
  const rest = LINK_LENGTH * Math.min(3.5, Math.max(1, ends.length / count / 6));
  const groups = community.reduce((most, each) => Math.max(most, each + 1), 0);

  function pullLinks(alpha) {
    for (let i = 0; i < ends.length; i += 2) {
      const a = ends[i], b = ends[i + 1], p = a * 3, q = b * 3;
      const dx = at[q] + speed[q] - at[p] - speed[p];
      const dy = at[q + 1] + speed[q + 1] - at[p + 1] - speed[p + 1];
      const dz = at[q + 2] + speed[q + 2] - at[p + 2] - speed[p + 2];
      const length = Math.sqrt(dx * dx + dy * dy + dz * dz) || 1;
      const stiffness = (community[a] === community[b] ? 0.6 : BRIDGE) / Math.min(degree[a], degree[b]);
      const pull = ((length - rest) / length) * alpha * stiffness;
      const onB = (pull * degree[a]) / (degree[a] + degree[b]), onA = pull - onB;
      speed[p] += dx * onA; speed[p + 1] += dy * onA; speed[p + 2] += dz * onA;
      speed[q] -= dx * onB; speed[q + 1] -= dy * onB; speed[q + 2] -= dz * onB;
    }
  }

  function pullInwards(alpha) {
    const sums = new Float64Array(groups * 4);
    for (let i = 0; i < count; i++) {
      if (community[i] < 0) continue;
      for (let axis = 0; axis < 3; axis++) sums[community[i] * 4 + axis] += at[i * 3 + axis];
      sums[community[i] * 4 + 3]++;
    }
    for (let i = 0; i < count; i++) {
      const c = community[i] * 4;
      for (let axis = 0; axis < 3; axis++) {
        const here = at[i * 3 + axis];
        const toGroup = c < 0 ? 0 : (sums[c + axis] / sums[c + 3] - here) * COHESION;
        speed[i * 3 + axis] += (toGroup - here * GRAVITY * (c < 0 && groups ? 1.5 : 1)) * alpha;
      }
    }
  }

  const cooling = COLD ** (1 / (count > 4000 ? 70 : 260));
  let reported = performance.now();
  for (let alpha = heat; alpha > COLD; alpha *= cooling) {
    pullLinks(alpha);
    pullInwards(alpha);
    repel(at, speed, mass, REPULSION * alpha);
    for (let i = 0; i < at.length; i++) at[i] += speed[i] *= DAMPING;
    if (performance.now() - reported > 50 + count / 30) {
      postMessage({ at, alpha });
      reported = performance.now();
    }
  }
  postMessage({ at, alpha: 0 });
};
