// Lays out a graph in one column, for where nothing wider fits. Arrows that pass a box run in lanes on its left.

import type { Box, Edge, Island, Question } from "./island";

/** How far from a box's left side the arrows come in. */
const stem = 14;
const labelRow = 18;
const headroom = 8;
const widestLane = 9;
const widestGutter = 54;

/** Depth first, so that a chain stays together. A box waits for all that point at it, unless they are in a cycle. */
function inReadingOrder(members: number[], edges: Edge[]): number[] {
  const order = new Set<number>();
  const isReady = (node: number) => edges.every(({ from, to }) => to !== node || from === node || order.has(from));
  const visit = (node: number) => {
    order.add(node);
    for (const { from, to } of edges) if (from === node && !order.has(to) && isReady(to)) visit(to);
  };
  for (const node of members) if (!order.has(node) && isReady(node)) visit(node);
  for (const node of members) if (!order.has(node)) visit(node);
  return [...order];
}

/** A box has one lane for all its arrows. Boxes whose arrows don't run side by side share it. */
function lanesOf(edges: Edge[], rowOf: (node: number) => number): Map<number, number> {
  const spans = new Map<number, [number, number]>();
  for (const { from, to } of edges) {
    // An arrow ends just above its box.
    const rows = [rowOf(from), rowOf(to) - 0.5, ...(spans.get(from) ?? [])];
    spans.set(from, [Math.min(...rows), Math.max(...rows)]);
  }
  const taken: [number, number][][] = [];
  const lanes = new Map<number, number>();
  for (const [node, [first, last]] of [...spans].sort(([, a], [, b]) => a[1] - a[0] - (b[1] - b[0]))) {
    let lane = 0;
    while (taken[lane]?.some(([top, bottom]) => top <= last && first <= bottom)) lane++;
    (taken[lane] ??= []).push([first, last]);
    lanes.set(node, lane);
  }
  return lanes;
}

export function stack(question: Question, members: number[], numbered: [number, Edge][]): Island {
  const edges = numbered.map(([, edge]) => edge);
  const order = inReadingOrder(members, edges);
  const rowOf = (node: number) => order.indexOf(node);
  const passes = ({ from, to }: Edge) => rowOf(to) !== rowOf(from) + 1;
  const lanes = lanesOf(edges.filter(passes), rowOf);
  const laneCount = Math.max(-1, ...lanes.values()) + 1;
  const gutter = Math.min(laneCount * widestLane, widestGutter);
  const island: Island = { width: 0, height: 0, flow: "stack", nodes: new Map(), edges: new Map() };
  const add = (size: Box | undefined, X: number, Y: number): Box => {
    const box = { Width: 0, Height: 0, ...size, X, Y };
    island.width = Math.max(island.width, X + box.Width);
    return box;
  };

  // Above each box is a row for each label of the arrows to it. That of the box just above comes first.
  const labels = new Map<number, Box>();
  for (const node of order) {
    const incoming = numbered.filter(([, { to }]) => to === node).sort(([, a], [, b]) => +passes(a) - +passes(b));
    const texts = [...new Set(incoming.map(([, { label }]) => label))];
    const top = island.height + (node === order[0] ? 0 : headroom / 2);
    for (const [i, { label }] of incoming)
      labels.set(i, add(question.Labels?.[i], gutter + stem + 8, top + texts.indexOf(label) * labelRow + 2));
    const above = texts.length > 0 || node !== order[0] ? texts.length * labelRow + headroom : 0;
    const box = add(question.Nodes?.[node], gutter, top + above);
    island.nodes.set(node, box);
    island.height = box.Y + box.Height;
  }

  for (const [i, edge] of numbered) {
    const [from, to, label] = [island.nodes.get(edge.from), island.nodes.get(edge.to), labels.get(i)] as [
      Box,
      Box,
      Box,
    ];
    const [x, y] = [gutter + stem, label.Y + label.Height / 2];
    const lane = gutter - (((lanes.get(edge.from) ?? 0) + 1) * gutter) / laneCount;
    const side = from.Y + from.Height / 2;
    const start = passes(edge)
      ? [
          { x: gutter, y: side },
          { x: lane, y: side },
          { x: lane, y },
          { x, y },
        ]
      : [{ x, y: from.Y + from.Height }];
    island.edges.set(i, { bends: [...start, { x, y: to.Y }], label });
  }
  return island;
}
