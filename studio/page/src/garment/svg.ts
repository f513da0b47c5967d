import type { FlatPanel, Point } from "../server/protocol";
import { boundsOf, minus, plus, turned } from "./plane";

/** In metres: the space round each panel, and the width of a row of them unless one is wider. */
const [margin, rollWidth] = [0.02, 1.5];

/** Draws the panels as they are cut, without seam allowances. One unit is a millimetre. */
export function patternSvg(panels: FlatPanel[]): string {
  const make = (
    parent: Element | undefined,
    tag: string,
    attributes: Record<string, string | number>,
    text = "",
  ) => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes))
      element.setAttribute(name, String(value));
    // XML cannot hold these characters in any form.
    element.textContent = text.replace(/\p{Cc}/gu, " ");
    parent?.append(element, "\n");
    return element;
  };
  const svg = make(undefined, "svg", {
    fill: "none",
    stroke: "black",
    "stroke-width": 0.4,
    "font-family": "sans-serif",
  });
  const label = (parent: Element, [x, y]: Point, text: string) =>
    make(
      parent,
      "text",
      { x, y, "font-size": 12, "text-anchor": "middle", fill: "black", stroke: "none" },
      text,
    );
  make(svg, "rect", { x: 1000 * margin, y: 1000 * margin, width: 100, height: 100 });
  label(svg, [1000 * margin + 50, 1000 * margin + 54], "10 cm");

  let [left, top, bottom, right] = [0.1 + 2 * margin, margin, 0.1 + 2 * margin, 0];
  for (const { name, grain, rows } of panels) {
    const lines = rows.map(({ isLine, edges }) => ({
      isLine,
      points: edges.flatMap((edge) => edge.points),
    }));
    const { low, high, middle } = boundsOf(lines[0].points);
    const [width, height] = minus(high, low);
    if (left + width > rollWidth) [left, top] = [margin, bottom];
    const onPaper = ([x, y]: Point) =>
      [left + x - low[0], top + high[1] - y].map((each) =>
        Number((1000 * each).toFixed(2)),
      ) as Point;
    const path = (points: Point[]) =>
      `M${points.map((point) => onPaper(point).join(" ")).join("L")}`;
    const group = make(svg, "g", { class: "panel" });
    for (const { isLine, points } of lines)
      make(
        group,
        "path",
        isLine ? { d: path(points), "stroke-dasharray": 4 } : { d: `${path(points)}Z` },
      );
    const warp = turned([Math.min(width, height) / 5, 0], grain);
    make(group, "path", {
      d: path([
        minus(middle, warp),
        plus(middle, warp),
        plus(plus(middle, warp), turned([0.008, 0], grain + 2.7)),
      ]),
    });
    label(group, minus(onPaper(middle), [0, 8]), name);
    left += width + margin;
    [right, bottom] = [Math.max(right, left), Math.max(bottom, top + height + margin)];
  }
  const [width, height] = [right, bottom].map((side) => Math.ceil(1000 * side));
  for (const [name, value] of [
    ["width", `${width}mm`],
    ["height", `${height}mm`],
    ["viewBox", `0 0 ${width} ${height}`],
  ])
    svg.setAttribute(name, value);
  return new XMLSerializer().serializeToString(svg);
}
