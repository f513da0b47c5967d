import * as THREE from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";
import type { Frame, Shape } from "../server/protocol";
import type { Colouring } from "./colours";
import { normalsOf, pointAt, sectionOf, type Slice } from "./geometry";
import { colourOf, Patch } from "./patch";

/** All that a view shows. */
export interface Content {
  shape?: Shape;
  frame?: Frame;
  colouring?: Colouring;
  /** By object. */
  isHidden?: (object: number) => boolean;
  isChosen?: (patch: Patch) => boolean;
  showsEdges?: boolean;
  slice?: Slice;
  /** The corners of triangles that are at fault. All else is faint while there are any. */
  evidence?: Float32Array;
  /** More lines, each set with two ends for each segment. */
  lines?: { ends: THREE.Vector3[]; colour: THREE.ColorRepresentation; width: number }[];
}

type Line = NonNullable<Content["lines"]>[number];

function patchesOf(shape: Shape, onPicture: () => void): Patch[] {
  const groups: number[][] = [];
  shape.look.forEach((look, t) => (groups[look] ??= []).push(t));
  return groups.flatMap((triangles) => [new Patch(shape, triangles, onPicture)]);
}

function strandsOf(shape: Shape, frame: Frame, isHidden: (object: number) => boolean): Line[] {
  const ends: THREE.Vector3[][] = [];
  const { segments, object } = shape;
  for (let k = 0; k < segments.length; k += 2) {
    // Lines are drawn with round ends, so a segment of almost no length is a dot.
    const end = pointAt(frame.points, segments[k + 1]).addScalar(
      segments[k] === segments[k + 1] ? 1e-5 : 0,
    );
    (ends[object[segments[k]]] ??= []).push(pointAt(frame.points, segments[k]), end);
  }
  return ends.flatMap((each, k) =>
    isHidden(k)
      ? []
      : [{ ends: each, colour: colourOf(shape.looks[k]), width: each.length > 2000 ? 1 : 3 }],
  );
}

/** Keeps the objects of a three.js scene in step with some `Content`. */
export class Drawing {
  readonly group = new THREE.Group();
  patches: Patch[] = [];
  content: Content = {};
  private normals: Float32Array = new Float32Array();
  private readonly lines: LineSegments2[] = [];
  private readonly faults = new THREE.Mesh(
    new THREE.BufferGeometry(),
    new THREE.MeshBasicMaterial({ color: 0xe0312b, side: THREE.DoubleSide }),
  );

  constructor(private readonly onChange: () => void) {
    this.group.add(this.faults);
  }

  show(content: Content, isForced = false): void {
    const { shape, frame, colouring, slice, evidence, isHidden = () => false } = content;
    const last = this.content;
    this.content = content;
    if (shape !== last.shape) this.replacePatches(shape);
    const lines = [...(content.lines ?? [])];
    if (shape && frame) {
      if (frame !== last.frame) this.normals = normalsOf(shape.triangles, frame.points);
      const isNew =
        isForced ||
        shape !== last.shape ||
        frame !== last.frame ||
        JSON.stringify(colouring) !== JSON.stringify(last.colouring);
      const cut = slice
        ? [new THREE.Plane(new THREE.Vector3().setComponent(slice.axis, 1), -slice.level)]
        : [];
      for (const patch of this.patches) {
        if (isNew) patch.show(frame, this.normals, colouring);
        patch.style(
          !!evidence?.length,
          content.isChosen?.(patch) ?? false,
          content.showsEdges ?? false,
          cut,
        );
        patch.mesh.visible = !isHidden(patch.object);
        if (slice && patch.mesh.visible)
          lines.push({
            ends: sectionOf(shape, patch.triangles, frame.points, slice),
            colour: colourOf(patch.look).multiplyScalar(0.45),
            width: 2,
          });
      }
      lines.push(...strandsOf(shape, frame, isHidden));
    }
    this.showLines(lines.filter((line) => line.ends.length > 0));
    if (evidence !== last.evidence) {
      this.faults.geometry.dispose();
      this.faults.geometry = new THREE.BufferGeometry().setAttribute(
        "position",
        new THREE.BufferAttribute(evidence ?? new Float32Array(), 3),
      );
    }
    this.onChange();
  }

  private replacePatches(shape?: Shape): void {
    const old = this.patches;
    for (const patch of old) this.group.remove(patch.mesh);
    // Shaders are kept only while some material uses them, so these go after the next drawing.
    setTimeout(() => old.forEach((patch) => patch.dispose()), 500);
    this.patches = shape ? patchesOf(shape, () => this.show(this.content, true)) : [];
    for (const patch of this.patches) this.group.add(patch.mesh);
  }

  private showLines(wanted: Line[]): void {
    while (this.lines.length < wanted.length) {
      this.lines.push(new LineSegments2(new LineSegmentsGeometry(), new LineMaterial()));
      this.group.add(this.lines[this.lines.length - 1]);
    }
    this.lines.forEach((line, k) => {
      line.visible = k < wanted.length;
      if (!line.visible) return;
      line.geometry.dispose();
      line.geometry = new LineSegmentsGeometry().setPositions(
        wanted[k].ends.flatMap((end) => end.toArray()),
      );
      line.material.color.set(wanted[k].colour);
      line.material.linewidth = wanted[k].width;
    });
  }
}
