import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { defineConfig, type Plugin, type UserConfig } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";

const page: UserConfig = {
  root: "www",
  base: "./",
  assetsInclude: ["**/*.gz"],
  plugins: [viteSingleFile(), addScriptHashToCsp("dist/site/index.html")],
  build: { outDir: "../dist/site", emptyOutDir: true, modulePreload: false },
  worker: { format: "iife", rolldownOptions: { output: { codeSplitting: false } } },
};

const serviceWorker: UserConfig = {
  build: {
    outDir: "dist/site",
    emptyOutDir: false,
    lib: { entry: "www/src/app/service-worker.ts", formats: ["es"], fileName: "service-worker" },
  },
};

// CommonJS, because Node loads it faster than an ES module, and start-up is most of a short job.
const cli: UserConfig = {
  ssr: { noExternal: true },
  plugins: [
    emitAsset("package.json", '{ "type": "commonjs" }\n'),
    emitAsset("homewater.wasm", readFileSync("www/generated/homewater_bg.wasm")),
  ],
  build: {
    ssr: true,
    emptyOutDir: false,
    minify: true,
    rolldownOptions: {
      input: { cli: "www/src/cli/main.ts", "pool-thread": "www/src/cli/runtime/pool-thread.ts" },
      output: {
        format: "cjs",
        entryFileNames: "[name].js",
        chunkFileNames: "chunk-[name].js",
        // V8's hint to compile eagerly, so that Node's compile cache serves every command.
        postBanner: ({ isEntry }) => (isEntry ? "" : "//# allFunctionsCalledOnLoad"),
      },
    },
  },
};

// The output is as deep below the root as the source, so that relative fixture paths resolve.
const fuzz: UserConfig = {
  build: {
    ssr: "tests/fuzz/main.ts",
    outDir: "target/fuzz",
    rolldownOptions: { output: { chunkFileNames: "[name].js" } },
  },
};

function emitAsset(fileName: string, source: string | Uint8Array): Plugin {
  return {
    name: `emit ${fileName}`,
    generateBundle() {
      this.emitFile({ type: "asset", fileName, source });
    },
  };
}

/** Writes the hash of the page's only script into its content security policy. */
function addScriptHashToCsp(path: string): Plugin {
  return {
    name: "add script hash to CSP",
    closeBundle() {
      const html = readFileSync(path, "utf8");
      const script = html.match(/<script type="module"[^>]*>([\s\S]*?)<\/script>/)?.[1] ?? "";
      const hash = createHash("sha256").update(script).digest("base64");
      writeFileSync(path, html.replace("sha256-OWN-SCRIPT", `sha256-${hash}`));
    },
  };
}

const CONFIGS: Record<string, UserConfig> = { page, cli, fuzz, "service-worker": serviceWorker };

export default defineConfig(({ mode }) => ({ ...CONFIGS[mode], logLevel: "warn" }));
