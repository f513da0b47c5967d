import { expect, sheetScene, test } from "./studio";

const stack = `time.duration = 0.4
[[cloth]]
name = "napkin"
grid = { size = [0.4, 0.4], vertices = [13, 13] }
translate = [0, 0, 0.21]
repeat = { count = 3, translate = [0, 0, 0.006], rotate = { axis = [0, 0, 1], degrees = 30 } }
[[obstacle]]
name = "ball"
sphere = { center = [0, 0, 0.1], radius = 0.1 }
[[obstacle]]
name = "floor"
plane = {}
`;

test("a run is played, coloured, sliced, picked, compared and saved as a picture", async ({
  studio,
  page,
}) => {
  studio.write("stack.toml", stack);
  studio.weft("run", "stack.toml", "-o", "runs/cotton");
  studio.weft("run", "stack.toml", "-o", "runs/denim", "--set", "cloth.0.fabric=denim");
  await studio.open(["runs/cotton"]);
  await expect.poll(studio.shownTime).toBe(0.4);
  const view = studio.thing("View of cotton");
  const whole = await studio.colourShare(view);
  expect(whole).toBeGreaterThan(0.05);

  await page.keyboard.press("Home");
  await expect.poll(studio.shownTime).toBe(0);
  await studio.button("Play").click();
  await expect.poll(studio.shownTime).toBeGreaterThan(0);
  await studio.button("Pause").click();
  const plot = (await studio.thing("Plot of kinetic_energy").locator(".u-over").boundingBox())!;
  await page.mouse.click(plot.x + plot.width / 2, plot.y + 10);
  await expect.poll(studio.shownTime).toBe(0.2);
  const rows = studio
    .read("runs/cotton/steps.csv")
    .split("\n")
    .map((row) => row.split(","));
  const energy = Number(
    rows.find((row) => Number(row[0]) === 0.2)![rows[0].indexOf("kinetic_energy")],
  );
  expect(Number(await page.locator(".readings").nth(1).textContent()) / energy).toBeCloseTo(1, 2);

  await page.keyboard.press("Home");
  await expect.poll(studio.shownTime).toBe(0);
  const [x, y] = await studio.middleOf(view);
  await page.mouse.click(x, y - 60);
  await expect(studio.field("Values at the vertex")).toContainText(/Position.*, 0.222 m/);
  await page.keyboard.press("End");
  await studio.field("Colour by").selectOption("Stretch, larger");
  await expect(studio.field("Legend")).toContainText("Stretch, larger");
  await studio.look("run-stretch");
  await studio.field("Colour by").selectOption("Rest, x");
  await expect(studio.field("Legend")).toContainText("Rest, x (m)");
  await studio.field("Colour by").selectOption("");
  await studio.button("y").click();
  await studio.look("run-slice");
  expect(await studio.colourShare(view)).toBeLessThan(0.9 * whole);
  await studio.button("Off").click();
  for (let k = 0; k < 3; ++k)
    await page
      .getByRole("button", { name: /^Hide napkin/ })
      .first()
      .click();
  expect(await studio.colourShare(view)).toBeLessThan(0.002);
  for (let k = 0; k < 3; ++k)
    await page
      .getByRole("button", { name: /^Show napkin/ })
      .first()
      .click();

  await studio.button("Add a second run").click();
  await studio.button("denim").click();
  const second = studio.thing("View of denim");
  await expect.poll(() => studio.colourShare(second)).toBeGreaterThan(0.05);
  const near = await studio.colourShare(view);
  await page.mouse.move(...(await studio.middleOf(second)));
  await page.mouse.wheel(0, 1200);
  await expect.poll(() => studio.colourShare(view)).toBeLessThan(0.7 * near);
  await page.setViewportSize({ width: 1920, height: 1080 });
  await studio.button("Fit the view").click();
  await studio.look("run-side-by-side");
  const picture = await studio.download("Save a picture");
  expect(picture.readUInt32BE(16)).toBeGreaterThan(1400);
  await studio.field("Side by side").uncheck();
  await expect(studio.field("Legend")).toContainText(
    /Distance to the other surface \(m\).*0\.0\d+$/,
  );
  await studio.look("run-distance");
});

test("a run whose mesh adapts is played", async ({ studio, page }) => {
  studio.write("scene.toml", stack.replace("[13, 13] }", "[3, 3] }\nadapt.min_edge = 0.03"));
  studio.weft("run", "scene.toml", "-o", "run", "--set", "time.duration=0.16");
  await studio.open(["run"]);
  await expect.poll(studio.shownTime).toBe(0.16);
  await studio.button("Show the triangles").click();
  await studio.look("run-adaptive");
  for (const [key, time] of [
    ["Home", 0],
    ["End", 0.16],
  ] as const) {
    await page.keyboard.press(key);
    await expect.poll(studio.shownTime).toBe(time);
    expect(await studio.colourShare(studio.thing("View of run"))).toBeGreaterThan(0.05);
  }
});

test("a run that is still being written grows in the page", async ({ studio, page }) => {
  studio.write(
    "scene.toml",
    sheetScene.replace("duration = 2", "duration = 4000").replace("step = 0.02", "step = 0.0005"),
  );
  const run = studio.background(["run", "scene.toml", "-o", "run"]);
  await new Promise((resolve) => run.stdout!.once("data", resolve));
  await studio.open(["run"]);
  await expect(page.getByText(/^running/)).toBeVisible();
  await expect.poll(studio.shownTime).toBeGreaterThanOrEqual(0);
  const first = await studio.shownTime();
  await expect.poll(studio.shownTime).toBeGreaterThan(first);
  await studio.stop(run);
  await expect(page.getByText(/^stopped/)).toBeVisible();
});

test("a refused start and a failed run show their place", async ({ studio, page }) => {
  studio.write(
    "crossed.toml",
    `${sheetScene}[[obstacle]]\nsphere = { center = [0.1, 0, 0.6], radius = 0.1 }\n`,
  );
  studio.write(
    "torn.toml",
    sheetScene.replace("[120] }", "[120], motion = { velocity = [2, 0, 0] } }"),
  );
  studio.write(
    "crushed.toml",
    `time.duration = 1
    cloth = [{ name = "it's", grid = { size = [0.2, 0.2], vertices = [5, 5] }, translate = [0, 0, 0.05], fabric = { gsm = 100 }, pin = [{ vertices = [12], motion = { velocity = [0, 0, -1] } }] }]
    obstacle = [{ plane = {} }]`,
  );
  for (const name of ["crossed", "torn", "crushed"])
    expect(() => studio.weft("run", `${name}.toml`, "-o", name)).toThrow();
  await studio.open();
  for (const [name, title] of [
    ["crossed", "start was refused"],
    ["torn", "This run failed"],
    ["crushed", "This run failed"],
  ]) {
    await studio.button("Open").click();
    await studio.button(name).click();
    await expect(page.getByRole("heading", { name })).toBeVisible();
    await expect(page.getByText(title)).toBeVisible();
    await expect(studio.thing("The place of the trouble")).toBeVisible();
    await studio.look(`run-${name}`);
  }
});
