/** Writes a number with a few significant digits. */
export function brief(value: number, digits = 4): string {
  if (!Number.isFinite(value)) return "–";
  const short = Number(value.toPrecision(digits));
  const isExtreme = short !== 0 && (Math.abs(short) < 1e-4 || Math.abs(short) >= 1e6);
  return isExtreme ? short.toExponential().replace("e+", "e") : String(short);
}

export function centimetres(metres: number): string {
  return `${(100 * metres).toFixed(1)} cm`;
}

/**
 * Reads a number as people type it, with a decimal point or a decimal comma. It throws if the text
 * is none, or if its comma could also be there to group thousands.
 */
export function typedNumber(text: string): number {
  const plain = text.replace(/[\s_]/g, "").replace("−", "-");
  if (/^[+-]?[1-9]\d{0,2}(,\d{3})+$/.test(plain))
    throw new Error(`"${text}" can be read in two ways. Use a point for decimals, and no commas.`);
  const number = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(plain)
    ? Number(plain.replace(",", "."))
    : NaN;
  if (!Number.isFinite(number))
    throw new Error(`"${text}" is not a number. Type one such as 0.25, without its unit.`);
  return number;
}

export function prettyUnit(unit: string): string {
  return unit.replace("^2", "²").replace("^3", "³");
}

/** Makes a label of a key, such as "Strain limit" of "strain_limit". */
export function labelOf(key: string): string {
  return key.charAt(0).toUpperCase() + key.slice(1).replaceAll("_", " ");
}
