// Places the parts of a graph. It is a bundle of its own, fetched when the first picture is drawn.
// app/internal/host/layout.go is the other end.

import { Graph, graphlib, layout } from "@dagrejs/dagre";
import type { Box, Edge, Island, Point, Question } from "./island";
import { stack } from "./stack";

const margin = 4;
const gap = 22;
/** A picture is shrunk to fit its place, and its text is hard to read at less than this. */
const leastScale = 0.88;

function boxAround({ x = 0, y = 0, width = 0, height = 0 }): Box {
  return { X: Math.round(x - width / 2), Y: Math.round(y - height / 2), Width: width, Height: height };
}

function layIsland(question: Question, members: string[], edges: [number, Edge][], across: boolean): Island {
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ rankdir: across ? "LR" : "TB", nodesep: across ? 7 : 14, edgesep: 7, ranksep: 38 });
  const size = (box?: Box) => ({ width: box?.Width ?? 0, height: box?.Width ? box.Height : 0 });
  for (const member of members) graph.setNode(member, size(question.Nodes?.[Number(member)]));
  for (const [i, { from, to }] of edges)
    graph.setEdge(`${from}`, `${to}`, { ...size(question.Labels?.[i]), labelpos: "c" }, `${i}`);
  layout(graph);

  const island: Island = { ...graph.graph(), flow: across ? "across" : "down", nodes: new Map(), edges: new Map() };
  for (const member of members) island.nodes.set(Number(member), boxAround(graph.node(member)));
  for (const edge of graph.edges()) {
    const placed = graph.edge(edge);
    const bends = (placed.points as Point[]).slice(1, -1);
    // Between neighbours, one curve reads better than two, unless it has a label to pass through.
    island.edges.set(Number(edge.name), {
      bends: bends.length > 1 || placed.width ? bends : [],
      label: boxAround(placed),
    });
  }
  if (across) alignColumns(island);
  return island;
}

/** dagre centres the boxes of a rank. Names are easier to scan when they start in line. */
function alignColumns({ nodes }: Island): void {
  const centre = (box: Box) => box.X + box.Width / 2;
  const boxes = [...nodes.values()].map((box) => ({ box, x: centre(box), left: box.X }));
  for (const { box, x } of boxes)
    box.X = Math.min(...boxes.filter((other) => Math.abs(other.x - x) < 2).map(({ left }) => left));
}

/** Left to right suits long names. An island that is too wide for that runs downwards, or else is stacked. */
function islandsOf(question: Question, room: number): Island[] {
  const whole = new Graph();
  const edges = [...(question.Graph.edges ?? []).entries()];
  question.Nodes?.forEach((_, i) => whole.setNode(`${i}`));
  for (const [, { from, to }] of edges) whole.setEdge(`${from}`, `${to}`);
  return graphlib.alg.components(whole).map((members) => {
    const inside = new Set(members.map(Number));
    const own = edges.filter(([, { from }]) => inside.has(from));
    // dagre puts what it is given last at the top.
    members.sort((a, b) => Number(b) - Number(a));
    own.reverse();
    const across = layIsland(question, members, own, true);
    if (across.width <= room) return across;
    const down = layIsland(question, members, own, false);
    const narrower = down.width < across.width ? down : across;
    if (narrower.width * leastScale <= room) return narrower;
    return stack(question, members.map(Number).reverse(), own.reverse());
  });
}

function centreOf(box: Box): Point {
  return { x: box.X + box.Width / 2, y: box.Y + box.Height / 2 };
}

const text = ({ x, y }: Point) => `${Math.round(x)} ${Math.round(y)}`;

/** The head of an arrow that comes from lower coordinates if the sign is negative. */
function head(end: Point, sign: number, across: boolean): string {
  const barb = (aside: number) =>
    text(across ? { x: end.x + 5 * sign, y: end.y + aside } : { x: end.x + aside, y: end.y + 5 * sign });
  return `M${barb(-3)}L${text(end)}L${barb(3)}`;
}

function squareArrow(corners: Point[]): { Line: string; Head: string } {
  return { Line: `M${corners.map(text).join("L")}`, Head: head(corners.at(-1) as Point, -1, false) };
}

function curvedArrow(from: Box, to: Box, bends: Point[], across: boolean): { Line: string; Head: string } {
  const [along, extent] = across ? (["x", "Width"] as const) : (["y", "Height"] as const);
  const sideFacing = (box: Box, other: Point) => {
    const side = centreOf(box);
    const sign = other[along] < side[along] ? -1 : 1;
    side[along] += (sign * box[extent]) / 2;
    return { side, sign };
  };
  const start = sideFacing(from, bends[0] ?? centreOf(to)).side;
  const { side: end, sign } = sideFacing(to, bends.at(-1) ?? centreOf(from));

  let line = `M${text(start)}`;
  let last = start;
  for (const next of [...bends, end]) {
    const middle = { [along]: (last[along] + next[along]) / 2 };
    line += `C${text({ ...last, ...middle })} ${text({ ...next, ...middle })} ${text(next)}`;
    last = next;
  }
  return { Line: line, Head: head(end, sign, across) };
}

/** Columns are as wide as most islands need. A wider island takes several. */
function columnsFor(islands: Island[], room: number): { count: number; pitch: number } {
  const widths = islands.map(({ width }) => width + gap).sort((a, b) => a - b);
  const count = Math.max(1, Math.floor((room + gap) / (widths[Math.floor(widths.length * 0.8)] ?? room)));
  return { count, pitch: Math.min((room + gap) / count, widths.at(-1) ?? room) };
}

/** Answers a host.Layout. Each island goes as high up in the columns as it can. */
export function place(body: string, roomOf: (name: string) => number): string {
  const question = JSON.parse(body) as Question;
  const room = Math.min(question.Room, roomOf(question.Name)) - 2 * margin;
  const islands = islandsOf(question, room);
  const { count, pitch } = columnsFor(islands, room);
  const heights = new Array<number>(count).fill(margin);
  const placement = { Graph: question.Graph, Width: 0, Height: 0, Nodes: [] as Box[], Edges: [] as object[] };

  for (const island of islands) {
    const span = Math.min(count, Math.ceil((island.width + gap) / pitch));
    const tops = heights.slice(span - 1).map((_, first) => Math.max(...heights.slice(first, first + span)));
    const top = Math.min(...tops);
    const column = tops.indexOf(top);
    const left = margin + column * pitch;
    const moved = (box: Box) => ({ ...box, X: Math.round(box.X + left), Y: Math.round(box.Y + top) });
    for (const [i, box] of island.nodes) placement.Nodes[i] = moved(box);
    for (const [i, { bends, label }] of island.edges) {
      const { from, to } = question.Graph.edges?.[i] as Edge;
      const through = bends.map(({ x, y }) => ({ x: x + left, y: y + top }));
      const ends = [placement.Nodes[from], placement.Nodes[to]] as [Box, Box];
      const arrow =
        island.flow === "stack" ? squareArrow(through) : curvedArrow(...ends, through, island.flow === "across");
      placement.Edges[i] = { ...arrow, Label: moved(label) };
    }
    heights.fill(top + island.height + gap, column, column + span);
    placement.Width = Math.ceil(Math.max(placement.Width, left + island.width + margin));
    placement.Height = Math.ceil(Math.max(placement.Height, top + island.height + margin));
  }
  return JSON.stringify(placement);
}
