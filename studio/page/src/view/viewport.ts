import { signal } from "@preact/signals";
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { Drawing } from "./drawing";
import { pointAt } from "./geometry";
import type { Patch } from "./patch";

export interface Hit {
  patch: Patch;
  triangle: number;
  /** The corner that is nearest. */
  vertex: number;
  point: THREE.Vector3;
  /** Of the triangle's three corners, at the point. */
  weights: THREE.Vector3;
}

export const backdrop = "#eceef1";

/** A canvas with a camera that orbits. It draws only when something has changed. */
export class Viewport {
  readonly renderer = new THREE.WebGLRenderer({ antialias: true });
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera(32, 1, 0.01, 100);
  readonly orbit: OrbitControls;
  readonly drawing = new Drawing(() => this.invalidate());
  /** Counts the changes of the camera and of the canvas's size. */
  readonly moves = signal(0);
  private readonly grid = new THREE.GridHelper(10, 20, 0xc9cdd4, 0xdcdfe4).rotateX(Math.PI / 2);
  private pending = 0;

  constructor() {
    this.renderer.localClippingEnabled = true;
    this.renderer.setPixelRatio(devicePixelRatio);
    this.scene.background = new THREE.Color(backdrop);
    const key = new THREE.DirectionalLight(0xffffff, 2);
    key.position.set(-0.6, 0.8, 0.9);
    key.target.position.set(0, 0, 0);
    const sky = new THREE.HemisphereLight(0xffffff, 0x8d8a86, 1.35);
    sky.position.set(0, 0, 1);
    this.camera.add(key, key.target);
    this.camera.up.set(0, 0, 1);
    this.camera.position.set(1.4, -2.7, 1.15);
    this.scene.add(this.camera, sky, this.grid, this.drawing.group);
    this.orbit = new OrbitControls(this.camera, this.renderer.domElement);
    this.orbit.zoomToCursor = true;
    this.orbit.addEventListener("change", () => this.noteMove());
    this.orbit.update();
  }

  dispose(): void {
    cancelAnimationFrame(this.pending);
    this.pending = -1;
    this.orbit.dispose();
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }

  resize(width: number, height: number): void {
    if (width === 0 || height === 0) return;
    this.renderer.setSize(width, height, false);
    this.camera.aspect = width / height;
    this.noteMove();
    this.draw();
  }

  invalidate(): void {
    this.pending ||= requestAnimationFrame(() => {
      this.pending = 0;
      this.draw();
    });
  }

  draw(): HTMLCanvasElement {
    const { shape, frame } = this.drawing.content;
    this.grid.visible = !shape?.objects.some((object) => object.isPlane ?? true);
    this.renderer.render(this.scene, this.camera);
    this.renderer.domElement.dataset.time = String(frame?.time ?? "");
    return this.renderer.domElement;
  }

  /** Moves the camera along its line of sight, and across it, until a box fills the view. */
  fit(box: THREE.Box3): void {
    if (box.isEmpty()) return;
    const { center, radius } = box.getBoundingSphere(new THREE.Sphere());
    const slope = Math.tan(THREE.MathUtils.degToRad(this.camera.fov / 2));
    const size = box.getSize(new THREE.Vector3());
    const reach = Math.max(radius, Math.hypot(size.x, size.y) / 2 / this.camera.aspect, 1e-3);
    this.lookAt(
      center,
      this.camera.position
        .clone()
        .sub(this.orbit.target)
        .setLength((1.1 * reach) / slope),
    );
  }

  lookAt(
    target: THREE.Vector3,
    offset = this.camera.position.clone().sub(this.orbit.target),
  ): void {
    this.camera.position.copy(target).add(offset);
    this.orbit.target.copy(target);
    this.orbit.update();
    this.noteMove();
  }

  /** Takes another viewport's camera, if that differs. */
  copyCamera(other: Viewport): void {
    const gap =
      this.camera.position.distanceTo(other.camera.position) +
      this.orbit.target.distanceTo(other.orbit.target);
    if (gap > 1e-9)
      this.lookAt(other.orbit.target, other.camera.position.clone().sub(other.orbit.target));
  }

  /** Returns a point's place in the canvas, in CSS pixels, unless it is behind the camera. */
  project(point: THREE.Vector3): { left: number; top: number } | undefined {
    const { x, y, z } = point.clone().project(this.camera);
    const size = this.renderer.getSize(new THREE.Vector2());
    return z < 1 ? { left: ((1 + x) / 2) * size.x, top: ((1 - y) / 2) * size.y } : undefined;
  }

  pick(event: MouseEvent): Hit | undefined {
    const { shape, frame, slice } = this.drawing.content;
    const patches = this.drawing.patches.filter((patch) => patch.mesh.visible);
    const found = this.rayFrom(event)
      .intersectObjects(
        patches.map((patch) => patch.mesh),
        false,
      )
      .find(({ point }) => !slice || point.getComponent(slice.axis) >= slice.level);
    const patch = patches.find((each) => each.mesh === found?.object);
    if (!found?.barycoord || !patch || !shape || !frame) return undefined;
    const triangle = patch.triangles[found.faceIndex ?? 0];
    const away = (vertex: number) => pointAt(frame.points, vertex).distanceTo(found.point);
    const [vertex] = [...shape.triangles.subarray(3 * triangle, 3 * triangle + 3)].sort(
      (a, b) => away(a) - away(b),
    );
    return { patch, triangle, vertex, point: found.point, weights: found.barycoord };
  }

  /** Returns where the pointer is in the plane through a point that faces the camera. */
  pointerBeside(event: MouseEvent, through: THREE.Vector3): THREE.Vector3 {
    const plane = new THREE.Plane().setFromNormalAndCoplanarPoint(
      this.camera.getWorldDirection(new THREE.Vector3()),
      through,
    );
    return this.rayFrom(event).ray.intersectPlane(plane, new THREE.Vector3()) ?? through;
  }

  private rayFrom(event: MouseEvent): THREE.Raycaster {
    const box = this.renderer.domElement.getBoundingClientRect();
    const caster = new THREE.Raycaster();
    const [x, y] = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
    caster.setFromCamera(new THREE.Vector2(2 * x - 1, 1 - 2 * y), this.camera);
    return caster;
  }

  private noteMove(): void {
    // Layers lie a fraction of a millimetre apart, so the depth buffer has no range to waste.
    const distance = this.camera.position.distanceTo(this.orbit.target);
    this.camera.near = distance / 20;
    this.camera.far = distance * 50 + 10;
    this.camera.updateProjectionMatrix();
    this.camera.updateMatrixWorld();
    this.moves.value = this.moves.peek() + 1;
    this.invalidate();
  }
}
