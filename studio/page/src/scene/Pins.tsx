import { useSignal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { Vector3 } from "three";
import { listOf, numberOf, numbersOf, type Path } from "../document/tree";
import type { Frame, Shape } from "../server/protocol";
import { followPointer } from "../ui/input";
import { say } from "../ui/notices";
import { pointAt } from "../view/geometry";
import { Marker } from "../view/View";
import type { Hit, Viewport } from "../view/viewport";
import { hasKey, setKey, takesKeys } from "./keys";
import { useBench, type Workbench } from "./workbench";

/** A pin as the view has it. Its handle is on the vertex in the middle of those that it holds. */
interface ShownPin {
  object: number;
  pin: number;
  vertex: number;
  path: Path;
}

const mostHandles = 200;

function pinsOf(shape: Shape): ShownPin[] {
  const held = new Map<string, number[]>();
  shape.pin?.forEach((pin, vertex) => {
    if (pin < 0) return;
    const key = `${shape.object[vertex]} ${pin}`;
    if (!held.get(key)?.push(vertex)) held.set(key, [vertex]);
  });
  return [...held.values()].slice(0, mostHandles).map((vertices) => {
    const vertex = vertices[vertices.length >> 1];
    const [object, pin] = [shape.object[vertex], shape.pin?.[vertex] ?? 0];
    const { kind, table = 0 } = shape.objects[object];
    return { object, pin, vertex, path: [kind, table, "pin", pin] };
  });
}

function shiftOf(shape: Shape, frame: Frame, vertex: number): Vector3 {
  return pointAt(frame.points, vertex).sub(pointAt(shape.start ?? frame.points, vertex));
}

/** Gives every pin a key at the present time, where it now is. */
export function keyAllPins(bench: Workbench): void {
  const shown = bench.engine.shown.value;
  const time = bench.onFrame(bench.time.value);
  if (!shown || bench.engine.isBehind.value) return;
  bench.edit("Set a key", (editor) => {
    for (const { path, vertex } of pinsOf(shown.shape))
      if (takesKeys(editor, path) && !hasKey(editor, path, time))
        setKey(editor, path, time, shiftOf(shown.shape, shown.frame, vertex));
  });
}

export function addPin(bench: Workbench, hit: Hit): void {
  const shown = bench.engine.shown.value;
  const table = bench.tableOf(hit.patch.object);
  if (!shown || !table || !hit.patch.isCloth) return say("Pins go on cloth.");
  if (bench.engine.status.value.isOpen && shown.shape.panel?.[hit.triangle] !== -1)
    return say("Sew the garment before you pin it.");
  const pins = ["cloth", table.index, "pin"];
  const pin = bench.edit("Add a pin", (editor) => {
    const index = editor.append(pins, {
      vertices: [hit.vertex - shown.shape.object.indexOf(hit.patch.object)],
    });
    if (bench.isPosed.value)
      setKey(
        editor,
        [...pins, index],
        bench.cursor.value,
        shiftOf(shown.shape, shown.frame, hit.vertex),
      );
    return index;
  });
  bench.chosen.value = { ...table, pin };
}

/** In a posed scene a handle moves its pin through space, and elsewhere over the cloth. */
function PinHandle({
  viewport,
  shape,
  frame,
  pin,
}: {
  viewport: Viewport;
  shape: Shape;
  frame: Frame;
  pin: ShownPin;
}) {
  const bench = useBench();
  const carried = useSignal<Vector3 | undefined>(undefined);
  const at = pointAt(frame.points, pin.vertex);

  const pose = (press: PointerEvent) => {
    if (!takesKeys(bench.doc.scene.value, pin.path))
      return say("This pin has a motion that is not made of keys, so it cannot be posed.");
    if (bench.engine.status.value.phase === "playing") bench.seek(bench.time.value);
    const time = (bench.cursor.value = bench.onFrame(bench.cursor.value));
    const key = bench.doc.scene.value
      .tables([...pin.path, "motion", "keys"])
      .find((each) => numberOf(each.time, 0) === time);
    const shift = key
      ? new Vector3(...numbersOf(key.translate, [0, 0, 0]))
      : shiftOf(shape, frame, pin.vertex);
    const grip = viewport.pointerBeside(press, at);
    const gesture = bench.doc.begin("Pose a pin", "live");
    followPointer(press, {
      move: (event) => {
        const way = viewport.pointerBeside(event, at).sub(grip);
        carried.value = at.clone().add(way);
        gesture.update((editor) => setKey(editor, pin.path, time, way.add(shift)));
      },
      end: () => (gesture.end(), (carried.value = undefined)),
      cancel: () => (gesture.cancel(), (carried.value = undefined)),
    });
  };

  const repin = (press: PointerEvent) => {
    let vertex = pin.vertex;
    followPointer(press, {
      move: (event) => {
        const hit = viewport.pick(event);
        if (hit?.patch.object === pin.object)
          carried.value = pointAt(frame.points, (vertex = hit.vertex));
      },
      end: () => {
        carried.value = undefined;
        if (vertex === pin.vertex) return;
        if (listOf(bench.doc.scene.value.get([...pin.path, "vertices"])).length !== 1)
          return say("This pin holds a whole region, which only the scene's text can change.");
        bench.edit("Move the pin", (editor) =>
          editor.set([...pin.path, "vertices"], [vertex - shape.object.indexOf(pin.object)]),
        );
      },
      cancel: () => (carried.value = undefined),
    });
  };

  const press = (event: PointerEvent) => {
    const table = bench.tableOf(pin.object);
    bench.chosen.value = table && { ...table, pin: pin.pin };
    (bench.isPosed.value ? pose : repin)(event);
  };
  const isChosen = bench.isChosen(pin.object) && bench.chosen.value?.pin === pin.pin;
  return (
    <Marker viewport={viewport} at={carried.value ?? at}>
      <span
        class={`pin ${isChosen ? "chosen" : ""}`}
        role="img"
        aria-label={`Handle of pin ${pin.pin + 1} of ${shape.objects[pin.object].name}`}
        onPointerDown={press}
      />
    </Marker>
  );
}

export function Pins({
  viewport,
  shape,
  frame,
}: {
  viewport: Viewport;
  shape: Shape;
  frame: Frame;
}) {
  const scene = useBench().doc.scene.value;
  const pins = useMemo(() => pinsOf(shape), [shape]).filter(
    ({ path }) => scene.get(path) !== undefined,
  );
  return (
    <>
      {pins.map((pin) => (
        <PinHandle key={`${pin.object} ${pin.pin}`} {...{ viewport, shape, frame, pin }} />
      ))}
    </>
  );
}
