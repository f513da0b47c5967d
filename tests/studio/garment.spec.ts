import fs from "node:fs";
import { expect, root, test, type Studio } from "./studio";

/** Returns the pixel for a point on one of the figures, in metres. The mannequin is 1.72 m tall. */
async function onFigure(
  studio: Studio,
  side: string,
  x: number,
  z: number,
): Promise<[number, number]> {
  const box = (await studio.field(`${side} of the body`).boundingBox())!;
  const scale = box.height / 1.72;
  return [box.x + box.width / 2 + scale * x, box.y + box.height - scale * z];
}

async function clickOn(studio: Studio, side: string, ...points: [number, number][]) {
  for (const point of points)
    await studio.page.mouse.click(...(await onFigure(studio, side, ...point)));
}

const coarseSkirt = `[time]
duration = 0.2
[sew]
fit = 0.4
[[cloth]]
name = "skirt"
pattern = "skirt.toml" # drawn by hand
edge_length = 0.05
[[obstacle]]
rig = "mannequin"
`;

async function openSkirt(studio: Studio) {
  studio.write("scene.toml", coarseSkirt);
  studio.write("skirt.toml", fs.readFileSync(`${root}/configs/clothes/skirt.toml`));
  await studio.open(["scene.toml"]);
  await studio.button("Garment").click();
  await expect(studio.field("Front of the body")).toBeVisible();
  await expect(studio.thing(/^Seam front.left/)).toBeVisible();
}

test("with the mouse alone, an empty page becomes a skirt that weft run takes", async ({
  studio,
  page,
}) => {
  await studio.open();
  await expect(studio.button("Empty scene")).toBeVisible();
  await studio.look("home");
  await studio.button("Empty scene").click();
  await studio.button("Garment").click();
  await studio.button("Add the mannequin").click();
  await expect(studio.field("Front of the body")).toBeVisible();
  await studio.look("garment-empty");
  await studio.button("Start drawing").click();
  await clickOn(
    studio,
    "Front",
    [-0.33, 0.6],
    [0.33, 0.6],
    [0.18, 1.05],
    [-0.18, 1.05],
    [-0.33, 0.6],
  );
  await studio.button("Copy to the back").click();
  await studio.button("Seam").click();
  for (const x of [0.255, -0.255]) {
    await clickOn(studio, "Front", [x, 0.825]);
    await clickOn(studio, "Back", [x, 0.825]);
  }
  await expect(page.getByText("The sides match.")).toBeVisible();
  await studio.reaches("ready");
  await studio.look("garment-seamed");

  await studio.button("Sew").click();
  await expect(page.getByText("Closing the seams")).toBeVisible();
  await studio.reaches("ready", 200_000);
  await studio.button("Play").click();
  await expect.poll(studio.shownTime, { timeout: 200_000 }).toBeGreaterThan(0.9);
  await studio.button("Pause").click();
  await studio.look("garment-walking");
  await studio.button("Save").click();
  await page.getByRole("dialog").getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("weft run untitled.toml")).toBeVisible();
  await studio.stop();

  studio.weft("run", "untitled.toml", "-o", "run", "--set", "time.duration=1");
  studio.weft("audit", "run");
  studio.weft("export", "run", "--format", "obj", "-o", "frames");
  const last = fs
    .readdirSync(studio.at("frames"))
    .filter((name) => name.endsWith(".obj"))
    .sort()
    .at(-1);
  const points = [...studio.read(`frames/${last}`).matchAll(/^v (\S+) (\S+) (\S+)/gm)].map((row) =>
    row.slice(1).map(Number),
  );
  // It still sits above the hips, and has gone along with the walk.
  expect(Math.max(...points.map((point) => point[2]))).toBeGreaterThan(0.95);
  expect(Math.min(...points.map((point) => point[1]))).toBeLessThan(-0.4);
  expect(fs.existsSync(studio.at(".weft-studio"))).toBe(false);
});

test("panels get curves, darts and holes, with symmetry, and each edit can be undone", async ({
  studio,
  page,
}) => {
  await studio.open();
  await studio.button("New garment").click();
  await expect(studio.field("Front of the body")).toBeVisible();
  const empty = await studio.text();
  await page.keyboard.press("p");
  await studio.field("Symmetry").check();
  await clickOn(studio, "Front", [0.3, 0.5], [0.2, 1.05]);
  await studio.button("Finish").click();
  await studio.drag(await studio.middleOf(studio.thing("Corner a")), [12, 0]);
  await studio.drag(await studio.middleOf(studio.thing("Middle of edge d")), [0, 12]);
  await studio.button("Dart").click();
  await clickOn(studio, "Front", [0.1, 1.05]);
  await studio.type("Length", "12,5");
  await studio.button("Hole").click();
  await clickOn(studio, "Front", [-0.15, 0.6], [-0.05, 0.6], [-0.1, 0.7], [-0.15, 0.6]);
  await studio.reaches("ready");
  await studio.look("garment-drawn");

  const [panel] = (await studio.scene()).cloth[0].pattern.panel;
  const corners = panel.outline.map((edge: { from: number[] }) => edge.from);
  expect(corners[0][0]).toBeGreaterThan(33);
  expect(corners[3]).toEqual([-corners[0][0], corners[0][1]]);
  expect(corners.flat().every(Number.isInteger)).toBe(true);
  expect(panel.outline[3].controls[0][1]).toBeLessThan(45);
  expect(panel.dart).toMatchObject([{ edge: "b", length: 12.5 }]);
  expect(panel.holes[0]).toHaveLength(3);
  const full = await studio.text();
  for (let k = 0; k < 6; ++k) await page.keyboard.press("Control+z");
  expect(await studio.text()).toBe(empty);
  for (let k = 0; k < 6; ++k) await page.keyboard.press("Control+Shift+z");
  expect(await studio.text()).toBe(full);
});

test("a seam shows its mismatch, can be reversed, and follows a corner that is added", async ({
  studio,
  page,
}) => {
  await openSkirt(studio);
  await clickOn(studio, "Back", [0, 0.75]);
  await studio.button("Unlink").click();
  await studio.drag(await studio.middleOf(studio.thing("Corner left")), [0, 20]);
  await expect(page.getByText(/cm off/)).toBeVisible();
  await clickOn(studio, "Front", [0.3, 0.81]);
  await expect(page.getByText(/The sides differ by/)).toBeVisible();
  await studio.look("garment-mismatch");
  await studio.button("Reverse").click();
  await expect(page.getByText(/Moebius/).first()).toBeVisible();
  await studio.button("Undo").click();
  await page.mouse.dblclick(...(await onFigure(studio, "Front", -0.3, 0.81)));
  await studio.reaches("ready");
  await studio.button("Save").click();
  await expect(page.getByText("Saved.")).toBeVisible();
  expect(studio.read("scene.toml")).toBe(coarseSkirt);
  expect(studio.read("skirt.toml")).toContain("# A flared skirt");
  expect(studio.read("skirt.toml")).toContain(
    'join = [["front.right", "front.right-2"], "back.right"]',
  );
  studio.weft("check", "scene.toml");
});

test("a worn garment shows strain and ease, and is cut and sewn again", async ({
  studio,
  page,
}) => {
  await openSkirt(studio);
  await studio.button("Sew").click();
  await expect(page.getByText("Closing the seams")).toBeVisible();
  await studio.button("Cancel").click();
  await studio.reaches("cancelled");
  await studio.button("Sew").click();
  await studio.reaches("ready", 200_000);
  for (const [field, title] of [
    ["Strain", "Strain (%)"],
    ["Ease", "Ease (cm)"],
  ]) {
    await studio.field("Colour by").selectOption(field);
    await expect(studio.field("Legend")).toContainText(title);
    await studio.look(`garment-${field.toLowerCase()}`);
  }
  await studio.field("Colour by").selectOption("Looks");

  await studio.button("Cut out fabric").click();
  const [x, y] = await studio.middleOf(studio.thing("The scene in 3D"));
  for (const [dx, dy] of [
    [-14, -5],
    [-4, 25],
    [-14, 55],
    [-24, 25],
  ])
    await page.mouse.click(x + dx, y + dy);
  await studio.look("garment-cutting");
  const phases = await studio.phasesAfter(() => studio.thing("First corner of the cut").click());
  expect(phases.join()).toMatch(/sewing|fitting/);
  await studio.button("Edit triangles").click();
  for (const [kind, dy] of [
    ["Split", -20],
    ["Remove", 70],
  ] as const) {
    await studio.button(kind).click();
    expect(await studio.phasesAfter(() => page.mouse.click(x + 10, y + dy))).toContain("loading");
  }
  await studio.look("garment-altered");
  await studio.button("Save").click();
  await expect(page.getByText("Saved.")).toBeVisible();
  expect(studio.read("skirt.toml")).toMatch(
    /\[\[cut\]\]\npanel = "front"[^]*split = \[[^]*remove = \[/,
  );
  studio.weft("check", "scene.toml");
});

test("a panel has its own colour, texture, grain and fabric, and the SVG is at true scale", async ({
  studio,
  page,
}) => {
  await openSkirt(studio);
  studio.write("print.png", fs.readFileSync(`${root}/docs/pictures/demo.png`));
  const svg = (await studio.download("Export SVG")).toString();
  const [, width, box] = /width="(\d+)mm".*viewBox="0 0 (\d+)/.exec(svg)!;
  expect(width).toBe(box);
  const xs = [.../ d="([^"]+)"/.exec(svg)![1].matchAll(/[ML]([\d.]+)/g)].map((found) =>
    Number(found[1]),
  );
  expect(Math.max(...xs) - Math.min(...xs)).toBeCloseTo(800, 1);

  await clickOn(studio, "Back", [0, 0.75]);
  await studio.button("Colour #c8553d").click();
  await studio.type("Grain", "45");
  await studio.field("Preset").selectOption("Denim");
  await clickOn(studio, "Front", [0, 0.75]);
  await studio.button("Choose…").click();
  const picture = page.waitForResponse(/api\/picture/);
  await studio.button("print.png").click();
  expect((await picture).ok()).toBe(true);
  await studio.reaches("ready");
  await studio.look("garment-looks");
  await studio.button("Save").click();
  await expect(page.getByText("Saved.")).toBeVisible();
  expect(studio.read("skirt.toml")).toMatch(
    /texture = "print.png"[^]*name = "back"[^]*#c8553d[^]*grain = 45[^]*fabric = "denim"/,
  );
});

test("a panel is placed by dragging it on the table, and its mirror image follows", async ({
  studio,
}) => {
  await studio.open();
  await studio.button("New garment").click();
  await expect(studio.field("Front of the body")).toBeVisible();
  await studio.button("Start drawing").click();
  await clickOn(studio, "Front", [0.1, 0.5], [0.4, 0.5], [0.4, 0.9], [0.1, 0.9], [0.1, 0.5]);
  await studio.button("Mirror").click();
  await clickOn(studio, "Front", [0.25, 0.8]);
  const [from, to] = [
    await onFigure(studio, "Front", 0.25, 0.8),
    await onFigure(studio, "Front", 0.35, 1),
  ];
  const image = await studio.middleOf(studio.thing("Panel front-mirror").locator(".fabric"));
  await studio.drag(from, [to[0] - from[0], to[1] - from[1]]);
  const [front, mirror] = (await studio.scene()).cloth[0].pattern.panel;
  expect([front.translate[0], front.translate[2]]).toEqual([10, 20]);
  expect(mirror).toEqual({ name: "front-mirror", mirror: "front" });
  expect(
    (await studio.middleOf(studio.thing("Panel front-mirror").locator(".fabric")))[0],
  ).toBeCloseTo(image[0] - to[0] + from[0], 0);
});

test("GarmentCode and DXF files open as patterns", async ({ studio, page }) => {
  studio.write("code.json", fs.readFileSync(`${root}/tests/fuzz/samples/garmentcode.txt`));
  studio.write("pieces.DXF", fs.readFileSync(`${root}/tests/studio/pieces.dxf`));
  await studio.open(["code.json"]);
  await expect(studio.thing(/^Panel /).first()).toBeVisible();
  await studio.button("Import").click();
  await studio.button("pieces.DXF").click();
  await expect(page.getByRole("dialog")).toContainText("60.0 cm × 50.0 cm");
  await page.getByRole("dialog").getByRole("button", { name: "Import" }).click();
  await expect(studio.thing("Panel Skirt front")).toBeVisible();
  await studio.reaches("ready");
  await studio.look("garment-imported");
});
