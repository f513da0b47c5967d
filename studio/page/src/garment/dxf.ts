/**
 * Reads the pieces of a DXF file that follows AAMA or ASTM D6673. Each piece is a block, and a layer's
 * number says what an entity is. The format has neither seams nor a place on the body.
 */
import DxfParser, {
  type IEntity,
  type ILineEntity,
  type IPointEntity,
  type IPolylineEntity,
  type ITextEntity,
} from "dxf-parser";
import fitCurve from "fit-curve";
import { freeName, rounded } from "../document/tree";

import type { Point, Table } from "../server/protocol";
import { edgeName } from "./outline-edits";
import {
  arcPoints,
  boundsOf,
  cross,
  distance,
  minus,
  nearestOn,
  plus,
  scaled,
  turned,
} from "./plane";

const layers = {
  boundary: "1",
  turnPoints: "2",
  mirrorLine: "6",
  grain: "7",
  cutOuts: "11",
  sewLine: "14",
};
const mostPoints = 20000;

/** In the file's own unit. */
export interface Piece {
  name: string;
  size: string;
  /** The outline, and then the holes. */
  loops: Point[][];
  turnPoints: Point[];
  /** In degrees. */
  grain: number;
}

export interface Marker {
  pieces: Piece[];
  /** The unit that the file states, if it does. */
  units?: string;
  sampleSize?: string;
}

/** Returns the value of a text such as "Piece Name: Front". */
function noted(entities: IEntity[], key: string): string | undefined {
  const texts = entities.map((entity) => (entity as ITextEntity).text ?? "");
  return texts
    .map((text) => new RegExp(`^\\s*${key}\\s*:(.*)$`, "i").exec(text)?.[1].trim())
    .find(Boolean);
}

function linesOn(entities: IEntity[], layer: string): Point[][] {
  return entities
    .filter((entity) => entity.layer?.trim() === layer && /^(LW)?(POLY)?LINE$/.test(entity.type))
    .map((entity) => {
      const { vertices = [], shape } = entity as IPolylineEntity & ILineEntity;
      const all = shape ? [...vertices, ...vertices.slice(0, 1)] : vertices;
      return all.flatMap(({ x, y, bulge }, k): Point[] =>
        bulge && all[k + 1]
          ? arcPoints([x, y], [all[k + 1].x, all[k + 1].y], 4 * Math.atan(bulge)).slice(0, -1)
          : [[x, y]],
      );
    })
    .filter((line) => line.length > 1);
}

/** Joins lines that meet end to end, whichever way they run, and drops points that repeat. */
function loopsOf(lines: Point[][]): Point[][] {
  const { low, high } = boundsOf(lines.flat());
  const isSame = (a: Point, b: Point) => distance(a, b) < 1e-4 * distance(low, high);
  const loops: Point[][] = [];
  const rest = [...lines];
  for (let loop; (loop = rest.shift());) {
    for (let end = loop[loop.length - 1]; !isSame(loop[0], end); end = loop[loop.length - 1]) {
      const next = rest.findIndex(
        (line) => isSame(line[0], end) || isSame(line[line.length - 1], end),
      );
      if (next < 0) break;
      const [line] = rest.splice(next, 1);
      loop = [...loop, ...(isSame(line[0], end) ? line : line.toReversed())];
    }
    loops.push(loop.filter((point, k, all) => !isSame(point, all[(k + 1) % all.length])));
  }
  return loops.filter((loop) => loop.length >= 3);
}

/** A piece that is cut on the fold has only its one half in the file. */
function unfolded(piece: Piece, [from, to]: Point[]): Piece {
  const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
  const height = (point: Point) => turned(minus(point, from), -angle)[1];
  const image = (point: Point) => plus(point, turned([0, -2 * height(point)], angle));
  const isOnFold = (point: Point) => Math.abs(height(point)) < 1e-3 * distance(from, to);
  const [outline, ...holes] = piece.loops;
  const start = outline.findIndex(
    (point, k) => isOnFold(point) && !isOnFold(outline[(k + 1) % outline.length]),
  );
  if (
    start < 0 ||
    new Set(outline.filter((point) => !isOnFold(point)).map((point) => height(point) > 0)).size > 1
  )
    return piece;
  const half = [...outline.slice(start + 1), ...outline.slice(0, start)];
  const end = half.findIndex(isOnFold);
  if (end < 0) return piece;
  const side = half.slice(0, end);
  const whole = [outline[start], ...side, half[end], ...side.map(image).reverse()];
  const turnPoints = piece.turnPoints.filter((point) => !isOnFold(point));
  return {
    ...piece,
    loops: [whole, ...holes, ...holes.map((hole) => hole.map(image))],
    turnPoints: [...turnPoints, ...turnPoints.map(image)],
  };
}

/** Where a piece has a sew line, its boundary includes the allowance, which weft does not simulate. */
function pieceOf(block: string, entities: IEntity[]): Piece[] {
  const [outline] = [layers.sewLine, layers.boundary].flatMap((layer) =>
    loopsOf(linesOn(entities, layer)).slice(0, 1),
  );
  if (!outline) return [];
  const name = noted(entities, "Piece Name") ?? block;
  if (outline.length > mostPoints || !outline.flat().every(Number.isFinite))
    throw new Error(
      `the piece '${name}' has over ${mostPoints} points, or one that is not a number; export it again`,
    );
  const [[from, to] = []] = linesOn(entities, layers.grain);
  const piece = {
    name,
    size: noted(entities, "Size") ?? "",
    loops: [outline, ...loopsOf(linesOn(entities, layers.cutOuts))],
    turnPoints: entities
      .filter((entity) => entity.type === "POINT" && entity.layer?.trim() === layers.turnPoints)
      .map((entity): Point => {
        const { x, y } = (entity as IPointEntity).position;
        return [x, y];
      }),
    grain: from && to ? (180 * Math.atan2(to[1] - from[1], to[0] - from[0])) / Math.PI : 0,
  };
  const [fold] = linesOn(entities, layers.mirrorLine);
  return [fold ? unfolded(piece, fold) : piece];
}

export function readDxf(text: string): Marker {
  if (text.startsWith("AutoCAD Binary DXF"))
    throw new Error("this is a binary DXF file; save it as ASCII");
  let file;
  try {
    file = new DxfParser().parseSync(text.trimStart());
  } catch (error) {
    throw new Error(`this is not a whole DXF file (${(error as Error).message}); export it again`);
  }
  const blocks = Object.values(file?.blocks ?? {});
  const pieces = blocks.flatMap((block) => pieceOf(block.name, block.entities ?? []));
  if (pieces.length === 0)
    throw new Error(
      "no block has a closed boundary on layer 1; export the pattern as DXF-AAMA or ASTM",
    );
  const all = [...(file?.entities ?? []), ...blocks.flatMap((block) => block.entities ?? [])];
  const units = ({ METRIC: "mm", ENGLISH: "in" } as Record<string, string>)[
    noted(all, "Units")?.toUpperCase() ?? ""
  ];
  return { pieces, units, sampleSize: noted(all, "Sample Size") };
}

/**
 * Makes an edge of each stretch between two corners, which are the turn points and any other sharp
 * ones. A curved stretch becomes Bézier curves under one name. Lengths are in centimetres.
 */
function edgesOf(loop: Point[], turnPoints: Point[], prefix: string): Table[] {
  const isCorner = (point: Point, k: number) => {
    const [before, after] = [
      minus(point, loop.at(k - 1) ?? point),
      minus(loop[(k + 1) % loop.length], point),
    ];
    const turn = Math.atan2(cross(before, after), before[0] * after[0] + before[1] * after[1]);
    return Math.abs(turn) > 0.6 || turnPoints.some((each) => distance(each, point) < 0.01);
  };
  const found = loop.flatMap((point, k) => (isCorner(point, k) ? [k] : []));
  const corners = found.length > 1 ? found : [0, loop.length >> 1].map((k) => k + (found[0] ?? 0));
  const written = (point: number[]) => point.map((x) => rounded(x, 2));
  return corners.flatMap((first, k): Table[] => {
    const stretch = [...loop, ...loop, ...loop].slice(
      first,
      (corners[k + 1] ?? corners[0] + loop.length) + 1,
    );
    const name = prefix + edgeName(k);
    const chord = [stretch[0], stretch[stretch.length - 1]];
    if (stretch.every((point) => nearestOn(chord, point).away < 0.02))
      return [{ from: written(stretch[0]), name }];
    return fitCurve(stretch, 0.05 ** 2).map(([from, a, b]) => ({
      from: written(from),
      name,
      controls: [written(a), written(b)],
    }));
  });
}

/** Returns a pattern whose panels stand in a row in front of the body. `unit` is in metres. */
export function patternOf(pieces: Piece[], unit: number): Table {
  const names: string[] = [];
  let left = 0;
  const panels = pieces.map((piece) => {
    const { low, high, middle } = boundsOf(piece.loops[0]);
    const centred = (point: Point) => scaled(minus(point, middle), 100 * unit);
    const [outline, ...holes] = piece.loops.map((loop, k) =>
      edgesOf(loop.map(centred), piece.turnPoints.map(centred), k > 0 ? `hole${k}-` : ""),
    );
    const width = 100 * unit * (high[0] - low[0]);
    names.push(freeName(piece.name, names));
    const x = left === 0 ? 0 : left + width / 2;
    left = x + width / 2 + 5;
    return {
      name: names[names.length - 1],
      outline,
      holes: holes.length > 0 ? holes : undefined,
      grain: rounded(piece.grain, 2),
      translate: [rounded(x, 1), -20, 100],
    };
  });
  return { units: "cm", panel: panels };
}
