// Where pages belong: each has a `home` from the simulation and, in focus mode, a place on a `ring`.

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
let worker = null;

/** A fixed number from -0.5 to 0.5, so that a vault looks the same each time. */
const scatter = (seed) => Math.abs((Math.sin(seed * 12.9898 + 1) * 43758.5453) % 1) - 0.5;

function spiral(place, radius) {
  return [Math.cos(place * GOLDEN_ANGLE) * radius, Math.sin(place * GOLDEN_ANGLE) * radius, 0];
}

/** Start each community as a disc of its own, hubs innermost. */
export function seed(graph) {
  const members = Map.groupBy(graph.byDegree, (node) => node.community);
  let placed = 0;
  [...members.values()].sort((a, b) => b.length - a.length).forEach((nodes, place) => {
    const centre = spiral(place, members.size > 1 ? 26 * Math.sqrt(placed + nodes.length / 2) : 0);
    nodes.forEach((node, rank) => (node.home = spiral(rank, 12 * Math.sqrt(rank)).map((v, axis) => v + centre[axis])));
    placed += nodes.length;
  });
}

/** Keep the places of pages that were there before, and start new ones beside a neighbour. */
export function inherit(graph, old) {
  for (const node of graph.nodes) {
    const was = old.byPath.get(node.path);
    const beside = was ?? [...node.near].map(({ path }) => old.byPath.get(path)).find(Boolean);
    node.home = (beside?.home ?? [0, 0, 0]).map((v, axis) => v + (was ? 0 : 30 * scatter(node.id * 3 + axis)));
    node.at = [...(beside?.at ?? node.home)];
  }
}

/** Run the simulation from the present homes. `moved` is told its heat, which ends at 0. */
export function simulate(graph, solid, heat, moved) {
  const { nodes, edges } = graph;
  const lift = solid && nodes.every((node) => !node.home[2]) ? 24 * Math.sqrt(nodes.length) : 0;
  const height = (node) => node.home[2] + lift * (1.5 * scatter(node.community) + 0.4 * scatter(node.id + 0.5));
  worker?.terminate();
  const mine = (worker = new Worker("layout-worker.js", { type: "module" }));
  worker.onmessage = ({ data: { at, alpha } }) => {
    if (mine !== worker) return;
    for (const node of nodes) for (let axis = 0; axis < 3; axis++) node.home[axis] = at[node.id * 3 + axis];
    moved(alpha);
  };
  const ends = new Int32Array(edges.length * 2);
  edges.forEach(([a, b], place) => ends.set([a.id, b.id], place * 2));
  worker.postMessage({
    at: new Float64Array(nodes.flatMap((node) => [node.home[0], node.home[1], solid ? height(node) : 0])),
    mass: Float64Array.from(nodes, (node) => node.size ** 1.5),
    ends,
    community: Int32Array.from(nodes, (node) => node.community),
    heat,
  });
}

/** Put pages on circles around the first. A crowded ring becomes a band. Returns the radii. */
export function placeOnRings(graph, rings) {
  for (const node of graph.nodes) node.ring = null;
  let radius = 0;
  return (rings ?? []).map((nodes, number) => {
    const lanes = Math.ceil(Math.sqrt(nodes.length / 45));
    if (number) radius += 130 + lanes * 14;
    nodes.forEach((node, place) => {
      const angle = (2 * Math.PI * (place + 0.5)) / nodes.length + number * 0.4;
      const out = radius + ((place % lanes) - (lanes - 1) / 2) * 22;
      node.ring = [Math.cos(angle) * out, Math.sin(angle) * out, 0];
    });
    return radius;
  });
}
