import { Box3, Vector3 } from "three";
import type { Frame, Shape } from "../server/protocol";
import { Button } from "../ui/controls";
import { pointAt } from "./geometry";
import { Marker } from "./View";
import type { Viewport } from "./viewport";

/** Messages cut a long name short, and end it with dots. */
function objectNamed(shape: Shape, name: string): number {
  const exact = shape.objects.findIndex((object) => object.name === name);
  return exact >= 0 || !name.endsWith("...")
    ? exact
    : shape.objects.findIndex((object) => object.name.startsWith(name.slice(0, -3)));
}

/** Returns the first vertex that one of weft's messages names. */
export function troubleSpot(message: string, shape: Shape, frame: Frame): Vector3 | undefined {
  const stretched =
    /'(?<name>[^;]*?)' is stretched by a factor of \S+ at its vertex (?<number>\d+)/g;
  const touching = /vert(?:ex|ices) (?<number>\d+)[\d, ]* of '(?<name>.*?)'(?=[ ,;]|$)/g;
  for (const { groups = {} } of [...message.matchAll(stretched), ...message.matchAll(touching)]) {
    const object = objectNamed(shape, groups.name);
    const vertex = shape.object.indexOf(object) + Number(groups.number);
    if (object >= 0 && shape.object[vertex] === object) return pointAt(frame.points, vertex);
  }
  return undefined;
}

export function evidenceSpot(evidence: Float32Array | undefined): Vector3 | undefined {
  return evidence?.length
    ? new Box3().setFromArray(evidence.subarray(0, 9)).getCenter(new Vector3())
    : undefined;
}

export function TroubleMarker({ viewport, at }: { viewport: Viewport; at?: Vector3 }) {
  return at ? (
    <Marker viewport={viewport} at={at}>
      <span class="trouble" role="img" aria-label="The place of the trouble" />
    </Marker>
  ) : null;
}

export function ShowTrouble({ viewport, at }: { viewport: Viewport; at?: Vector3 }) {
  return at ? (
    <Button
      label="Go to the place"
      onClick={() => viewport.fit(new Box3(at.clone(), at.clone()).expandByScalar(0.08))}
    />
  ) : null;
}
