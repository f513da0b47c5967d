import type { Table } from "../server/protocol";

export const emptyScene = "[time]\nduration = 2\nstep = 0.02\n";

export const flagScene = `# A flag in the wind.
[time]
duration = 10
step = 0.02

[world]
wind = [4, 0.5, 0]

[[cloth]]
name = "flag"
grid = { size = [0.9, 0.6], vertices = [25, 17] }
rotate = { axis = [1, 0, 0], degrees = 90 }
translate = [0, 0, 1]
look = { color = "#c8553d" }
pin = [{ vertices = [0] }, { vertices = [400] }]
`;

export const mannequin: Table = {
  name: "mannequin",
  rig: "mannequin",
  lead_in: 0.5,
  look: { color: "#c9a98c", roughness: 0.6 },
};

export interface Addition {
  label: string;
  kind: "cloth" | "obstacle";
  /** The extensions of the file that it is made from, if any. */
  files?: string[];
  /** `top` is the height of all that the scene has so far. */
  table: (top: number, file: string) => Table;
}

const meshFiles = [".obj", ".ply", ".stl", ".vtk", ".vtp", ".vtu"];

export const additions: Addition[] = [
  {
    label: "Sheet",
    kind: "cloth",
    table: (top) => ({
      name: "sheet",
      grid: { size: [0.8, 0.8], vertices: [31, 31] },
      fabric: "cotton",
      translate: [0, 0, Math.max(top + 0.05, 0.6)],
    }),
  },
  {
    label: "Tube",
    kind: "cloth",
    table: (top) => ({
      name: "tube",
      revolve: { from: [0.15, 0], to: [0.15, 0.5], vertices: [40, 21] },
      fabric: "cotton",
      translate: [0, 0, top + 0.05],
    }),
  },
  {
    label: "Cloth from a mesh…",
    kind: "cloth",
    files: meshFiles,
    table: (_, mesh) => ({ mesh, fabric: "cotton" }),
  },
  {
    label: "Ball",
    kind: "obstacle",
    table: () => ({
      name: "ball",
      sphere: { center: [0, 0, 0], radius: 0.2 },
      translate: [0, 0, 0.2],
    }),
  },
  {
    label: "Bar",
    kind: "obstacle",
    table: () => ({
      name: "bar",
      capsule: { from: [-0.6, 0, 0], to: [0.6, 0, 0], radius: 0.03 },
      translate: [0, 0, 0.5],
    }),
  },
  {
    label: "Floor",
    kind: "obstacle",
    table: () => ({ name: "floor", plane: { point: [0, 0, 0], normal: [0, 0, 1] } }),
  },
  {
    label: "Obstacle from a mesh…",
    kind: "obstacle",
    files: meshFiles,
    table: (_, mesh) => ({ mesh }),
  },
  { label: "Mannequin", kind: "obstacle", table: () => mannequin },
  {
    label: "Body from a rig…",
    kind: "obstacle",
    files: [".glb", ".gltf", ".npz"],
    table: (_, rig) => ({ rig, lead_in: 0.5 }),
  },
];
