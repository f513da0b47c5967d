/** A cloth's pattern as it is written, in metres, with what its panels inherit filled in. */
import type { Editor } from "../document/editor";
import {
  isTable,
  listOf,
  numberOf,
  numbersOf,
  rounded,
  tablesOf,
  textOf,
  type Path,
} from "../document/tree";
import type { Data, Point, Table } from "../server/protocol";
import { arcPoints, bezierPoints } from "./plane";

export const metresPer: Record<string, number> = { m: 1, dm: 0.1, cm: 0.01, mm: 0.001, in: 0.0254 };

export interface Edge {
  name: string;
  /** Where it is written, which may be in another panel. */
  path: Path;
  from: Point;
  to: Point;
  controls: Point[];
  /** By which it turns left as it is drawn, if it is an arc. */
  degrees?: number;
  points: Point[];
}

export class Panel {
  readonly name: string;
  /** Its own keys, and those that it inherits. */
  readonly keys: Table;
  /** For each of those, the panel in which it is written. */
  readonly owners: Record<string, number>;
  readonly isMirrored: boolean;
  /** The panel that it is `like`, or the `mirror` of. */
  readonly original?: Panel;
  /** The outline, and then the holes. A mirrored panel has them as it is drawn, and not as written. */
  readonly loops: Edge[][];

  constructor(
    readonly pattern: Pattern,
    readonly index: number,
    table: Table,
  ) {
    this.name = textOf(table.name);
    const { like, mirror, ...own } = table;
    this.original = pattern.panelNamed(textOf(like ?? mirror));
    this.keys = { ...this.original?.keys, ...own };
    this.owners = {
      ...this.original?.owners,
      ...Object.fromEntries(Object.keys(own).map((key) => [key, index])),
    };
    const inherited = (this.original?.isMirrored ?? false) !== (mirror !== undefined);
    this.isMirrored = typeof own.mirrored === "boolean" ? own.mirrored : inherited;
    const holes = listOf(this.keys.holes).map((hole, k) =>
      this.loopOf(hole, [...this.pathOf("holes"), k], `hole${k}-`),
    );
    this.loops = [this.loopOf(this.keys.outline, this.pathOf("outline"), ""), ...holes];
  }

  get path(): Path {
    return [...this.pattern.path, "panel", this.index];
  }

  get outline(): Point[] {
    return this.loops[0].flatMap((edge) => edge.points.slice(0, -1));
  }

  /** Returns where a key is written. Panels that share their outline also share new darts and holes. */
  pathOf(key: string): Path {
    return [
      ...this.pattern.path,
      "panel",
      this.owners[key] ?? this.owners.outline ?? this.index,
      key,
    ];
  }

  /** Turns a point of the drawn panel into one to write in its outline. */
  written([x, y]: Point): Point {
    return this.pattern.written([this.isMirrored ? -x : x, y]);
  }

  private loopOf(list: Data | undefined, path: Path, prefix: string): Edge[] {
    const sign = this.isMirrored ? -1 : 1;
    const point = (value: Data | undefined): Point => {
      const [x, y] = numbersOf(value, [0, 0]);
      return [sign * x * this.pattern.unit, y * this.pattern.unit];
    };
    const tables = listOf(list).map((item): Table => (isTable(item) ? item : { from: item }));
    return tables.map((table, k) => {
      const [from, to] = [point(table.from), point(tables[(k + 1) % tables.length].from)];
      const controls = listOf(table.controls).slice(0, 2).map(point);
      const degrees = table.degrees === undefined ? undefined : sign * numberOf(table.degrees, 0);
      const points = degrees
        ? arcPoints(from, to, (degrees * Math.PI) / 180)
        : bezierPoints([from, ...controls, to]);
      return {
        name: textOf(table.name, `${prefix}${k}`).toLowerCase(),
        path: [...path, k],
        from,
        to,
        controls,
        degrees,
        points,
      };
    });
  }
}

export class Pattern {
  readonly path: Path;
  readonly units: string;
  readonly unit: number;
  readonly panels: Panel[] = [];

  constructor(
    editor: Editor,
    readonly cloth: number,
  ) {
    this.path = ["cloth", cloth, "pattern"];
    this.units = textOf(editor.get([...this.path, "units"]), "m").toLowerCase();
    this.unit = metresPer[this.units] ?? 1;
    for (const table of tablesOf(editor.get([...this.path, "panel"])))
      this.panels.push(new Panel(this, this.panels.length, table));
  }

  panelNamed(name: string): Panel | undefined {
    return this.panels.find((panel) => panel.name.toLowerCase() === name.toLowerCase());
  }

  /** Turns metres into the pattern's units, to a tenth of a millimetre. */
  length(metres: number): number {
    return rounded(metres / this.unit, Math.ceil(4 + Math.log10(this.unit) - 1e-9));
  }

  written([x, y]: Point): Point {
    return [this.length(x), this.length(y)];
  }
}
