import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Box3, Vector3 } from "three";
import { followPointer, type Drag } from "../ui/input";
import { Notice } from "../ui/notices";
import type { Content } from "./drawing";
import { boxOf } from "./geometry";
import { Viewport } from "./viewport";

/** Gives a viewport that lasts as long as the component, or nothing if the browser has no WebGL. */
export function useViewport(): Viewport | undefined {
  const viewport = useMemo(() => {
    try {
      return new Viewport();
    } catch {
      return undefined;
    }
  }, []);
  useEffect(() => () => viewport?.dispose(), []);
  return viewport;
}

export function NoWebGl() {
  return (
    <div class="view">
      <Notice
        isError
        title="This browser cannot draw in 3D"
        text="The studio needs WebGL 2. Turn on hardware acceleration in the browser's settings, or use another browser."
      />
    </div>
  );
}

/** Returns the box round what is worth looking at. A floor is not, and in a run it is not marked. */
export function subjectOf({ shape, frame, isHidden, evidence }: Content): Box3 {
  if (!shape || !frame) return new Box3().setFromArray(evidence ?? []);
  const counts = shape.objects.map(() => 0);
  for (const object of shape.object) ++counts[object];
  const isFloor = (k: number) =>
    shape.objects[k].isPlane ?? (shape.objects[k].kind === "obstacle" && counts[k] <= 4);
  return boxOf(shape, frame.points, (k) => !isFloor(k) && !isHidden?.(k));
}

interface Props {
  viewport: Viewport;
  content: Content;
  label: string;
  /** The camera goes along with the objects that meet this test. */
  follows?: (object: number) => boolean;
  /** Whether those are where they began, so that any change of place is an edit and no motion. */
  isAtStart?: boolean;
  /** Another view sets the camera. */
  keepsCamera?: boolean;
  /** The view is fitted to its content at first, and whenever this takes a new value. */
  fitKey?: unknown;
  /** A drag that it returns takes the place of orbiting. */
  onPress?: (event: PointerEvent) => Drag | undefined;
  onClick?: (event: PointerEvent) => void;
  cursor?: string;
  children?: ComponentChildren;
}

function useFollowing({ viewport, content: { shape, frame }, follows, isAtStart }: Props): void {
  const origin = useRef<Vector3 | undefined>(undefined);
  const gone = useRef(new Vector3());
  useLayoutEffect(() => {
    const box = follows && shape && frame && boxOf(shape, frame.points, follows);
    if (!box || box.isEmpty()) return void (origin.current = undefined);
    const centre = box.getCenter(new Vector3()).setZ(0);
    origin.current = isAtStart ? centre : (origin.current ?? centre.clone().sub(gone.current));
    const way = centre.clone().sub(origin.current);
    viewport.lookAt(way.clone().sub(gone.current).add(viewport.orbit.target));
    gone.current = way;
  }, [frame, !follows]);
}

export function View(props: Props) {
  const { viewport, content } = props;
  const holder = useRef<HTMLDivElement>(null);
  const fitted = useRef<{ key: unknown } | undefined>(undefined);
  useLayoutEffect(() => {
    const element = holder.current;
    if (!element) return;
    element.append(viewport.renderer.domElement);
    const resize = () => viewport.resize(element.clientWidth, element.clientHeight);
    const observer = new ResizeObserver(resize);
    observer.observe(element);
    resize();
    return () => observer.disconnect();
  }, [viewport]);
  useFollowing(props);
  useLayoutEffect(() => {
    viewport.drawing.show(content);
    if (
      props.keepsCamera ||
      (fitted.current && (props.fitKey ?? fitted.current.key) === fitted.current.key)
    )
      return;
    const subject = subjectOf(content);
    if (subject.isEmpty()) return;
    viewport.fit(subject);
    fitted.current = { key: props.fitKey };
  });
  const press = (event: PointerEvent) => {
    (document.activeElement as HTMLElement | null)?.blur();
    if (event.button !== 0) return;
    const drag = props.onPress?.(event);
    if (drag) event.stopPropagation();
    followPointer(
      event,
      drag ?? { move: () => {}, end: (hasMoved) => hasMoved || props.onClick?.(event) },
    );
  };
  return (
    <div class="view">
      <div
        ref={holder}
        class="canvas"
        role="img"
        aria-label={props.label}
        style={{ cursor: props.cursor ?? "" }}
        onPointerDownCapture={press}
      />
      {props.children}
    </div>
  );
}

/** Lays its children over a point of the scene. */
export function Marker(props: { viewport: Viewport; at: Vector3; children: ComponentChildren }) {
  void props.viewport.moves.value;
  const place = props.viewport.project(props.at);
  return place ? (
    <div class="marker" style={{ left: `${place.left}px`, top: `${place.top}px` }}>
      {props.children}
    </div>
  ) : null;
}
