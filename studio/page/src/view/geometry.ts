import { Box3, Vector3 } from "three";
import type { Shape } from "../server/protocol";

export function pointAt(points: Float32Array, vertex: number): Vector3 {
  return new Vector3().fromArray(points, 3 * vertex);
}

/** Returns the box round the vertices of the objects that meet a test. */
export function boxOf(
  shape: Shape,
  points: Float32Array,
  isWanted: (object: number) => boolean,
): Box3 {
  const wanted = shape.objects.map((_, k) => isWanted(k));
  const box = new Box3();
  const point = new Vector3();
  shape.object.forEach(
    (object, v) => wanted[object] && box.expandByPoint(point.fromArray(points, 3 * v)),
  );
  return box;
}

/** Returns a normal for each vertex, weighted by the areas of its triangles. */
export function normalsOf(triangles: Int32Array, points: Float32Array): Float32Array {
  const normals = new Float32Array(points.length);
  const [a, b, c] = [new Vector3(), new Vector3(), new Vector3()];
  for (let t = 0; t < triangles.length; t += 3) {
    a.fromArray(points, 3 * triangles[t]);
    b.fromArray(points, 3 * triangles[t + 1]).sub(a);
    b.cross(c.fromArray(points, 3 * triangles[t + 2]).sub(a));
    for (let k = t; k < t + 3; ++k) {
      normals[3 * triangles[k]] += b.x;
      normals[3 * triangles[k] + 1] += b.y;
      normals[3 * triangles[k] + 2] += b.z;
    }
  }
  for (let k = 0; k < normals.length; k += 3)
    a.fromArray(normals, k).normalize().toArray(normals, k);
  return normals;
}

/** A plane across one axis. What lies below it is cut away. */
export interface Slice {
  axis: number;
  level: number;
}

/** Returns the ends of the segments in which some triangles meet a slice. */
export function sectionOf(
  shape: Shape,
  triangles: number[],
  points: Float32Array,
  { axis, level }: Slice,
): Vector3[] {
  const ends: Vector3[] = [];
  for (const t of triangles) {
    for (let k = 0; k < 3; ++k) {
      const from = shape.triangles[3 * t + k];
      const to = shape.triangles[3 * t + ((k + 1) % 3)];
      const a = points[3 * from + axis] - level;
      const b = points[3 * to + axis] - level;
      if (a < 0 !== b < 0) ends.push(pointAt(points, from).lerp(pointAt(points, to), a / (a - b)));
    }
  }
  return ends;
}
