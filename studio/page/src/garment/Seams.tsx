import type { FlatSeam, Point } from "../server/protocol";
import { centimetres } from "../ui/numbers";
import { along, plus } from "./plane";
import type { TableView } from "./table-view";
import type { Tailor } from "./tailor";

const colours = ["#d9480f", "#2b8a3e", "#9c36b5", "#0b7285", "#c2255c", "#a67c00"];

export function seamColour(seam: FlatSeam): string {
  return seam.table < 0 ? "#6b7280" : colours[seam.table % colours.length];
}

/** Returns by how much the sides differ in length, unless that is too little to show in the cloth. */
export function mismatchOf({ sides: [a, b] }: FlatSeam): number | undefined {
  const difference = Math.abs(a.length - b.length);
  return difference > Math.max(0.002, 0.01 * a.length) ? difference : undefined;
}

/** Each side of a seam has its colour and its number, and arrows that run the way that it is sewn. */
export function Seams({ tailor, view }: { tailor: Tailor; view: TableView }) {
  const part = tailor.part.value;
  const offsets = tailor.offsets.value;
  const at = (side: FlatSeam["sides"][number], share: number) => {
    const { point, angle } = along(side.pieces, share);
    return { point: plus(point, offsets[side.panel]), degrees: (-180 * angle) / Math.PI };
  };
  const placed = (point: Point) => `translate(${view.toScreen(point).join(" ")})`;
  return (
    <>
      {tailor.flat.value?.seams.map((seam, k) => {
        const isChosen = part?.kind === "seam" && part.table === seam.table;
        const mismatch = mismatchOf(seam);
        return (
          <g
            key={k}
            class={`seam ${isChosen ? "chosen" : ""}`}
            style={{ color: seamColour(seam) }}
            role="img"
            aria-label={`Seam ${seam.name}`}
          >
            {isChosen && (
              <path
                class="threads"
                d={view.path(
                  [0, 0.25, 0.5, 0.75, 1].map((share) =>
                    seam.sides.map((side) => at(side, share).point),
                  ),
                )}
              />
            )}
            {seam.sides.map((side, j) => (
              <g key={j}>
                <path
                  class={seam.table < 0 ? "line" : "side"}
                  d={view.path(side.pieces, offsets[side.panel])}
                />
                {seam.table >= 0 && side.length > view.metres(30) && (
                  <>
                    <path
                      class="arrow"
                      d="M-4 -5L5 0L-4 5Z"
                      transform={`${placed(at(side, 0.75).point)} rotate(${at(side, 0.75).degrees})`}
                    />
                    <g class="tag" transform={placed(at(side, 0.27).point)}>
                      <circle r={7} />
                      <text>{seam.table + 1}</text>
                      {mismatch && j === 0 && (
                        <text class="mismatch" y={-15}>
                          {centimetres(mismatch)} off
                        </text>
                      )}
                    </g>
                  </>
                )}
              </g>
            ))}
          </g>
        );
      })}
    </>
  );
}
