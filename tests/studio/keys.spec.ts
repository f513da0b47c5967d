import { expect, test } from "./studio";

const posed = `[time]
duration = 2
step = 0.04
[integrator]
type = "catenary"
[[cloth]]
name = "sheet"
grid = { size = [1, 1], vertices = [21, 21] }
translate = [0, 0, 1]
pin = [{ vertices = [0] }, { vertices = [20] }, { vertices = [420] }, { vertices = [440] }]
`;

test("a catenary cloth is posed by its pins, and its keys are set, moved, played and deleted", async ({
  studio,
  page,
}) => {
  studio.write("posed.toml", posed);
  await studio.open(["posed.toml"]);
  await studio.reaches("ready");
  const [view, pin] = [studio.thing("The scene in 3D"), studio.thing("Handle of pin 2 of sheet")];
  const line = (await studio.field("Time").first().boundingBox())!;
  const seek = async (time: number) => {
    await page.mouse.click(line.x + (line.width * time) / 2, line.y + 28);
    await expect.poll(studio.shownTime).toBe(time);
  };
  const [start, flat] = [await studio.middleOf(pin), await studio.colourShare(view)];

  await seek(1);
  await studio.drag(start, [-40, -120], false);
  // The surface follows before the pin is let go.
  await expect
    .poll(async () => Math.abs((await studio.colourShare(view)) / flat - 1))
    .toBeGreaterThan(0.1);
  await page.mouse.up();
  await studio.reaches("paused");
  expect((await studio.middleOf(pin))[1]).toBeCloseTo(start[1] - 120, -0.5);
  await expect(page.getByRole("button", { name: /^\d notes?$/ })).toBeVisible();
  expect(await studio.field("Time").first().boundingBox()).toEqual(line);
  await studio.look("keys");
  await seek(0.4);
  expect(Math.abs((await studio.middleOf(pin))[1] - (start[1] - 48))).toBeLessThan(4);
  await studio.button("Set a key").click();
  await studio.drag(await studio.middleOf(studio.thing("Key at 1 s")), [0.3 * line.width, 0]);
  const timesOf = async () =>
    (await studio.scene()).cloth[0].pin.map((each: { motion?: { keys: { time: number }[] } }) =>
      each.motion?.keys.map((key) => key.time),
    );
  expect(await timesOf()).toEqual([[0.4], [0.4, 1.6], [0.4], [0.4]]);

  await seek(0);
  await studio.button("Play").click();
  await expect.poll(studio.shownTime).toBe(2);
  await studio.reaches("paused");
  expect((await studio.middleOf(pin))[1]).toBeCloseTo(start[1] - 120, -0.5);
  await studio.thing("Key at 0.4 s").click();
  await studio.button("Delete this key").click();
  expect(await timesOf()).toEqual([undefined, [1.6], undefined, undefined]);
  await studio.button("Save").click();
  await expect(page.getByText("Saved.")).toBeVisible();
  studio.weft("run", "posed.toml", "-o", "run");
});
