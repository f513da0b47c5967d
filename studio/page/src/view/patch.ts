import * as THREE from "three";
import { pictureAddress } from "../server/api";
import type { Frame, Look, Shape } from "../server/protocol";
import { rampPlace, rampTexture, type Colouring } from "./colours";

const rampMap = rampTexture();
const pictures = new Map<string, Promise<THREE.Texture>>();

export function colourOf(look: Look): THREE.Color {
  return new THREE.Color().setRGB(...look.color, THREE.SRGBColorSpace);
}

function pictureAt(path: string): Promise<THREE.Texture> {
  const picture =
    pictures.get(path) ??
    new THREE.TextureLoader().loadAsync(pictureAddress(path)).then((texture) => {
      texture.wrapS = texture.wrapT = THREE.RepeatWrapping;
      texture.colorSpace = THREE.SRGBColorSpace;
      texture.anisotropy = 4;
      return texture;
    });
  pictures.set(path, picture);
  return picture;
}

/** The triangles of one object that have one look, as something to draw. */
export class Patch {
  readonly mesh = new THREE.Mesh(new THREE.BufferGeometry(), new THREE.MeshPhongMaterial());
  readonly object: number;
  readonly look: Look;
  private readonly wires = new THREE.Mesh(
    this.mesh.geometry,
    new THREE.MeshBasicMaterial({
      color: 0x1f2430,
      wireframe: true,
      transparent: true,
      opacity: 0.25,
    }),
  );
  /** The shape's vertex for each of the geometry's. */
  vertices = new Int32Array();
  /** Whether each corner has a vertex of its own, as textures and fields on triangles need. */
  private isApart?: boolean;
  private picture: THREE.Texture | null = null;

  constructor(
    private readonly shape: Shape,
    readonly triangles: number[],
    onPicture: () => void,
  ) {
    this.object = shape.object[shape.triangles[3 * triangles[0]]];
    this.look = shape.looks[shape.look[triangles[0]]];
    this.mesh.material.setValues({
      side: THREE.DoubleSide,
      forceSinglePass: true,
      flatShading: !this.isCloth && triangles.length < 500,
      polygonOffset: true,
      shininess: 4 + 80 * (1 - this.look.roughness),
      specular: new THREE.Color().setScalar(0.15 * (1 - this.look.roughness)),
    });
    this.mesh.frustumCulled = this.wires.frustumCulled = false;
    this.mesh.add(this.wires);
    if (!this.look.texture || 6 * triangles[0] >= shape.uv.length) return;
    // Without its picture, a patch keeps its colour.
    pictureAt(this.look.texture).then(
      (picture) => {
        this.picture = picture;
        onPicture();
      },
      () => pictures.delete(this.look.texture),
    );
  }

  get isCloth(): boolean {
    return this.shape.objects[this.object].kind === "cloth";
  }

  dispose(): void {
    this.mesh.geometry.dispose();
    this.mesh.material.dispose();
    this.wires.material.dispose();
  }

  style(isGhost: boolean, isChosen: boolean, showsEdges: boolean, cut: THREE.Plane[]): void {
    const { material } = this.mesh;
    material.opacity = isGhost ? 0.3 * this.look.opacity : this.look.opacity;
    material.depthWrite = material.opacity === 1;
    material.needsUpdate = material.transparent !== material.opacity < 1;
    material.transparent = material.opacity < 1;
    material.emissive.set(isChosen ? 0x1c2233 : 0);
    material.clippingPlanes = this.wires.material.clippingPlanes = cut;
    this.wires.visible = showsEdges && this.isCloth;
    // Cloth lies a fraction of a millimetre above a body, which must not speckle through it.
    material.polygonOffsetFactor = this.isCloth ? Number(showsEdges) : 2;
  }

  show(frame: Frame, normals: Float32Array, given?: Colouring): void {
    const first = given?.onCells ? this.triangles[0] : this.shape.triangles[3 * this.triangles[0]];
    const colouring = Number.isNaN(frame.field?.[first] ?? NaN) ? undefined : given;
    const { material } = this.mesh;
    const map = colouring ? rampMap : this.picture;
    material.needsUpdate = material.map !== map;
    material.map = map;
    material.color = colouring ? new THREE.Color(0xffffff) : colourOf(this.look);
    this.layOut(colouring ? colouring.onCells : map !== null);
    this.gather("position", frame.points);
    this.gather("normal", normals);
    if (map) this.fillCoordinates(frame, colouring);
    this.mesh.geometry.boundingSphere = this.mesh.geometry.boundingBox = null;
  }

  private layOut(isApart: boolean): void {
    if (isApart === this.isApart) return;
    this.isApart = isApart;
    const corners = new Int32Array(3 * this.triangles.length);
    for (let k = 0; k < corners.length; ++k)
      corners[k] = this.shape.triangles[3 * this.triangles[(k / 3) | 0] + (k % 3)];
    this.mesh.geometry.dispose();
    const geometry = (this.mesh.geometry = this.wires.geometry = new THREE.BufferGeometry());
    this.vertices = isApart ? corners : this.share(corners, geometry);
    for (const [name, width] of [
      ["position", 3],
      ["normal", 3],
      ["uv", 2],
    ] as const)
      geometry.setAttribute(
        name,
        new THREE.BufferAttribute(new Float32Array(width * this.vertices.length), width),
      );
  }

  /** Gives the geometry an index, and returns the vertices that it uses. */
  private share(corners: Int32Array, geometry: THREE.BufferGeometry): Int32Array<ArrayBuffer> {
    const least = corners.reduce((a, b) => Math.min(a, b));
    const places = new Int32Array(corners.reduce((a, b) => Math.max(a, b)) + 1 - least).fill(-1);
    const used: number[] = [];
    const index = new Uint32Array(corners.length);
    corners.forEach((vertex, k) => {
      if (places[vertex - least] < 0) places[vertex - least] = used.push(vertex) - 1;
      index[k] = places[vertex - least];
    });
    geometry.setIndex(new THREE.BufferAttribute(index, 1));
    return Int32Array.from(used);
  }

  private gather(name: string, vectors: Float32Array): void {
    const attribute = this.mesh.geometry.getAttribute(name);
    const { array } = attribute;
    for (let k = 0; k < this.vertices.length; ++k)
      for (let axis = 0; axis < 3; ++axis)
        array[3 * k + axis] = vectors[3 * this.vertices[k] + axis];
    attribute.needsUpdate = true;
  }

  private fillCoordinates({ field }: Frame, colouring?: Colouring): void {
    const attribute = this.mesh.geometry.getAttribute("uv");
    const { size, angle, offset } = this.look;
    const [cos, sin] = [Math.cos(angle) / size, Math.sin(angle) / size];
    this.vertices.forEach((vertex, k) => {
      const triangle = this.triangles[(k / 3) | 0];
      if (colouring)
        return attribute.setXY(
          k,
          ...rampPlace(field?.[colouring.onCells ? triangle : vertex], colouring),
        );
      const at = 6 * triangle + 2 * (k % 3);
      const [u, v] = [this.shape.uv[at], this.shape.uv[at + 1]];
      attribute.setXY(k, cos * u + sin * v - offset[0], cos * v - sin * u - offset[1]);
    });
    attribute.needsUpdate = true;
  }
}
