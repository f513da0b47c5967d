import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { followPointer } from "./input";
import { brief } from "./numbers";

function ticksUpTo(end: number): number[] {
  const decade = 10 ** Math.floor(Math.log10(end / 8));
  const step = [1, 2, 5, 10].map((k) => k * decade).find((each) => end / each <= 10) ?? end;
  return Array.from({ length: Math.floor(end / step + 1e-9) + 1 }, (_, k) => k * step);
}

interface Props {
  time: number;
  end: number;
  /** Without it, the line only shows the time. */
  onSeek?: (time: number) => void;
  /** Draws marks, given the way from a pointer to a time. */
  marks?: (timeAt: (event: PointerEvent) => number) => ComponentChildren;
}

export function TimeLine({ time, end, onSeek, marks }: Props) {
  const track = useRef<HTMLDivElement>(null);
  const timeAt = (event: PointerEvent) => {
    const box = track.current?.getBoundingClientRect();
    return box ? end * Math.min(1, Math.max(0, (event.clientX - box.left) / box.width)) : 0;
  };
  const share = (at: number) => `${end > 0 ? Math.min(100, (100 * at) / end) : 0}%`;
  const seek = (event: PointerEvent) => onSeek?.(timeAt(event));
  return (
    <div class="time-line">
      <div
        ref={track}
        class={`track ${onSeek ? "seeks" : ""}`}
        role={onSeek ? "slider" : "progressbar"}
        aria-label="Time"
        aria-valuenow={time}
        aria-valuemin={0}
        aria-valuemax={end}
        onPointerDown={(event) => {
          seek(event);
          followPointer(event, { move: seek });
        }}
      >
        <div class="elapsed" style={{ width: share(time) }} />
        {end > 0 &&
          ticksUpTo(end).map((tick) => (
            <span key={tick} class="tick" style={{ left: share(tick) }}>
              {brief(tick)}
            </span>
          ))}
        <div class="cursor" style={{ left: share(time) }} />
        {marks?.(timeAt)}
      </div>
      <output aria-label="Present time">{time.toFixed(2)} s</output>
    </div>
  );
}
