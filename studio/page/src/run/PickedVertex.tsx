import { useSignal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { ask, oneAtATime } from "../server/api";
import { brief, labelOf } from "../ui/numbers";
import { fieldUnits, type RunViewer } from "./run-viewer";

type Values = Record<string, number[]>;

export function PickedVertex({ viewer }: { viewer: RunViewer }) {
  const values = useSignal<Values>({});
  const picked = viewer.picked.value;
  const shown = picked?.run.shown.value;
  const question = useRef<object | undefined>(undefined);
  question.current = picked &&
    shown && {
      path: picked.run.path,
      frame: shown.number,
      vertex: picked.vertex,
      triangle: picked.triangle,
    };
  const read = useMemo(
    () =>
      oneAtATime(async () => {
        if (question.current)
          values.value = await ask<{ values: Values }>("vertex", question.current).then(
            (answer) => answer.values,
            () => ({}),
          );
      }),
    [],
  );
  useEffect(read, [picked, shown?.number]);
  const object = picked && shown?.shape.object[picked.vertex];
  if (!picked || !shown || object === undefined)
    return <p class="quiet">Click the cloth to see the values at a vertex.</p>;
  const distance = shown.choice?.other ? shown.frame.field?.[picked.vertex] : undefined;
  const rows = Object.entries({
    ...values.value,
    ...(distance === undefined ? {} : { distance: [distance] }),
  });
  return (
    <table class="values" aria-label="Values at the vertex">
      <caption>
        Vertex {picked.vertex - shown.shape.object.indexOf(object)} of{" "}
        {shown.shape.objects[object].name}
      </caption>
      <tbody>
        {rows
          .filter(([name]) => name !== "object")
          .map(([name, numbers]) => (
            <tr key={name}>
              <th>{labelOf(name)}</th>
              <td>
                {numbers
                  .map((number) => brief(number ?? NaN, name === "stretch" ? 5 : 3))
                  .join(", ")}{" "}
                <span class="quiet">{fieldUnits[name]}</span>
              </td>
            </tr>
          ))}
      </tbody>
    </table>
  );
}
