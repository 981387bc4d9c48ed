// Bundles the scripts and the style sheet into build/, and prints the npm packages that went in.
// internal/dev/assets runs it, with the path of Go's wasm_exec.js as the argument.

import { readFile } from "node:fs/promises";
import { build, transform } from "esbuild";

const goRuntime = await transform(await readFile(process.argv[2], "utf8"), { minify: true });
const shared = { bundle: true, minify: true, target: "es2022", outdir: "build", metafile: true, legalComments: "none" };

// The Brotli decoder mentions import.meta.url for a default that the page doesn't use.
shared.define = { "import.meta.url": '""' };

const results = await Promise.all([
  build({
    ...shared,
    entryPoints: {
      main: "src/main.ts",
      worker: "src/engine/worker.ts",
      "builder-worker": "src/folder/builder-worker.ts",
    },
    banner: { js: goRuntime.code },
  }),
  build({
    ...shared,
    entryPoints: { sw: "src/service-worker.ts", "brotli-worker": "src/brotli-worker.ts", style: "style/style.css" },
  }),
  build({ ...shared, entryPoints: { layout: "src/pictures/layout.ts", patch: "src/folder/patch.ts" }, format: "esm" }),
]);

const bundled = results
  .flatMap(({ metafile }) => Object.values(metafile.outputs))
  .flatMap(({ inputs }) => Object.keys(inputs))
  .flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
console.log([...new Set(bundled)].sort().join("\n"));
