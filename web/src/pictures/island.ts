// What the ways of laying out a graph have in common.

export interface Point {
  x: number;
  y: number;
}

export interface Box {
  X: number;
  Y: number;
  Width: number;
  Height: number;
}

export interface Edge {
  from: number;
  to: number;
  label?: string;
}

export interface Question {
  Graph: { edges?: Edge[] };
  Nodes: Box[] | null;
  Labels: Box[] | null;
  Name: string;
  Room: number;
}

/** One connected part of the graph, laid out from its own corner. */
export interface Island {
  width: number;
  height: number;
  /** In a stack, an edge's bends are all its corners, and both its ends. */
  flow: "across" | "down" | "stack";
  nodes: Map<number, Box>;
  edges: Map<number, { bends: Point[]; label: Box }>;
}
