import { download } from "../ui/input";
import { ramp, type Colouring } from "./colours";
import { legendTexts } from "./Legend";
import type { Viewport } from "./viewport";

function drawLegend(pen: CanvasRenderingContext2D, colouring: Colouring): void {
  const [title, numbers] = legendTexts(colouring);
  const gradient = pen.createLinearGradient(0, 0, 200, 0);
  ramp.forEach((colour, k) => gradient.addColorStop(k / (ramp.length - 1), colour));
  pen.fillStyle = "#ffffffd8";
  pen.fillRect(-10, -24, 220, 60);
  pen.fillStyle = gradient;
  pen.fillRect(0, 0, 200, 10);
  pen.fillStyle = "#22262e";
  pen.font = "12px system-ui, sans-serif";
  pen.fillText(title, 0, -7);
  (["left", "center", "right"] as const).forEach((side, k) => {
    pen.textAlign = side;
    pen.fillText(numbers[k], 100 * k, 26);
  });
}

/** Saves some views side by side, with their legend, as a PNG file. */
export function savePicture(name: string, viewports: Viewport[]): void {
  const views = viewports.map((viewport) => viewport.draw());
  const canvas = document.createElement("canvas");
  canvas.width = views.reduce((sum, view) => sum + view.width, 0);
  canvas.height = views[0].height;
  const pen = canvas.getContext("2d");
  if (!pen) return;
  views.reduce((left, view) => (pen.drawImage(view, left, 0), left + view.width), 0);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.translate(22, canvas.height / devicePixelRatio - 48);
  const { colouring } = viewports[0].drawing.content;
  if (colouring) drawLegend(pen, colouring);
  canvas.toBlob((picture) => picture && download(`${name}.png`, picture));
}
