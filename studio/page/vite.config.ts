import { readdirSync, readFileSync } from "node:fs";
import { defineConfig, type Plugin } from "vite";

/** The licences of the libraries in the page ask that their texts go with it. */
const licences: Plugin = {
  name: "licences",
  generateBundle() {
    const folders = [...this.getModuleIds()].flatMap(
      (id) => /\/.*node_modules\/(@[^/]+\/)?[^/]+/.exec(id)?.[0] ?? [],
    );
    const texts = [...new Set(folders)].sort().flatMap((folder) =>
      readdirSync(folder)
        .filter((name) => /^licen[cs]e/i.test(name))
        .map(
          (name) =>
            `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(`${folder}/${name}`, "utf8")}`,
        ),
    );
    this.emitFile({ type: "asset", fileName: "licences.txt", source: texts.join("\n\n") });
  },
};

// The server knows these two files by name, and adds its token to their addresses.
export default defineConfig({
  base: "./",
  plugins: [licences],
  build: {
    target: "es2022",
    modulePreload: false,
    chunkSizeWarningLimit: 1500,
    reportCompressedSize: false,
    rollupOptions: { output: { entryFileNames: "studio.js", assetFileNames: "studio[extname]" } },
  },
  esbuild: { legalComments: "eof" },
});
