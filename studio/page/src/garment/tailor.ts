import { computed, effect, signal, untracked } from "@preact/signals";
import type { Editor, Files } from "../document/editor";
import { extensionOf } from "../document/file-paths";
import { textOf } from "../document/tree";
import { appendObject } from "../scene/objects";
import { problemIn } from "../scene/problem";
import type { Workbench } from "../scene/workbench";
import { ask, messageOf, oneAtATime } from "../server/api";
import type { FlatPattern, Point } from "../server/protocol";
import { say } from "../ui/notices";
import { Body } from "./body";
import { Layout } from "./layout";
import { addHole, removeCorner, removeHole } from "./outline-edits";
import { addPanel, removePanel } from "./panel-edits";
import { Pattern, type Panel } from "./pattern";
import { boundsOf, encloses, minus, nearestOn, plus } from "./plane";
import { addSeam, type EdgeName } from "./seam-edits";

export type Part =
  | { kind: "panel"; panel: number }
  | { kind: "edge" | "corner"; panel: number; loop: number; index: number }
  | { kind: "dart"; panel: number; index: number }
  | { kind: "seam"; panel?: undefined; table: number };

/** The garment that is being designed, and what the user is doing to it. */
export class Tailor {
  readonly layout = new Layout();
  /** Which of the scene's cloths. It is nothing until the first panel of a new garment is drawn. */
  readonly wanted = signal<number | undefined>(undefined);
  readonly part = signal<Part | undefined>(undefined);
  /** The corners of a polygon that is being drawn, on the table. */
  readonly sketch = signal<Point[]>([]);
  /** The first edge of a seam that is being made. */
  readonly firstSide = signal<EdgeName | undefined>(undefined);
  readonly isSymmetric = signal(false);
  readonly snaps = signal(true);
  readonly reseams = signal(true);
  readonly triangleEdit = signal<"split" | "flip" | "remove">("split");
  readonly body = signal<Body | undefined>(undefined);
  private readonly answer = signal<
    { files: Files; cloth: number; flat?: FlatPattern; error?: string } | undefined
  >(undefined);

  readonly garments = computed(() =>
    this.bench.doc.scene.value
      .tables(["cloth"])
      .flatMap((table, k) => ("pattern" in table ? [k] : [])),
  );
  readonly cloth = computed(() => this.garments.value.find((k) => k === this.wanted.value));
  readonly pattern = computed(() =>
    this.cloth.value === undefined
      ? undefined
      : new Pattern(this.bench.doc.scene.value, this.cloth.value),
  );
  readonly panels = computed(
    () => this.pattern.value?.panels.filter((panel) => panel.loops[0].length > 1) ?? [],
  );
  readonly offsets = computed(() =>
    this.pattern.value ? this.layout.offsets(this.pattern.value) : [],
  );
  /** What weft makes of the pattern. It is nothing while that is out of date. */
  readonly flat = computed(() => this.fresh()?.flat);
  readonly problem = computed(() => {
    const message = this.fresh()?.error ?? this.flat.value?.problem;
    return message === undefined
      ? undefined
      : problemIn(message, Object.keys(this.bench.doc.files.value)).text;
  });
  /** The GarmentCode file that the cloth names, which must be copied into the scene to be edited. */
  readonly foreignFile = computed(() => {
    const name = textOf(
      this.bench.doc.scene.value.get(["cloth", this.cloth.value ?? -1, "pattern"]),
    );
    return extensionOf(name) === ".json" ? name : undefined;
  });

  private readonly stops: (() => void)[];

  constructor(readonly bench: Workbench) {
    const chosen = bench.chosen.peek();
    this.wanted.value =
      this.garments.value.find((k) => chosen?.kind === "cloth" && chosen.index === k) ??
      this.garments.value[0];
    let obstacles: string | undefined;
    this.stops = [
      effect(() => {
        if (bench.doc.files.value && this.cloth.value !== undefined && !bench.doc.gesture.value)
          untracked(this.describe);
      }),
      effect(() => {
        void [bench.tool.value, this.cloth.value];
        this.sketch.value = [];
        this.firstSide.value = undefined;
      }),
      effect(() => {
        const shown = bench.engine.shown.value;
        const now = JSON.stringify(bench.resolved(["obstacle"]) ?? []);
        if (
          !shown ||
          now === obstacles ||
          bench.engine.isBehind.value ||
          (obstacles && bench.time.value > 0)
        )
          return;
        obstacles = now;
        this.body.value = shown.shape.objects.some((_, k) => Body.isPart(shown.shape, k))
          ? new Body(shown.shape, shown.frame)
          : undefined;
      }),
    ];
  }

  close(): void {
    this.stops.forEach((stop) => stop());
  }

  get panel(): Panel | undefined {
    return this.pattern.value?.panels[this.part.value?.panel ?? -1];
  }

  /** Returns the y for an upright panel, whose outline is in the plane of the body. */
  depthFor(outline: Point[], side: number): number {
    return this.body.value?.depthFor(outline, side) ?? 0.125 * side;
  }

  /** Returns the panel under a point of the table, which is the last of those that overlap there. */
  panelAt(point: Point): Panel | undefined {
    return this.panels.value.findLast((panel) =>
      encloses(panel.outline, this.inPanel(panel, point)),
    );
  }

  inPanel(panel: Panel, point: Point): Point {
    return minus(point, this.offsets.value[panel.index]);
  }

  /** The sketch, with its mirror image about the figure's middle if the drawing is symmetric. */
  polygon(points = this.sketch.value): Point[] {
    if (!this.isSymmetric.value || this.bench.tool.value !== "panel" || points.length === 0)
      return points;
    const middle = this.layout.figureAt(points[0]);
    return [
      ...points,
      ...points
        .filter(([x]) => Math.abs(x - middle) > 1e-3)
        .map(([x, y]): Point => [2 * middle - x, y])
        .reverse(),
    ];
  }

  /** Makes a panel, a hole or a cut of the sketch, as the tool says. */
  finishSketch(): void {
    const corners = this.polygon();
    if (corners.length < 3) return say("Click at least three corners first.");
    const tool = this.bench.tool.value;
    const panel = [...corners, boundsOf(corners).middle]
      .map((point) => this.panelAt(point))
      .find(Boolean);
    if (tool === "panel") this.drawPanel(corners);
    else if (!panel) return say("Draw this on a panel.");
    else if (tool === "hole")
      this.bench.edit("Add a hole", (editor) =>
        addHole(
          editor,
          panel,
          corners.map((point) => this.inPanel(panel, point)),
        ),
      );
    else
      this.cut(
        panel,
        corners.map((point) => this.inPanel(panel, point)),
      );
    this.bench.tool.value = "move";
  }

  /** Adds a point of the worn garment to the sketch. One near the panel's border goes just outside it. */
  sketchOnGarment(panel: Panel, point: Point): void {
    const border = nearestOn([...panel.outline, panel.outline[0]], point);
    const out = minus(border.point, point).map((x) => (0.004 * x) / (border.away || 1)) as Point;
    this.sketch.value = [
      ...this.sketch.value,
      plus(border.away < 0.02 ? plus(border.point, out) : point, this.offsets.value[panel.index]),
    ];
  }

  editTriangles(panel: Panel, point: Point): void {
    const kind = this.triangleEdit.value;
    this.alter(
      kind === "remove" ? "Remove a triangle" : `${kind === "split" ? "Split" : "Flip"} an edge`,
      (editor) =>
        editor.append([...panel.pattern.path, "edit"], {
          panel: panel.name,
          [kind]: panel.pattern.written(point),
        }),
    );
  }

  /** The first call chooses one side of a seam, and the second makes it. */
  sew(side: EdgeName): void {
    const [first, pattern] = [this.firstSide.value, this.pattern.value];
    this.firstSide.value = first ? undefined : side;
    if (!first || !pattern || first.join() === side.join()) return;
    const table = this.bench.edit("Add a seam", (editor) =>
      addSeam(editor, pattern, [first, side]),
    );
    if (table !== undefined) this.part.value = { kind: "seam", table };
  }

  removePart(): void {
    const [part, panel, pattern] = [this.part.value, this.panel, this.pattern.value];
    if (!part || !pattern) return;
    this.part.value = undefined;
    this.bench.edit(`Remove the ${part.kind}`, (editor) => {
      if (part.kind === "seam")
        editor.removeWhere([...pattern.path, "seam"], (_, k) => k === part.table);
      else if (!panel) return;
      else if (part.kind === "panel") removePanel(editor, panel);
      else if (part.kind === "dart")
        editor.removeWhere(panel.pathOf("dart"), (_, k) => k === part.index);
      else if (part.kind === "edge" && part.loop > 0) removeHole(editor, panel, part.loop);
      else removeCorner(editor, panel, part.loop, part.index);
    });
  }

  private drawPanel(corners: Point[]): void {
    const figure = this.layout.figureAt(boundsOf(corners).middle);
    const outline = corners.map((point) => minus(point, [figure, 0]));
    this.bench.edit("Draw a panel", (editor) => {
      const cloth =
        this.cloth.value ??
        appendObject(editor, "cloth", {
          name: "garment",
          edge_length: 0.03,
          pattern: { units: "cm" },
        });
      const panel = addPanel(
        editor,
        new Pattern(editor, cloth),
        outline,
        this.depthFor(outline, figure > 0 ? 1 : -1),
      );
      this.wanted.value = cloth;
      this.part.value = { kind: "panel", panel };
    });
  }

  private cut(panel: Panel, corners: Point[]): void {
    const { pattern } = panel;
    const table = {
      panel: panel.name,
      points: corners.map((point) => pattern.written(point)),
      reseam: this.reseams.value ? undefined : false,
    };
    this.alter("Cut out fabric", (editor) => editor.append([...pattern.path, "cut"], table));
  }

  /** A garment that is being worn is sewn again from the way that it hangs. */
  private alter(label: string, change: (editor: Editor) => void): void {
    const { isOpen } = this.bench.engine.status.value;
    this.bench.edit(
      label,
      change,
      !isOpen || (this.bench.engine.isBusy.value && this.bench.doc.how === "alter")
        ? "alter"
        : "follow",
    );
  }

  private fresh() {
    const answer = this.answer.value;
    return answer?.files === this.bench.doc.files.value && answer.cloth === this.cloth.value
      ? answer
      : undefined;
  }

  private readonly describe = oneAtATime(async () => {
    const [files, cloth] = [this.bench.doc.files.value, this.cloth.value];
    if (cloth === undefined) return;
    const question = { path: this.bench.doc.path.value, files, cloth };
    this.answer.value = await ask<FlatPattern>("pattern", question).then(
      (flat) => ({ files, cloth, flat }),
      (error) => ({ files, cloth, error: messageOf(error) }),
    );
  });
}
