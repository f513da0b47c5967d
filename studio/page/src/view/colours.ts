import { DataTexture, LinearFilter, SRGBColorSpace } from "three";

/** How a field's values become colours. */
export interface Colouring {
  label: string;
  unit: string;
  onCells: boolean;
  low: number;
  high: number;
  /** Whether the last colour stands for larger values too. */
  isCutOff?: boolean;
  /** Turns a value into the number that the legend shows. */
  shown: (value: number) => number;
}

/** It gets lighter all the way, so that it also reads in grey and with any colour vision. */
export const ramp = ["#34306e", "#2f5c98", "#248a9b", "#3fb284", "#a3d15b", "#f7e463"];

export function rampTexture(): DataTexture {
  const bytes = ramp.flatMap((hex) =>
    [1, 3, 5].map((k) => parseInt(hex.slice(k, k + 2), 16)).concat(255),
  );
  // The second row is for places that have no value.
  const grey = ramp.flatMap(() => [205, 205, 205, 255]);
  const texture = new DataTexture(new Uint8Array([...bytes, ...grey]), ramp.length, 2);
  texture.magFilter = LinearFilter;
  texture.colorSpace = SRGBColorSpace;
  texture.needsUpdate = true;
  return texture;
}

/** Returns where in that texture a value lies. */
export function rampPlace(value: number | undefined, { low, high }: Colouring): [number, number] {
  if (value === undefined || !Number.isFinite(value)) return [0.5, 0.75];
  const share = high > low ? (value - low) / (high - low) : 0;
  return [(0.5 + share * (ramp.length - 1)) / ramp.length, 0.25];
}

/** Returns the least and the largest of the finite values, joined with an earlier range. */
export function rangeOf(
  values: Float32Array | undefined,
  earlier = [Infinity, -Infinity],
): [number, number] {
  let [low, high] = earlier;
  for (const value of values ?? []) {
    if (!Number.isFinite(value)) continue;
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return [low, high];
}
