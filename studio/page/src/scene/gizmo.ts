import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { MathUtils, Matrix4, Object3D, Vector3 } from "three";
import { TransformControls } from "three/addons/controls/TransformControls.js";
import type { Patch } from "../view/patch";
import type { Viewport } from "../view/viewport";

export interface Handled {
  /** Says which patches the handles move. */
  has: (patch: Patch) => boolean;
  turns: boolean;
  /** Gets the whole motion, in world space, once it ends. */
  onMoved: (motion: Matrix4) => void;
}

function middleOf(patches: Patch[]): Vector3 {
  const boxes = patches
    .map(({ mesh }) => {
      mesh.geometry.computeBoundingBox();
      return mesh.geometry.boundingBox?.clone().applyMatrix4(mesh.matrix) ?? [];
    })
    .flat();
  return boxes.reduce((all, box) => all.union(box)).getCenter(new Vector3());
}

/**
 * Shows handles that move or turn some patches. The patches follow at once, and stay where they
 * were left until the engine sends their new shape. It returns whether the pointer is on a handle.
 */
export function useGizmo(viewport: Viewport, handled: Handled | undefined): () => boolean {
  const latest = useRef(handled);
  latest.current = handled;
  const { controls, pivot } = useMemo(() => {
    const controls = new TransformControls(viewport.camera, viewport.renderer.domElement);
    const pivot = new Object3D();
    let before: { undo: Matrix4; patches: [Patch, Matrix4][] } | undefined;
    const motion = () => (
      pivot.updateMatrix(),
      pivot.matrix.clone().multiply(before?.undo ?? new Matrix4())
    );
    controls.setSize(0.8);
    controls.setTranslationSnap(0.005);
    controls.setRotationSnap(MathUtils.degToRad(5));
    controls.addEventListener("change", () => viewport.invalidate());
    controls.addEventListener("mouseDown", () => {
      viewport.orbit.enabled = false;
      pivot.updateMatrix();
      const patches = viewport.drawing.patches.filter((patch) => latest.current?.has(patch));
      before = {
        undo: pivot.matrix.clone().invert(),
        patches: patches.map((patch) => [patch, patch.mesh.matrix.clone()]),
      };
    });
    controls.addEventListener("objectChange", () => {
      for (const [{ mesh }, matrix] of before?.patches ?? [])
        motion().multiply(matrix).decompose(mesh.position, mesh.quaternion, mesh.scale);
    });
    controls.addEventListener("mouseUp", () => {
      viewport.orbit.enabled = true;
      const whole = motion();
      before = undefined;
      if (whole.elements.some((x, k) => Math.abs(x - (k % 5 === 0 ? 1 : 0)) > 1e-9))
        latest.current?.onMoved(whole);
    });
    viewport.scene.add(pivot, controls.getHelper());
    return { controls, pivot };
  }, [viewport]);
  useEffect(() => () => controls.dispose(), [controls]);
  // This runs after the view's own effect, which has brought the patches up to date.
  useLayoutEffect(() => {
    if (controls.dragging) return;
    const patches = viewport.drawing.patches.filter((patch) => handled?.has(patch));
    if (patches.length === 0) return void controls.detach();
    // The handles snap to a grid, so starting on it keeps each move a round number.
    pivot.position.copy(middleOf(patches)).multiplyScalar(200).round().divideScalar(200);
    pivot.quaternion.identity();
    controls.setMode(handled?.turns ? "rotate" : "translate");
    controls.attach(pivot);
  });
  return () => controls.object !== undefined && controls.axis !== null;
}
