/** What the server and its workers send and take. Lengths are in metres, and z is up. */

export type Scalar = string | number | boolean;
export type Data = Scalar | Data[] | Table;
export interface Table {
  [key: string]: Data | undefined;
}
export type Point = [number, number];

export interface SceneObject {
  name: string;
  kind: string;
  /** In a live scene, its place among the tables of its kind. */
  table?: number;
  isPlane?: boolean;
}

export interface Look {
  color: [number, number, number];
  roughness: number;
  opacity: number;
  texture: string;
  size: number;
  angle: number;
  offset: Point;
}

/** All that frames have in common; see `Shape` in studio/wire/shape.hpp. */
export interface Shape {
  key: string;
  objects: SceneObject[];
  looks: Look[];
  triangles: Int32Array;
  segments: Int32Array;
  object: Int32Array;
  look: Int32Array;
  uv: Float32Array;
  /** A live scene has these too. For each triangle of cloth, its panel or -1, and its flat corners. */
  panel?: Int32Array;
  flat?: Float32Array;
  /** For each vertex that is simulated, which of its object's pins holds it or -1, and its start. */
  pin?: Int32Array;
  start?: Float32Array;
}

export interface Frame {
  key: string;
  time: number;
  points: Float32Array;
  /** The values of the field that was asked for. They may stop short of the last objects. */
  field?: Float32Array;
  /** In a live scene, that field's name. */
  fieldName?: string;
}

export type Phase =
  | "empty"
  | "loading"
  | "ready"
  | "sewing"
  | "fitting"
  | "playing"
  | "paused"
  | "cancelled"
  | "refused"
  | "failed"
  | "crashed";

export interface Status {
  phase: Phase;
  /** That of the last scene that the engine was given. */
  revision?: string;
  ranks?: number;
  error?: string;
  /** The corners of the triangles that are at fault. */
  evidence?: Float32Array;
  notes?: string[] | null;
  /** How far long work has got, from 0 to 1, and in words. */
  share?: number;
  detail?: string;
  /** The scene with every default filled in. */
  resolved?: Table;
  /** Whether there is nothing to simulate, so that the first object is a stand-in. */
  isEmpty?: boolean;
  /** Whether there are patterns that have not been sewn. */
  isOpen?: boolean;
  isGeometric?: boolean;
  takesForces?: boolean;
}

/** See `Engine::load` in studio/engine/engine.cpp. */
export type How = "follow" | "alter" | "reset" | "open";

export type Command =
  | {
      type: "load";
      path: string;
      files: Record<string, string>;
      how: How;
      revision: string;
      time: number;
    }
  | { type: "play" | "pause" | "step" | "sew" | "let-go" }
  | { type: "seek"; time: number }
  | { type: "show"; field: string }
  | { type: "grab"; vertex: number }
  | { type: "move"; to: number[] };

export interface Parameter {
  name: string;
  unit: string;
  allowed: string;
  help: string;
  fallback?: Data;
  choices?: string[];
}

export interface Catalogue {
  world: Parameter[];
  fabric: Parameter[];
  presets: string[];
  plugins: Record<string, Record<string, { summary: string; parameters: Parameter[] }>>;
}

export interface RunSummary {
  status: "waiting" | "running" | "done" | "stopped" | "failed" | "killed" | "refused";
  message?: string;
  time?: number;
  endTime?: number;
  limit?: string;
  explanation?: string;
  tightestContact?: string;
  times: number[];
  fields: Record<string, { onCells: boolean; whole: boolean; columns: number }>;
  evidence?: Float32Array;
}

export interface FlatEdge {
  name: string;
  points: Point[];
}

export interface FlatPanel {
  name: string;
  /** In radians from the x axis. */
  grain: number;
  /** The outline, then the holes, and then the lines. */
  rows: { isLine: boolean; edges: FlatEdge[] }[];
}

export interface FlatSeam {
  name: string;
  /** Its place among the seam tables, or -1 if a dart or a cut has made it. */
  table: number;
  isReversed: boolean;
  /** The pieces run so that the starts of the two sides meet. */
  sides: { panel: number; length: number; pieces: Point[][] }[];
}

export interface FlatPattern {
  panels: FlatPanel[];
  seams: FlatSeam[];
  problem?: string;
  /** Six numbers for each triangle, and its panel. */
  corners?: Float32Array;
  panel?: Int32Array;
}

export interface Start {
  folder: string;
  opened: string;
  kind: Entry["kind"];
  unsaved: string[];
}

export interface Entry {
  name: string;
  kind: "run" | "folder" | "file";
}
