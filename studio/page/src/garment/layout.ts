import { numberOf, numbersOf, tablesOf } from "../document/tree";
import type { Point } from "../server/protocol";
import type { Panel, Pattern } from "./pattern";
import { boundsOf, plus, type Bounds } from "./plane";

/** In metres, between panels that are laid side by side. */
const gap = 0.08;

function keyOf(panel: Panel): string {
  return `${panel.pattern.cloth} ${panel.name}`;
}

function overlap(a: Bounds, b: Bounds): boolean {
  return [0, 1].every((k) => a.low[k] + 0.02 < b.high[k] && b.low[k] + 0.02 < a.high[k]);
}

/** Whether a panel stands upright and flat, so that it can be drawn on the body where it is. */
function isUpright(panel: Panel): boolean {
  return (
    tablesOf(panel.keys.rotate).every((turn) => numberOf(turn.degrees, 0) === 0) &&
    numberOf(panel.keys.wrap, 0) === 0
  );
}

/**
 * Says where on the drawing table each panel lies. The table shows the body twice, for the panels in
 * front of it and for those behind. Panels that cannot lie there are laid out in rows to the right.
 * A panel keeps its place while the page is open; that is no part of the scene.
 */
export class Layout {
  /** How far to the right the second figure is. */
  readonly spacing = 1.36;
  private readonly places = new Map<string, Point | "on the body">();

  /** Returns what to add to a point of each panel. */
  offsets(pattern: Pattern): Point[] {
    const taken: Bounds[] = [];
    const boundsAt = (panel: Panel, offset: Point) =>
      boundsOf(panel.outline.map((point) => plus(point, offset)));
    const offsets: Point[] = [];
    const settle = (panel: Panel, place: Point | "on the body") => {
      this.places.set(keyOf(panel), place);
      offsets[panel.index] = place === "on the body" ? this.onBody(panel) : place;
      taken.push(boundsAt(panel, offsets[panel.index]));
    };
    for (const panel of pattern.panels) {
      const place = this.places.get(keyOf(panel));
      if (place && (place !== "on the body" || isUpright(panel))) settle(panel, place);
    }
    for (const panel of pattern.panels.filter(({ index }) => !offsets[index])) {
      const fits =
        isUpright(panel) &&
        !taken.some((other) => overlap(other, boundsAt(panel, this.onBody(panel))));
      settle(panel, fits ? "on the body" : this.freePlace(boundsOf(panel.outline), taken));
    }
    return offsets;
  }

  isOnBody(panel: Panel): boolean {
    return this.places.get(keyOf(panel)) === "on the body";
  }

  /** Returns the x of the figure that a point of the table belongs to. */
  figureAt([x]: Point): number {
    return x > this.spacing / 2 ? this.spacing : 0;
  }

  private onBody(panel: Panel): Point {
    const [x, y, z] = numbersOf(panel.keys.translate, [0, 0, 0]).map(
      (each) => each * panel.pattern.unit,
    );
    return [(panel.isMirrored ? -x : x) + (y > 0 ? this.spacing : 0), z];
  }

  /** Fills columns from the top down. */
  private freePlace({ low, high }: Bounds, taken: Bounds[]): Point {
    const [width, height] = [high[0] - low[0] + gap, high[1] - low[1] + gap];
    const lefts = [1.5 * this.spacing, ...taken.map((other) => other.high[0] + gap)]
      .filter((x) => x >= 1.5 * this.spacing)
      .sort((a, b) => a - b);
    const tops = [
      1.8,
      ...taken.map((other) => other.low[1] - gap).filter((y) => y - height > 0 && y < 1.8),
    ].sort((a, b) => b - a);
    const spots = lefts.flatMap((x) =>
      tops.map((y) =>
        boundsOf([
          [x, y],
          [x + width, y - height],
        ]),
      ),
    );
    const spot =
      spots.find((each) => !taken.some((other) => overlap(each, other))) ?? spots[spots.length - 1];
    return [spot.low[0] - low[0], spot.high[1] - high[1]];
  }
}
