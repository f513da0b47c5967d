import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Vector3 } from "three";
import { Button } from "../ui/controls";
import { Notice } from "../ui/notices";
import { ShowTrouble } from "../view/Trouble";
import type { Viewport } from "../view/viewport";
import { objectKinds } from "./objects";
import { editText } from "./saving";
import { useBench } from "./workbench";

function Refusal({ viewport, spot }: { viewport: Viewport; spot?: Vector3 }) {
  const bench = useBench();
  const { phase, evidence } = bench.engine.status.value;
  const { path, text = "" } = bench.problem.value ?? {};
  const title =
    phase === "failed"
      ? "The simulation is stuck"
      : evidence?.length
        ? "The red triangles are in each other's way"
        : "weft cannot use this scene";
  const showField = () => {
    const [kind, index, part, pin] = path ?? [];
    const isObject = objectKinds().includes(String(kind)) && typeof index === "number";
    bench.chosen.value = isObject
      ? { kind: String(kind), index, ...(part === "pin" && typeof pin === "number" ? { pin } : {}) }
      : undefined;
    bench.mode.value = part === "pattern" ? "garment" : "scene";
  };
  return (
    <Notice isError title={title} text={path ? `${path.join(".")}: ${text}` : text}>
      <ShowTrouble viewport={viewport} at={spot} />
      {path && <Button label="Show its form" onClick={showField} />}
      {phase === "failed" && <Button label="Reset the scene" onClick={() => bench.reset()} />}
      {bench.doc.state.value.past.length > 0 && (
        <Button label="Undo the last edit" onClick={() => bench.doc.undo()} />
      )}
    </Notice>
  );
}

/** A short wait is not worth a word. */
function Loading() {
  const bench = useBench();
  const isLong = useSignal(false);
  useEffect(() => {
    const timer = setTimeout(() => (isLong.value = true), 1500);
    return () => clearTimeout(timer);
  }, []);
  if (!isLong.value) return null;
  return (
    <Notice title="Building the scene" text={bench.engine.status.value.detail}>
      <progress />
      <Button label="Cancel" onClick={() => bench.engine.send({ type: "pause" })} />
    </Notice>
  );
}

/** Says what the engine is doing, or why it cannot. */
export function Notices({ viewport, spot }: { viewport: Viewport; spot?: Vector3 }) {
  const bench = useBench();
  const { engine, doc } = bench;
  const { phase, share = 0, detail, isEmpty } = engine.status.value;
  const again = (label: string) => <Button label={label} isPrimary onClick={() => bench.reset()} />;
  if (doc.syntaxError.value)
    return (
      <Notice isError title="This is not valid TOML" text={doc.syntaxError.value}>
        <Button label="Correct the text" isPrimary onClick={() => editText(doc)} />
      </Notice>
    );
  if (engine.isTaken.value)
    return <Notice title="Another tab is using the simulator">{again("Use it here")}</Notice>;
  if (phase === "crashed")
    return (
      <Notice
        isError
        title="The simulator has crashed"
        text="Your scene is safe. The terminal in which the studio runs may say why."
      >
        {again("Start it again")}
      </Notice>
    );
  if (phase === "cancelled" && !engine.isBehind.value)
    return <Notice title="Cancelled">{again("Back to the start")}</Notice>;
  if (phase === "refused" || phase === "failed") return <Refusal viewport={viewport} spot={spot} />;
  if (phase === "loading") return <Loading />;
  if (engine.isBusy.value)
    return (
      <Notice
        title={phase === "sewing" ? "Closing the seams" : "Letting the garment settle"}
        text={share > 0 ? undefined : detail}
      >
        <progress value={share} />
        <Button label="Cancel" onClick={() => engine.send({ type: "pause" })} />
      </Notice>
    );
  if (isEmpty && bench.mode.value === "scene")
    return (
      <Notice
        title="There is no cloth yet"
        text="Add a sheet from the menu on the left, or draw a pattern under Garment."
      />
    );
  return null;
}
