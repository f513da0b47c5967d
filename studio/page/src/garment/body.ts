import type { Frame, Point, Shape } from "../server/protocol";
import { boxOf } from "../view/geometry";
import { boundsOf, type Bounds } from "./plane";

const pixelsPerMetre = 500;

/** The obstacles of a scene but for its floors, as they stand, for drawing panels on. */
export class Body {
  readonly bounds: Bounds;
  /** The address of a picture of its outline, as seen along y. */
  readonly picture: string;
  private readonly points: number[][] = [];

  constructor(shape: Shape, { points }: Frame) {
    const isPart = (object: number) => Body.isPart(shape, object);
    const { min, max } = boxOf(shape, points, isPart);
    this.bounds = boundsOf([
      [min.x, min.z],
      [max.x, max.z],
    ]);
    shape.object.forEach(
      (object, v) => isPart(object) && this.points.push([...points.subarray(3 * v, 3 * v + 3)]),
    );

    const canvas = document.createElement("canvas");
    const scale = Math.min(pixelsPerMetre, 1500 / Math.max(max.x - min.x, max.z - min.z));
    [canvas.width, canvas.height] = [max.x - min.x, max.z - min.z].map(
      (side) => Math.ceil(scale * side) || 1,
    );
    const pen = canvas.getContext("2d", { willReadFrequently: true });
    for (let t = 0; pen && t < shape.triangles.length; t += 3) {
      if (!isPart(shape.object[shape.triangles[t]])) continue;
      pen.beginPath();
      for (const v of shape.triangles.subarray(t, t + 3))
        pen.lineTo(scale * (points[3 * v] - min.x), scale * (max.z - points[3 * v + 2]));
      pen.fill();
    }
    this.picture = canvas.toDataURL();
  }

  static isPart(shape: Shape, object: number): boolean {
    return shape.objects[object].kind === "obstacle" && !shape.objects[object].isPlane;
  }

  /** Returns the y at which an upright panel stands just clear of the body. `side` is -1 for the front. */
  depthFor(outline: Point[], side: number): number {
    const { low, high } = boundsOf(outline);
    const covered = this.points.filter(
      ([x, , z]) => x >= low[0] && x <= high[0] && z >= low[1] && z <= high[1],
    );
    const reach = covered.reduce((most, [, y]) => Math.max(most, side * y), 0.05);
    return (side * Math.ceil(200 * (reach + 0.01))) / 200;
  }
}
