import { brief } from "../ui/numbers";
import { ramp, type Colouring } from "./colours";

/** Returns the legend's title, and its numbers from the lowest. */
export function legendTexts({
  label,
  unit,
  low,
  high,
  isCutOff,
  shown,
}: Colouring): [string, string[]] {
  const ends = [low, (low + high) / 2, high].map(shown);
  const digits = Math.ceil(Math.log10(Math.abs(ends[2]) / (ends[2] - ends[0]))) + 3;
  return [
    unit ? `${label} (${unit})` : label,
    ends.map(
      (end, k) =>
        (isCutOff && k === 2 ? "≥ " : "") + brief(end, digits >= 3 && digits < 8 ? digits : 3),
    ),
  ];
}

export function Legend({ colouring }: { colouring?: Colouring }) {
  if (!colouring) return null;
  const [title, numbers] = legendTexts(colouring);
  return (
    <figure class="legend" aria-label="Legend">
      <figcaption>{title}</figcaption>
      <div class="ramp" style={{ background: `linear-gradient(to right, ${ramp.join()})` }} />
      <div class="numbers">
        {numbers.map((number, k) => (
          <span key={k}>{number}</span>
        ))}
      </div>
    </figure>
  );
}
