/**
 * Measures the studio, and prints the figures of docs/speed.md. Run it on an idle machine:
 *
 *     npx playwright test --config tests/studio --project benchmark
 */
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { expect, test, type Studio } from "./studio";

/** Returns the resident megabytes of some processes. */
function megabytes(ids: number[]): number {
  const sizes = ids.map((id) =>
    Number(/VmRSS:\s+(\d+)/.exec(fs.readFileSync(`/proc/${id}/status`, "utf8"))![1]),
  );
  return Math.round(sizes.reduce((a, b) => a + b) / 1024);
}

async function memory(studio: Studio): Promise<string> {
  const server = studio.server!.pid!;
  const workers = execFileSync("pgrep", ["-P", `${server}`])
    .toString()
    .trim()
    .split("\n")
    .map(Number);
  const session = await studio.page.context().newCDPSession(studio.page);
  await session.send("HeapProfiler.collectGarbage");
  const heap = await session.send("Runtime.getHeapUsage");
  return `server ${megabytes([server, ...workers])} MB, page ${Math.round((heap.usedSize + heap.backingStorageSize) / 2 ** 20)} MB`;
}

test("a cloth of 1,024 vertices follows a drag", async ({ studio, page }) => {
  studio.write(
    "scene.toml",
    `time = { duration = 1000, step = 0.01 }
    [[cloth]]
    grid = { size = [1, 1], vertices = [32, 32] }
    rotate = { axis = [1, 0, 0], degrees = 90 }
    pin = [{ vertices = [992] }, { vertices = [1023] }]`,
  );
  await studio.open(["scene.toml"]);
  await studio.reaches("ready");
  await studio.button("Pull the cloth").click();
  const [x, y] = await studio.middleOf(studio.thing("The scene in 3D"));
  let frames = 0;
  page.on("response", (response) => (frames += Number(response.url().includes("/news"))));
  await page.mouse.move(x, y + 120);
  await page.mouse.down();
  const start = performance.now();
  const seconds = () => (performance.now() - start) / 1000;
  while (seconds() < 10)
    await page.mouse.move(x + 150 * Math.sin(2 * seconds()), y + 120 * Math.cos(2 * seconds()));
  const steps = (await studio.shownTime()) / 0.01;
  console.log(
    `${(steps / seconds()).toFixed(0)} steps and ${(frames / seconds()).toFixed(0)} pictures a second`,
  );
  await studio.look("benchmark-drag");
});

test("a run of 500,000 triangles opens, and is stepped through", async ({ studio, page }) => {
  test.setTimeout(900_000);
  studio.write(
    "scene.toml",
    `time = { duration = 2.4, step = 0.04 }
    integrator = { type = "catenary", sweeps = 0, wave = [{}] }
    [[cloth]]
    grid = { size = [1, 1], vertices = [501, 501] }
    pin = [
      { vertices = [0], motion.keys = [{ time = 0, translate = [0.1, 0.1, 0] }] },
      { vertices = [500] }, { vertices = [250500] }, { vertices = [251000] },
    ]`,
  );
  studio.weft("run", "scene.toml", "-o", "run");
  await studio.serve(["run"]);
  const start = performance.now();
  await page.goto(studio.address);
  await page.locator('canvas[data-time="2.4"]').waitFor();
  // Reading a pixel waits until the picture has really been drawn.
  await page.evaluate(() => {
    const gl = document
      .querySelector<HTMLCanvasElement>("canvas[data-time]")!
      .getContext("webgl2")!;
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  });
  console.log(`first frame after ${((performance.now() - start) / 1000).toFixed(1)} s`);
  await studio.look("benchmark-run");
  for (let back = 1; back <= 60; ++back) {
    await page.keyboard.press("ArrowLeft");
    await expect.poll(studio.shownTime, { intervals: [50] }).toBeCloseTo(2.4 - 0.04 * back);
    if ([5, 30, 60].includes(back)) console.log(`after ${back} frames: ${await memory(studio)}`);
  }
  fs.rmSync(studio.at("run"), { recursive: true });
});
