/** Points and polylines in the plane of a pattern. */
import type { Point } from "../server/protocol";

export const plus = (a: Point, b: Point): Point => [a[0] + b[0], a[1] + b[1]];
export const minus = (a: Point, b: Point): Point => [a[0] - b[0], a[1] - b[1]];
export const scaled = (a: Point, factor: number): Point => [factor * a[0], factor * a[1]];
export const between = (a: Point, b: Point, share: number): Point =>
  plus(a, scaled(minus(b, a), share));
export const distance = (a: Point, b: Point): number => Math.hypot(...minus(a, b));
export const cross = (a: Point, b: Point): number => a[0] * b[1] - a[1] * b[0];

export function turned([x, y]: Point, angle: number): Point {
  return [x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)];
}

export function lengthOf(line: Point[]): number {
  return line.slice(1).reduce((sum, point, k) => sum + distance(point, line[k]), 0);
}

/** Returns the point at a share of the way along some pieces, and their direction there. */
export function along(pieces: Point[][], share: number): { point: Point; angle: number } {
  const steps = pieces.flatMap((line) => line.slice(1).map((to, k) => [line[k], to]));
  let left = share * pieces.reduce((sum, line) => sum + lengthOf(line), 0);
  const [from, to] =
    steps.find(
      ([a, b], k) =>
        k === steps.length - 1 || left <= distance(a, b) || ((left -= distance(a, b)), false),
    ) ?? steps[0];
  return {
    point: between(from, to, Math.min(1, left / (distance(from, to) || 1))),
    angle: Math.atan2(to[1] - from[1], to[0] - from[0]),
  };
}

/** Returns the nearest point of a polyline, how far off it is, and its share of the way along. */
export function nearestOn(
  line: Point[],
  wanted: Point,
): { point: Point; away: number; share: number } {
  let best = { point: line[0], away: Infinity, share: 0 };
  let gone = 0;
  for (let k = 1; k < line.length; ++k) {
    const [step, way] = [minus(line[k], line[k - 1]), minus(wanted, line[k - 1])];
    const size = Math.hypot(...step);
    const part = Math.min(
      1,
      Math.max(0, (step[0] * way[0] + step[1] * way[1]) / (size * size || 1)),
    );
    const point = between(line[k - 1], line[k], part);
    if (distance(point, wanted) < best.away)
      best = { point, away: distance(point, wanted), share: gone + part * size };
    gone += size;
  }
  return { ...best, share: best.share / (gone || 1) };
}

export function encloses(polygon: Point[], [x, y]: Point): boolean {
  return polygon.reduce((isInside, [ax, ay], k) => {
    const [bx, by] = polygon[(k + 1) % polygon.length];
    return isInside !== (ay > y !== by > y && x < ax + ((y - ay) * (bx - ax)) / (by - ay));
  }, false);
}

export function signedArea(polygon: Point[]): number {
  return (
    polygon.reduce((sum, point, k) => sum + cross(point, polygon[(k + 1) % polygon.length]), 0) / 2
  );
}

export interface Bounds {
  low: Point;
  high: Point;
  middle: Point;
}

export function boundsOf(points: Point[]): Bounds {
  const low = points.reduce<Point>(
    (a, b) => [Math.min(a[0], b[0]), Math.min(a[1], b[1])],
    [Infinity, Infinity],
  );
  const high = points.reduce<Point>(
    (a, b) => [Math.max(a[0], b[0]), Math.max(a[1], b[1])],
    [-Infinity, -Infinity],
  );
  return { low, high, middle: between(low, high, 0.5) };
}

const samples = Array.from({ length: 25 }, (_, k) => k / 24);

/** Divides a Bézier curve at a parameter, and returns the control points of the two parts. */
export function splitBezier(controls: Point[], at: number): [Point[], Point[]] {
  if (controls.length === 1) return [controls, controls];
  const [first, second] = splitBezier(
    controls.slice(1).map((point, k) => between(controls[k], point, at)),
    at,
  );
  return [
    [controls[0], ...first],
    [...second, controls[controls.length - 1]],
  ];
}

export function bezierPoints(controls: Point[]): Point[] {
  return controls.length === 2 ? controls : samples.map((at) => splitBezier(controls, at)[1][0]);
}

/** The arc turns left by `angle`, in radians. */
export function arcPoints(from: Point, to: Point, angle: number): Point[] {
  if (Math.abs(angle) < 1e-6) return [from, to];
  const centre = plus(
    between(from, to, 0.5),
    scaled(turned(minus(to, from), Math.PI / 2), 0.5 / Math.tan(angle / 2)),
  );
  return samples.map((at) => plus(centre, turned(minus(from, centre), at * angle)));
}
