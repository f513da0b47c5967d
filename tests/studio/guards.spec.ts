import { execFileSync } from "node:child_process";
import fs from "node:fs";
import http from "node:http";
import { connect, type AddressInfo } from "node:net";
import { build, expect, sheetScene, test, type Studio } from "./studio";

/** Makes a request of the test's own server, with the token unless another query is given. */
function request(
  studio: Studio,
  path: string,
  body?: object,
  headers = {},
  query = new URL(studio.address).search,
) {
  return new Promise<{ status?: number; text: string }>((resolve, reject) => {
    const sent = http.request(
      new URL(path + query, studio.address),
      { method: body ? "POST" : "GET", headers, agent: false },
      async (answer) => {
        let text = "";
        for await (const chunk of answer) text += chunk;
        resolve({ status: answer.statusCode, text });
      },
    );
    sent.on("error", reject).end(body && JSON.stringify(body));
  });
}

test("every request needs the token, a loopback host and the page's own origin", async ({
  studio,
}) => {
  await studio.serve();
  const { port } = new URL(studio.address);
  for (const [path, body] of [["/"], ["/studio.js"], ["/api/start", {}]] as [string, object?][]) {
    expect((await request(studio, path, body)).status).toBe(200);
    for (const query of ["", `?token=${"0".repeat(32)}`])
      expect((await request(studio, path, body, {}, query)).status).toBe(403);
    for (const headers of [
      { Host: `weft.test:${port}` },
      { Host: "localhost.weft.test" },
      { Origin: "null" },
      { Origin: "http://127.0.0.1:1" },
    ])
      expect((await request(studio, path, body, headers)).status).toBe(403);
    // A tunnel may have any port at the user's end.
    expect(
      (
        await request(studio, path, body, {
          Host: "localhost:9000",
          Origin: "http://localhost:9000",
        })
      ).status,
    ).toBe(200);
  }
  const listening = ["tcp", "tcp6"]
    .flatMap((name) =>
      fs.existsSync(`/proc/net/${name}`)
        ? fs.readFileSync(`/proc/net/${name}`, "utf8").split("\n")
        : [],
    )
    .map((row) => row.trim().split(/\s+/))
    .filter((row) => row[3] === "0A" && parseInt(row[1].split(":")[1], 16) === Number(port));
  expect(listening.map((row) => row[1].split(":")[0])).toEqual(["0100007F"]);
  expect(() => studio.weft("studio", "--port", port, "--no-browser")).toThrow(/is in use/);
});

test("a page of another origin can write nothing, even with the token", async ({
  studio,
  page,
}) => {
  await studio.serve();
  const site = http.createServer((_, answer) => answer.end("another site")).listen(0, "127.0.0.1");
  await new Promise((resolve) => site.once("listening", resolve));
  await page.goto(`http://127.0.0.1:${(site.address() as AddressInfo).port}/`);
  const body = JSON.stringify({
    files: [{ path: "planted.toml", text: "", was: null }],
    overwrites: true,
  });
  await page.evaluate(
    ([url, body]) => fetch(url, { method: "POST", mode: "no-cors", body }).catch(() => {}),
    [studio.address.replace("/?", "/api/save?"), body],
  );
  site.close();
  expect(fs.readdirSync(studio.folder)).toEqual([]);
  expect((await request(studio, "/api/save", JSON.parse(body))).status).toBe(200);
  expect(fs.readdirSync(studio.folder)).toEqual(["planted.toml"]);
});

test("requests have a size limit", async ({ studio }) => {
  await studio.serve();
  expect((await request(studio, "/api/start", {}, { "Content-Length": 40e6 })).status).toBe(413);
  for (const headers of [{ "Transfer-Encoding": "chunked" }, { "Content-Encoding": "gzip" }])
    expect((await request(studio, "/api/start", {}, headers)).status).toBe(411);
  expect((await request(studio, "/api/text", { path: 3 })).status).toBe(400);

  // A header that never ends is cut off.
  const socket = connect(Number(new URL(studio.address).port), "127.0.0.1")
    .on("error", () => {})
    .resume();
  socket.write("GET / HTTP/1.1\r\nName: ");
  let megabytes = 0;
  while (
    megabytes < 100 &&
    !(await new Promise((resolve) => socket.write("a".repeat(1e6), resolve)))
  )
    ++megabytes;
  expect(megabytes).toBeLessThan(32);
  expect((await request(studio, "/api/start", {})).status).toBe(200);
});

test("nothing outside its folder and the given path is read or written, links included", async ({
  studio,
  page,
}) => {
  const mesh = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
  for (const [name, text] of [
    ["scene.toml", sheetScene],
    ["given.toml", sheetScene],
    ["mesh.obj", mesh],
  ])
    studio.write(`../outside/${name}`, text);
  studio.weft("run", "../outside/scene.toml", "-o", "../outside/run", "--set", "time.duration=0");
  fs.symlinkSync("../outside", studio.at("link"));
  fs.symlinkSync("../outside/scene.toml", studio.at("linked.toml"));
  fs.mkdirSync(studio.at("run"));
  fs.symlinkSync("../../outside/run/cloth.vtkhdf", studio.at("run/cloth.vtkhdf"));
  await studio.serve(["../outside/given.toml"]);

  const isRefused = async (name: string, body: object) =>
    expect((await request(studio, `/api/${name}`, body)).text).toContain("lies outside");
  for (const path of [
    "../outside/scene.toml",
    studio.at("../outside/scene.toml"),
    "link/scene.toml",
    "linked.toml",
    "missing/../link/scene.toml",
    "link/new.toml",
  ]) {
    await isRefused("text", { path });
    await isRefused("save", { files: [{ path, text: "", was: null }], overwrites: true });
  }
  await isRefused("folder", { path: "link" });
  for (const path of ["link/run", "run"]) await isRefused("ask", { type: "summary", path });
  expect(JSON.parse((await request(studio, "/api/folder", { path: "." })).text)).toEqual([
    { name: "run", kind: "run" },
  ]);
  expect(
    (
      await request(studio, "/api/save", {
        files: [{ path: "notes.sh", text: "", was: null }],
        overwrites: true,
      })
    ).text,
  ).toContain("must end in .toml");
  expect(studio.read("../outside/scene.toml")).toBe(sheetScene);

  studio.write("../outside/given.toml", 'time.duration = 1\ncloth = [{ mesh = "mesh.obj" }]\n');
  await page.goto(studio.address);
  await expect(page.getByText(/mesh.obj: this lies outside/)).toBeVisible();
});

test("only the command line can have a plugin library loaded", async ({ studio, page }) => {
  const library = execFileSync("find", [
    build,
    "-name",
    "libspheres.so",
    "-not",
    "-path",
    "*/studio-tests/*",
  ])
    .toString()
    .split("\n")[0];
  fs.copyFileSync(library, studio.at("libspheres.so"));
  studio.write(
    "scene.toml",
    `plugins = ["libspheres.so"]\ncollision.detector = "spheres"\n${sheetScene}`,
  );
  await studio.serve(["scene.toml"], 1, { WEFT_PLUGIN_PATH: studio.folder });
  await page.goto(studio.address);
  await expect(page.getByText(/loads no library that only a file names/)).toBeVisible();
  await studio.open(["scene.toml", "--plugin", "libspheres.so"]);
  await studio.reaches("ready");
  await expect(studio.field("Detector")).toHaveValue("spheres");
});

test("names from files stay text", async ({ studio, page }) => {
  const name = "<b id=x>bold & 'quoted'";
  studio.write(
    `${name}.toml`,
    `time.duration = 0.04
    [[cloth]]
    name = "${name}"
    edge_length = 0.1
    pattern.panel = [{ name = "${name}", outline = [[0, 0], [0.3, 0], [0, 0.3]] }]`,
  );
  studio.weft("run", `${name}.toml`, "-o", name, "--set", "sew.fit=0.04");
  await studio.open([`${name}.toml`]);
  await expect(studio.button(name)).toBeVisible();
  await studio.button("Garment").click();
  await expect(studio.thing(`Panel ${name}`)).toBeVisible();
  expect((await studio.download("Export SVG")).toString()).toContain("&lt;b id=x&gt;bold &amp; ");
  await expect(page.locator("#x")).toHaveCount(0);
  await studio.button("Open").click();
  await page.getByRole("dialog").getByRole("button", { name, exact: true }).click();
  await expect(studio.button(`Hide ${name}`)).toBeVisible();
  await expect(page.locator("#x")).toHaveCount(0);
});
