import { defineConfig } from "@playwright/test";
import { execFileSync } from "node:child_process";
import { build } from "./studio";

const chromium = process.env.WEFT_CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim();

export default defineConfig({
  outputDir: `${build}/studio-tests`,
  timeout: 240_000,
  expect: { timeout: 20_000 },
  workers: 1,
  projects: [{ name: "tests" }, { name: "benchmark", testMatch: "benchmark.ts" }],
  reporter: "list",
  use: {
    viewport: { width: 1280, height: 720 },
    screenshot: "only-on-failure",
    actionTimeout: 20_000,
    launchOptions: {
      executablePath: chromium,
      // The page must draw on a machine with no graphics card.
      args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
    },
  },
});
