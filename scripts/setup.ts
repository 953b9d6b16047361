// Installs the dependencies of the build and the tests. Each step is skipped if it is up to date.
import { readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import {
  captureOutput,
  exitWithError,
  findProgram,
  PROJECT_ROOT,
  prependToPath,
  runCommand,
} from "./shell.ts";

const getModifiedMs = (file: string) =>
  statSync(join(PROJECT_ROOT, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;

export function installPackages(): void {
  if (getModifiedMs("node_modules/.package-lock.json") < getModifiedMs("package-lock.json")) {
    // `npm install --global` of a git URL builds here, and its flag would be inherited.
    runCommand("npm", ["ci", "--include=dev", "--ignore-scripts", "--global=false"]);
  }
  prependToPath(join(PROJECT_ROOT, "node_modules/.bin"));
}

/** Installs what rust-toolchain.toml names. Threads need rust-src, to rebuild `std` with atomics. */
export function installRust(): void {
  if (!findProgram(["rustup", "rustup.exe"]))
    exitWithError(
      "rustup is not on the PATH. Install it from https://rustup.rs and run this again.",
    );
  const components = captureOutput("rustup", ["component", "list", "--installed"]);
  if (!components?.includes("rust-src"))
    runCommand("rustup", ["toolchain", "install", "--no-self-update"]);
}

/** The runner of src/wasm/tests.rs, which is published only as part of wasm-bindgen-cli. */
export function installWasmTestRunner(): void {
  const manifest = readFileSync(join(PROJECT_ROOT, "Cargo.toml"), "utf8");
  const version = manifest.match(/wasm-bindgen = "=(.+)"/)?.[1];
  const cacheDirectory = process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache");
  const installDirectory = join(cacheDirectory, "homewater", `wasm-bindgen-${version}`);
  const runner = "wasm-bindgen-test-runner";
  prependToPath(join(installDirectory, "bin"));
  if (captureOutput(runner, ["--version"]) === `${runner} ${version}`) return;

  const args = [
    "--locked",
    "--root",
    installDirectory,
    "--bin",
    runner,
    `wasm-bindgen-cli@${version}`,
  ];
  // Without optimisation it compiles in a third of the time.
  runCommand("cargo", ["install", ...args], { CARGO_PROFILE_RELEASE_OPT_LEVEL: "0" });
}
