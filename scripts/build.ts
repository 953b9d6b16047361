import { createHash } from "node:crypto";
import { existsSync, globSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { gzipSync } from "node:zlib";
import { PROJECT_ROOT, runCommand, startInBackground } from "./shell.ts";

const BINDINGS_DIRECTORY = "www/generated";
const RUST_SOURCES = [
  "{src,.cargo}/**",
  "Cargo.{toml,lock}",
  "rust-toolchain.toml",
  "scripts/{build.ts,bindgen/*}",
];
const WEB_SOURCES = ["www/**", "package{,-lock}.json", "vite.config.ts"];

/** Selects the crate in scripts/bindgen, whose dependencies are compiled separately. */
export const BINDGEN_CARGO_ARGS = [
  "--locked",
  "--manifest-path=scripts/bindgen/Cargo.toml",
  "--target-dir=target/bindgen",
];

/** Stable Rust rebuilds its standard library, here with atomics, only under RUSTC_BOOTSTRAP. */
export function runCargoForWasm([subcommand, ...args]: string[], env?: NodeJS.ProcessEnv): void {
  const target = ["--target", "wasm32-unknown-unknown", "-Zbuild-std=std,panic_abort"];
  runCommand("cargo", [subcommand, "--locked", ...target, ...args], {
    RUSTC_BOOTSTRAP: "1",
    ...env,
  });
}

/** Compiles the engine, and writes it with its JavaScript and TypeScript bindings. */
export function compileEngine(
  outputDirectory: string,
  { targetDirectory = "target", env }: { targetDirectory?: string; env?: NodeJS.ProcessEnv } = {},
): void {
  // The engine's link-time optimisation uses one core, which leaves the others for this. Its errors
  // are reported by `cargo run` below, which waits for the same build lock.
  startInBackground("cargo", ["build", ...BINDGEN_CARGO_ARGS]);
  runCargoForWasm(["build", "--release", "--lib", "--target-dir", targetDirectory], env);
  const wasmPath = join(targetDirectory, "wasm32-unknown-unknown/release/homewater.wasm");
  runCommand("cargo", ["run", ...BINDGEN_CARGO_ARGS, "--", wasmPath, outputDirectory]);
}

export function buildEngine(): void {
  runIfStale(`${BINDINGS_DIRECTORY}/stamp`, RUST_SOURCES, () => {
    compileEngine(BINDINGS_DIRECTORY);
    // The page embeds the engine as base64, so it is compressed first.
    const wasmPath = join(PROJECT_ROOT, BINDINGS_DIRECTORY, "homewater_bg.wasm");
    writeFileSync(`${wasmPath}.gz`, gzipSync(readFileSync(wasmPath), { level: 9 }));
  });
}

export function buildApp(): void {
  runIfStale("dist/stamp", WEB_SOURCES, () => {
    rmSync(join(PROJECT_ROOT, "dist"), { recursive: true, force: true });
    for (const mode of ["cli", "page", "service-worker"])
      runCommand("vite", ["build", "--mode", mode]);
  });
}

/** Runs `buildStep` unless `stampFile` holds the digest of the files that match `patterns`. */
function runIfStale(stampFile: string, patterns: string[], buildStep: () => void): void {
  const paths = globSync(patterns, { cwd: PROJECT_ROOT, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  const hash = createHash("sha256");
  for (const path of paths.sort())
    hash.update(relative(PROJECT_ROOT, path)).update(readFileSync(path));
  const [stampPath, digest] = [join(PROJECT_ROOT, stampFile), hash.digest("hex")];
  if (existsSync(stampPath) && readFileSync(stampPath, "utf8") === digest) return;
  buildStep();
  writeFileSync(stampPath, digest);
}
