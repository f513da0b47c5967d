import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { expect, sheetScene, test, type Studio } from "./studio";

async function openSheet(studio: Studio, ranks = 1, text = sheetScene) {
  studio.write("scene.toml", text);
  await studio.open(["scene.toml"], ranks);
  await studio.reaches("ready");
}

async function add(studio: Studio, label: string) {
  await studio.page.getByRole("button", { name: "Add", exact: true }).click();
  await studio.button(label).click();
  await studio.reaches("ready");
}

test("a scene is built from nothing with handles, and weft run takes it", async ({
  studio,
  page,
}) => {
  await studio.open();
  await studio.button("Empty scene").click();
  await expect(page.getByText("There is no cloth yet")).toBeVisible();
  for (const label of ["Floor", "Bar", "Ball", "Sheet"]) await add(studio, label);
  const view = studio.thing("The scene in 3D");
  await studio.look("scene-built");

  await studio.button("bar").click();
  await page.keyboard.press("Delete");
  await studio.reaches("ready");
  await studio.button("ball").click();
  await page.keyboard.press("Delete");
  await studio.reaches("ready");
  await studio.button("sheet").click();
  // The view is fitted to the sheet, so its handles are in the middle, with z upwards.
  const [x, y] = await studio.middleOf(view);
  await studio.drag([x, y - 45], [0, -30]);
  await studio.reaches("ready");
  await studio.button("Add a pin").click();
  await page.mouse.click(x + 60, y - 20);
  await studio.reaches("ready");
  const [before] = (await studio.scene()).cloth[0].pin[0].vertices;
  await studio.drag(await studio.middleOf(studio.thing("Handle of pin 1 of sheet")), [-120, 0]);
  await studio.reaches("ready");

  const scene = await studio.scene();
  expect(scene.obstacle.map((table: { name: string }) => table.name)).toEqual(["floor"]);
  expect(scene.cloth[0].translate.slice(0, 2)).toEqual([0, 0]);
  expect(scene.cloth[0].translate[2]).toBeGreaterThan(0.62);
  expect(scene.cloth[0].pin[0].vertices[0]).not.toBe(before);
  await page.keyboard.press("Control+s");
  await studio.field("File name").fill("scenes/mine");
  await studio.field("File name").press("Enter");
  await expect(page.getByText("Saved.")).toBeVisible();
  studio.weft("run", "scenes/mine.toml", "-o", "run", "--set", "time.duration=0.08");
});

for (const ranks of [1, 2])
  test(`on ${ranks} ranks it steps, plays, is pulled, changes live and resets`, async ({
    studio,
    page,
  }) => {
    await openSheet(studio, ranks, `${sheetScene}[world]\ngravity = [0, 0, 0]\ndrag = 5\n`);
    if (ranks > 1) await expect(page.getByText("2 ranks")).toBeVisible();
    await studio.button("Step").click();
    await expect.poll(studio.shownTime).toBe(0.02);
    const view = studio.thing("The scene in 3D");
    const lowCloth = () => studio.colourShare(view, 0.8);
    expect(await studio.colourShare(view)).toBeGreaterThan(0.05);
    expect(await lowCloth()).toBeLessThan(0.001);

    await studio.button("Pull the cloth").click();
    const [x, y] = await studio.middleOf(view);
    await studio.drag([x - 60, y + 40], [0, 250], false);
    await expect.poll(lowCloth).toBeGreaterThan(0.01);
    await studio.look(`scene-pulled-${ranks}`);
    await page.mouse.up();
    await page.keyboard.press("r");
    await expect.poll(studio.shownTime).toBe(0);

    await studio.type("Duration", "1000");
    await studio.button("Play").click();
    await expect.poll(studio.shownTime).toBeGreaterThan(1);
    expect(await lowCloth()).toBeLessThan(0.001);
    const time = await studio.shownTime();
    await studio.type("Gravity z", "-9.81");
    await expect.poll(lowCloth).toBeGreaterThan(0.01);
    await studio.button("sheet").click();
    await studio.field("Preset").selectOption("Silk");
    await studio.type("Friction", "0.5");
    await studio.reaches("playing");
    await studio.button("Pause").click();
    await studio.reaches("paused");
    expect(await studio.shownTime()).toBeGreaterThan(time);
  });

test("errors show at their field, and a start that intersects shows where", async ({
  studio,
  page,
}) => {
  await openSheet(studio);
  await page.getByText("Integrator", { exact: true }).first().click();
  await expect(page.getByText("Tolerance m/s")).toBeVisible();
  await studio.type("Tolerance", "-1");
  await expect(page.locator(".field", { hasText: "Tolerance" }).getByRole("alert")).toContainText(
    "give a number above 0",
  );
  await studio.look("scene-error");
  await studio.button("Undo the last edit").click();
  await studio.type("Drag", "1,500");
  await expect(page.getByText(/can be read in two ways/)).toBeVisible();

  await add(studio, "Ball");
  await studio.type("Position z", "0.5");
  await expect(page.getByText("The red triangles are in each other's way")).toBeVisible();
  await expect(studio.thing("The place of the trouble")).toBeVisible();
  await studio.look("scene-refused");
});

test("saving keeps what the studio did not touch, and replaces no one else's change", async ({
  studio,
  page,
}) => {
  const typed = `${sheetScene}\n# Kept.\n[Checkpoint]\nEvery = 1_000\n`.replaceAll("\n", "\r\n");
  await openSheet(studio, 1, typed);
  await studio.type("Duration", "3");
  await studio.button("Save").click();
  await expect(page.getByText("Saved.")).toBeVisible();
  expect(studio.read("scene.toml")).toBe(typed.replace("duration = 2", "duration = 3"));

  studio.write("scene.toml", `${typed}# Added elsewhere.\n`);
  await studio.type("Duration", "4");
  await studio.button("Save").click();
  await expect(page.getByText("has changed on the disk")).toBeVisible();
  await studio.button("Cancel").click();
  expect(studio.read("scene.toml")).toContain("Added elsewhere");
});

test("unsaved work survives a reload, and a crash of the server", async ({
  studio,
  page,
  browser,
}) => {
  await openSheet(studio);
  await studio.type("Duration", "3");
  await page.reload();
  await expect(studio.field("Duration")).toHaveValue("3");
  await studio.reaches("ready");
  const { port } = new URL(studio.address);
  await studio.stop(studio.server, "SIGKILL");
  await studio.type("Frame rate", "50");
  await expect(page.getByText("The server has stopped")).toBeVisible();

  // Another browser gets what the server had, and this one its later edit too.
  await studio.serve(["scene.toml", "--port", port]);
  const other = await browser.newPage();
  await other.goto(`${studio.address}#home`);
  await expect(other.getByRole("button", { name: "scene.toml", exact: true })).toBeVisible();
  await other.close();
  await page.goto(studio.address);
  await expect(studio.field("Frame rate")).toHaveValue("50");
  await studio.button("Undo").click();
  await studio.button("Undo").click();
  await expect(studio.field("Duration")).toHaveValue("2");
  await expect.poll(() => fs.existsSync(studio.at(".weft-studio"))).toBe(false);
  expect(studio.read("scene.toml")).toBe(sheetScene);
});

test("the server outlives a simulation that is stuck, and one that dies", async ({
  studio,
  page,
}) => {
  await openSheet(
    studio,
    1,
    sheetScene.replace("[120] }", "[120], motion = { velocity = [5, 0, 0], start = 0.04 } }"),
  );
  await studio.button("Play").click();
  await expect(page.getByText("The simulation is stuck")).toBeVisible();
  await expect(studio.thing("The place of the trouble")).toBeVisible();
  await studio.look("scene-stuck");

  const engine = execFileSync("pgrep", ["-P", `${studio.server!.pid}`, "-f", "worker engine"]);
  process.kill(Number(engine), "SIGKILL");
  await studio.button("Start it again").click();
  await studio.reaches("ready");
  await studio.button("Step").click();
  await expect.poll(studio.shownTime).toBe(0.02);
});

test("every example opens", async ({ studio, page }) => {
  await studio.open();
  for (const name of ["Flag", "Napkins", "Drape", "Canopy", "Pocket shirt", "Outfit"]) {
    await studio.button(name).click();
    await studio.reaches("ready");
    await expect.poll(studio.shownTime).toBe(0);
    await page.getByRole("button", { name: "weft studio" }).click();
  }
});
