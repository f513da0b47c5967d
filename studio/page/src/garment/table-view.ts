import { signal } from "@preact/signals";
import type { Point } from "../server/protocol";
import { distance, type Bounds } from "./plane";

/** In pixels. */
const snapReach = 7;

/** The part of the drawing table that is on the screen. The table's y goes up, and is in metres. */
export class TableView {
  readonly state = signal({ middle: [0.65, 0.9] as Point, scale: 250, width: 0, height: 0 });
  element?: SVGSVGElement;

  /** Returns how long some pixels are on the table. */
  metres(pixels: number): number {
    return pixels / this.state.value.scale;
  }

  toScreen([x, y]: Point): Point {
    const { middle, scale, width, height } = this.state.value;
    return [width / 2 + scale * (x - middle[0]), height / 2 - scale * (y - middle[1])];
  }

  pointer(event: MouseEvent): Point {
    const { middle, scale, width, height } = this.state.value;
    const { left = 0, top = 0 } = this.element?.getBoundingClientRect() ?? {};
    return [
      middle[0] + (event.clientX - left - width / 2) / scale,
      middle[1] - (event.clientY - top - height / 2) / scale,
    ];
  }

  /** Returns the `d` of an SVG path along some lines, each shifted by an offset. */
  path(lines: Point[][], [dx, dy]: Point = [0, 0], isClosed = false): string {
    const written = ([x, y]: Point) =>
      this.toScreen([x + dx, y + dy])
        .map((each) => each.toFixed(1))
        .join(" ");
    return lines.map((line) => `M${line.map(written).join("L")}${isClosed ? "Z" : ""}`).join("");
  }

  fit({ low, high, middle }: Bounds): void {
    const { width, height } = this.state.value;
    const scale = Math.min(
      (width - 110) / (high[0] - low[0]),
      (height - 100) / (high[1] - low[1]),
      3000,
    );
    if (scale > 0)
      this.state.value = { width, height, scale, middle: [middle[0] - 15 / scale, middle[1]] };
  }

  /** Keeps a point of the table under the pointer, after a zoom by some factor. */
  hold(point: Point, event: MouseEvent, factor = 1): void {
    const { middle, scale } = this.state.value;
    this.state.value = { ...this.state.value, scale: Math.min(2e4, Math.max(20, scale * factor)) };
    const [x, y] = this.pointer(event);
    this.state.value = {
      ...this.state.value,
      middle: [middle[0] + point[0] - x, middle[1] + point[1] - y],
    };
  }

  /** Each coordinate goes to that of a guide which is near, or else to a grid of centimetres or millimetres. */
  snap(point: Point, guides: Point[]): Point {
    const reach = this.metres(snapReach);
    const grid =
      this.state.value.scale > 2000 ? 0.001 : this.state.value.scale > 600 ? 0.005 : 0.01;
    const onGuide = guides.find((guide) => distance(guide, point) < reach);
    return (
      onGuide ??
      (point.map((value, axis) => {
        const near = guides
          .map((guide) => guide[axis])
          .filter((each) => Math.abs(each - value) < reach);
        return (
          near.sort((a, b) => Math.abs(a - value) - Math.abs(b - value))[0] ??
          Math.round(value / grid) * grid
        );
      }) as Point)
    );
  }
}
