import { Camera, Footprints, Grid3x3, Scan } from "lucide-preact";
import type { Signal } from "@preact/signals";
import { IconButton } from "../ui/controls";
import { useShortcuts } from "../ui/input";
import { savePicture } from "./picture";
import { subjectOf } from "./View";
import type { Viewport } from "./viewport";

/** What every 3D view offers. `name` is that of a picture that is saved. */
export function ViewButtons(props: {
  viewports: Viewport[];
  name: string;
  showsEdges: Signal<boolean>;
  follows: Signal<boolean>;
}) {
  const { viewports, showsEdges, follows } = props;
  const fit = () => viewports[0].fit(subjectOf(viewports[0].drawing.content));
  const toggleEdges = () => (showsEdges.value = !showsEdges.value);
  useShortcuts({ f: fit, w: toggleEdges });
  return (
    <div class="tools view-buttons">
      <IconButton icon={Scan} label="Fit the view" keys="F" onClick={fit} />
      <IconButton
        icon={Grid3x3}
        label="Show the triangles"
        keys="W"
        isOn={showsEdges.value}
        onClick={toggleEdges}
      />
      <IconButton
        icon={Footprints}
        label="Follow the cloth"
        isOn={follows.value}
        onClick={() => (follows.value = !follows.value)}
      />
      <IconButton
        icon={Camera}
        label="Save a picture"
        onClick={() => savePicture(props.name, viewports)}
      />
    </div>
  );
}
