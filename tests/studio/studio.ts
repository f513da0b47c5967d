/** Starts the real server in an empty folder, and gives tests what they do often. */
import { expect, test as base, type Locator, type Page } from "@playwright/test";
import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "../../studio/page/src/document/editor";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const build = path.resolve(root, process.env.WEFT_BUILD ?? "build");
const program = `${build}/bin/weft`;
const env = {
  ...process.env,
  OMPI_ALLOW_RUN_AS_ROOT: "1",
  OMPI_ALLOW_RUN_AS_ROOT_CONFIRM: "1",
  OMPI_MCA_rmaps_base_oversubscribe: "1",
  OMPI_MCA_mpi_yield_when_idle: "1",
  OMPI_MCA_hwloc_base_binding_policy: "none",
  PRTE_MCA_rmaps_default_mapping_policy: ":oversubscribe",
};

export const sheetScene = `# A sheet on two pins.
[time]
duration = 2 # seconds
step = 0.02

[[cloth]]
name = "sheet"
grid = { size = [0.5, 0.5], vertices = [11, 11] }
translate = [0, 0, 0.6]
pin = [{ vertices = [110] }, { vertices = [120] }]
`;

export class Studio {
  address = "";
  server?: ChildProcess;
  private readonly children: ChildProcess[] = [];

  constructor(
    readonly page: Page,
    readonly folder: string,
  ) {}

  write(name: string, content: string | Buffer) {
    fs.mkdirSync(path.dirname(this.at(name)), { recursive: true });
    fs.writeFileSync(this.at(name), content);
  }
  read = (name: string) => fs.readFileSync(this.at(name), "utf8");
  at = (name: string) => path.join(this.folder, name);

  /** Runs a command of weft to its end, and throws unless that succeeds. */
  weft = (...words: string[]) =>
    execFileSync(program, words, { cwd: this.folder, env, stdio: "pipe" }).toString();

  background(words: string[], ranks = 1, variables = {}) {
    const [first, ...rest] = [
      ...(ranks > 1 ? ["mpirun", "-n", `${ranks}`] : []),
      program,
      ...words,
    ];
    const child = spawn(first, rest, {
      cwd: this.folder,
      env: { ...env, ...variables },
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.children.push(child);
    return child;
  }

  async serve(words: string[] = [], ranks = 1, variables = {}) {
    const port = words.includes("--port") ? [] : ["--port", "0"];
    this.server = this.background(["studio", ...words, ...port, "--no-browser"], ranks, variables);
    const [line] = await once(this.server.stdout!, "data");
    this.address = /http\S+/.exec(line.toString())![0];
  }

  async open(words: string[] = [], ranks = 1) {
    await this.serve(words, ranks);
    await this.page.goto(this.address);
  }

  async stop(child = this.server!, signal: NodeJS.Signals = "SIGTERM") {
    if (child.exitCode !== null || child.signalCode !== null) return;
    child.kill(signal);
    await once(child, "exit");
  }

  stopAll = () => Promise.all(this.children.map((child) => this.stop(child)));

  button = (name: string) => this.page.getByRole("button", { name, exact: true });
  field = (name: string) => this.page.getByLabel(name, { exact: true });
  thing = (name: string | RegExp) => this.page.getByRole("img", { name, exact: true });

  async type(name: string, text: string) {
    await this.field(name).fill(text);
    await this.field(name).press("Enter");
  }

  reaches = (phase: string, timeout?: number) =>
    expect(this.page.locator("footer.transport")).toHaveAttribute("data-phase", phase, { timeout });

  /** Does something to a scene that is ready, and returns the phases until it is ready again. The page notes them itself, since some are too brief to wait for. */
  async phasesAfter(action: () => Promise<void>) {
    const phases = await this.page.locator("footer.transport").evaluateHandle((footer) => {
      const seen: string[] = [];
      new MutationObserver(() => seen.push(footer.dataset.phase ?? "")).observe(footer, {
        attributeFilter: ["data-phase"],
      });
      return seen;
    });
    await action();
    await expect
      .poll(async () => (await phases.jsonValue()).at(-1), { timeout: 200_000 })
      .toBe("ready");
    return phases.jsonValue();
  }

  /** The time of the frame that is on the screen. */
  shownTime = async () =>
    Number((await this.page.locator("canvas[data-time]").first().getAttribute("data-time")) || NaN);

  /** The scene as it stands, read as a user could. */
  async text() {
    await this.page.getByRole("button", { name: "More" }).click();
    await this.button("Edit as text…").click();
    const text = await this.field("Text of the file").inputValue();
    await this.button("Close").click();
    return text;
  }
  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  scene = async () => parse(await this.text()) as any;

  async middleOf(thing: Locator): Promise<[number, number]> {
    const box = (await thing.boundingBox())!;
    return [box.x + box.width / 2, box.y + box.height / 2];
  }

  async drag(from: [number, number], by: [number, number], letsGo = true) {
    await this.page.mouse.move(...from);
    await this.page.mouse.down();
    await this.page.mouse.move(from[0] + by[0], from[1] + by[1], { steps: 5 });
    if (letsGo) await this.page.mouse.up();
  }

  async download(button: string) {
    const [file] = await Promise.all([
      this.page.waitForEvent("download"),
      this.button(button).click(),
    ]);
    return fs.readFileSync(await file.path());
  }

  /** Leaves a screenshot in the build folder, to be looked at. */
  look = (name: string) => this.page.screenshot({ path: `${build}/studio-pictures/${name}.png` });

  /** Returns the share of a view's pixels that have a strong colour, as cloth has and nothing else. It counts from a share of the way down. */
  async colourShare(view: Locator, below = 0) {
    const png = (await view.screenshot()).toString("base64");
    return this.page.evaluate(
      async ([data, top]) => {
        const image = new Image();
        image.src = `data:image/png;base64,${data}`;
        await image.decode();
        const pen = new OffscreenCanvas(image.width, image.height).getContext("2d")!;
        pen.drawImage(image, 0, 0);
        const pixels = pen.getImageData(
          0,
          top * image.height,
          image.width,
          (1 - top) * image.height,
        ).data;
        let count = 0;
        for (let k = 0; k < pixels.length; k += 4)
          count += Number(
            Math.max(pixels[k], pixels[k + 1], pixels[k + 2]) -
              Math.min(pixels[k], pixels[k + 1], pixels[k + 2]) >
              60,
          );
        return (4 * count) / pixels.length;
      },
      [png, below] as const,
    );
  }
}

/** Every test also checks that the page throws nothing, and asks no other host for anything. */
export const test = base.extend<{ studio: Studio }>({
  studio: async ({ page }, use, info) => {
    const folder = info.outputPath("work");
    fs.mkdirSync(folder, { recursive: true });
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
    page.on(
      "console",
      (line) => /Content Security Policy|THREE\./.test(line.text()) && faults.push(line.text()),
    );
    page.on(
      "request",
      (request) =>
        /^(data:|blob:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || faults.push(request.url()),
    );
    const studio = new Studio(page, folder);
    await use(studio);
    await studio.stopAll();
    expect(faults).toEqual([]);
  },
});

export { expect };
