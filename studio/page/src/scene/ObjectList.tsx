import { Box, Globe, MapPin, PersonStanding, Plus, Shirt, Square, Waves } from "lucide-preact";
import { Fragment } from "preact";
import { textOf } from "../document/tree";
import type { Table } from "../server/protocol";
import { Button, Menu } from "../ui/controls";
import { attempt } from "../ui/notices";
import { additions } from "./additions";
import { add, objectKinds } from "./objects";
import { useBench, type Chosen } from "./workbench";

function iconOf(kind: string, table: Table) {
  if (kind === "cloth") return "pattern" in table || "garment" in table ? Shirt : Square;
  if (kind === "obstacle") return "rig" in table || "sequence" in table ? PersonStanding : Box;
  return Waves;
}

export function ObjectList() {
  const bench = useBench();
  const scene = bench.doc.scene.value;
  const choice = (chosen?: Chosen) => ({
    isOn: JSON.stringify(bench.chosen.value) === JSON.stringify(chosen),
    onClick: () => (bench.chosen.value = chosen),
  });
  return (
    <aside class="side left">
      <div class="section">
        <Menu icon={Plus} label="Add">
          {additions.map((addition) => (
            <Button
              key={addition.label}
              label={addition.label}
              onClick={attempt(() => add(bench, addition))}
            />
          ))}
        </Menu>
      </div>
      <nav class="list" aria-label="Objects">
        <Button icon={Globe} label="Time and world" {...choice()} />
        {objectKinds().flatMap((kind) =>
          scene.tables([kind]).map((table, index) => (
            <Fragment key={`${kind} ${index}`}>
              <Button
                icon={iconOf(kind, table)}
                label={textOf(table.name, textOf(bench.resolved([kind, index, "name"]), kind))}
                {...choice({ kind, index })}
              />
              <div class="nested">
                {scene.tables([kind, index, "pin"]).map((_, pin) => (
                  <Button
                    key={pin}
                    icon={MapPin}
                    label={`Pin ${pin + 1}`}
                    {...choice({ kind, index, pin })}
                  />
                ))}
              </div>
            </Fragment>
          )),
        )}
      </nav>
    </aside>
  );
}
