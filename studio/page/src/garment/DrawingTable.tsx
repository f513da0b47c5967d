import { useSignal } from "@preact/signals";
import { Scan } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Point } from "../server/protocol";
import { IconButton } from "../ui/controls";
import { followPointer } from "../ui/input";
import { centimetres } from "../ui/numbers";
import { Handles } from "./Handles";
import { PanelShape } from "./PanelShape";
import { boundsOf, distance, plus } from "./plane";
import { doubleClick, dragFrom, edgeNear, isSketching, nextCorner } from "./pointing";
import { Seams } from "./Seams";
import { TableView } from "./table-view";
import type { Tailor } from "./tailor";

interface Props {
  tailor: Tailor;
  view: TableView;
}

/** A grid of 10 cm, and the body twice. Both figures are seen from the front, as weft places panels. */
function Backdrop({ tailor, view }: Props) {
  const body = tailor.body.value;
  const { scale } = view.state.value;
  const [x, y] = view.toScreen([0, 0]);
  const cell = scale / (scale > 80 ? 10 : 1);
  const { low, high } =
    body?.bounds ??
    boundsOf([
      [0, 0],
      [0, 1.7],
    ]);
  return (
    <>
      <pattern id="grid" x={x} y={y} width={cell} height={cell} patternUnits="userSpaceOnUse">
        <path class="grid" d={`M0 ${cell}V0H${cell}`} />
      </pattern>
      <rect width="100%" height="100%" fill="url(#grid)" />
      {["Front", "Back"].map((side, k) => {
        const shift: Point = [k * tailor.layout.spacing, 0];
        const [left, top] = view.toScreen(plus([low[0], high[1]], shift));
        return (
          <g key={side} class="figure">
            {body && (
              <image
                href={body.picture}
                x={left}
                y={top}
                width={scale * (high[0] - low[0])}
                height={scale * (high[1] - low[1])}
                aria-label={`${side} of the body`}
              />
            )}
            <path
              class="line"
              d={view.path(
                [
                  [
                    [0, low[1]],
                    [0, high[1]],
                  ],
                ],
                shift,
              )}
            />
            <text x={view.toScreen(shift)[0]} y={top - 12}>
              {side}
            </text>
          </g>
        );
      })}
    </>
  );
}

/** What a click would do: the sketch with its next corner, or the edge under the pointer. */
function Preview({ tailor, view, pointer }: Props & { pointer: { value?: MouseEvent } }) {
  const event = pointer.value;
  const sketch = tailor.sketch.value;
  if (isSketching(tailor)) {
    const next = event && nextCorner(tailor, view, event);
    const [x, y] = view.toScreen(next ?? [0, 0]);
    return (
      <g class="sketch">
        {sketch.length > 0 && (
          <path d={view.path([tailor.polygon(next ? [...sketch, next] : sketch)], [0, 0], true)} />
        )}
        {[...sketch, ...(next ? [next] : [])].map((point, k) => (
          <circle
            key={k}
            cx={view.toScreen(point)[0]}
            cy={view.toScreen(point)[1]}
            r={k === 0 ? 5 : 3}
          />
        ))}
        {next && (
          <text x={x} y={y - 16}>
            {sketch.length > 0
              ? centimetres(distance(next, sketch[sketch.length - 1]))
              : `${centimetres(next[1])} up`}
          </text>
        )}
      </g>
    );
  }
  const [name, edgeName] = tailor.firstSide.value ?? [];
  const first = tailor.panels.value.find((panel) => panel.name === name);
  const firstEdges =
    first &&
    tailor.flat.value?.panels[first.index].rows
      .flatMap((row) => row.edges)
      .filter((edge) => edge.name === edgeName);
  const near =
    event && tailor.bench.tool.value !== "triangles"
      ? edgeNear(tailor, view, view.pointer(event))
      : undefined;
  const part = tailor.part.value;
  const chosen = part?.kind === "edge" ? tailor.panel?.loops[part.loop]?.[part.index] : undefined;
  return (
    <>
      {near && (
        <path class="lit" d={view.path([near.points], tailor.offsets.value[near.panel.index])} />
      )}
      {first && firstEdges && (
        <path
          class="lit chosen"
          d={view.path(
            firstEdges.map((edge) => edge.points),
            tailor.offsets.value[first.index],
          )}
        />
      )}
      {chosen && (
        <path
          class="lit chosen"
          d={view.path([chosen.points], tailor.offsets.value[part?.panel ?? 0])}
        />
      )}
    </>
  );
}

/** The pattern as it lies flat. */
export function DrawingTable({ tailor }: { tailor: Tailor }) {
  const view = useMemo(() => new TableView(), []);
  const element = useRef<SVGSVGElement>(null);
  const pointer = useSignal<MouseEvent | undefined>(undefined);
  const fit = () => {
    const panels = tailor.panels.value.flatMap((panel) =>
      panel.outline.map((point) => plus(point, tailor.offsets.value[panel.index])),
    );
    const { low, high } =
      tailor.body.value?.bounds ??
      boundsOf([
        [-0.5, 0],
        [0.5, 1.7],
      ]);
    view.fit(boundsOf([...panels, low, plus(high, [tailor.layout.spacing, 0])]));
  };
  useLayoutEffect(() => {
    const svg = element.current;
    if (!svg) return;
    view.element = svg;
    const resize = () => {
      view.state.value = { ...view.state.peek(), width: svg.clientWidth, height: svg.clientHeight };
      fit();
    };
    const observer = new ResizeObserver(resize);
    observer.observe(svg);
    return () => observer.disconnect();
  }, [tailor.body.value, tailor.offsets.value.length]);
  const { panel } = tailor;
  return (
    <>
      <svg
        ref={element}
        class={`table ${tailor.bench.tool.value === "move" ? "" : "aims"}`}
        aria-label="The flat pattern"
        onPointerDown={(event) => followPointer(event, dragFrom(tailor, view, event))}
        onPointerMove={(event) => (pointer.value = event)}
        onPointerLeave={() => (pointer.value = undefined)}
        onDblClick={(event) => doubleClick(tailor, view, event)}
        onContextMenu={(event) => event.preventDefault()}
        onWheel={(event) => (
          event.preventDefault(),
          view.hold(
            view.pointer(event),
            event,
            Math.exp(-event.deltaY / (event.deltaMode ? 15 : 600)),
          )
        )}
      >
        <Backdrop tailor={tailor} view={view} />
        {tailor.panels.value.map((each) => (
          <PanelShape key={each.index} tailor={tailor} view={view} panel={each} />
        ))}
        <Preview tailor={tailor} view={view} pointer={pointer} />
        <Seams tailor={tailor} view={view} />
        {panel && ["move", "turn"].includes(tailor.bench.tool.value) && (
          <Handles tailor={tailor} view={view} panel={panel} />
        )}
      </svg>
      <div class="tools view-buttons">
        <IconButton icon={Scan} label="Fit the pattern" onClick={fit} />
      </div>
    </>
  );
}
