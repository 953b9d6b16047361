// The npm scripts. Each does its own set-up, and skips the steps that are up to date.
import { join } from "node:path";
import { findBrowser, installBrowsers } from "./browsers.ts";
import { BINDGEN_CARGO_ARGS, buildApp, buildEngine, runCargoForWasm } from "./build.ts";
import { findImportCycles } from "./import-cycles.ts";
import { installPackages, installRust, installWasmTestRunner } from "./setup.ts";
import { exitWithError, PROJECT_ROOT, runCommand } from "./shell.ts";
import { writeValidationPage } from "./validate.ts";

const [taskName, ...args] = process.argv.slice(2);
const DENY_WARNINGS = ["--", "-D", "warnings"];

function buildProject(): void {
  installPackages();
  installRust();
  buildEngine();
  buildApp();
}

function serveApp(): void {
  buildProject();
  runCommand("node", ["dist/cli.js", "serve", ...args]);
}

function runTests(): void {
  buildProject();
  runCommand("cargo", ["test", "--locked"]);
  runCommand("vitest", ["run"]);
  installBrowsers();
  installWasmTestRunner();
  runCargoForWasm(["test", "--lib", "wasm::"], {
    CHROMEDRIVER: findBrowser("CHROMEDRIVER"),
    WASM_BINDGEN_TEST_TIMEOUT: "120",
  });
  runCommand("playwright", ["test"]);
}

function runLinters(): void {
  buildProject();
  runCommand("cargo", ["fmt", "--check"]);
  runCommand("rustfmt", ["--check", "--edition=2024", "scripts/bindgen/main.rs"]);
  runCommand("cargo", ["clippy", "--locked", "--all-targets", ...DENY_WARNINGS]);
  runCargoForWasm(["clippy", "--lib", "--profile=test", "--all-features", ...DENY_WARNINGS]);
  runCommand("cargo", ["clippy", ...BINDGEN_CARGO_ARGS, ...DENY_WARNINGS]);
  runCommand("biome", ["ci", "--error-on-warnings"]);
  runCommand("tsc", []);
  const cycles = findImportCycles(join(PROJECT_ROOT, "www/src"));
  const messages = cycles.map(
    (imports) => `Import cycle between directories: ${imports.join("; ")}`,
  );
  if (messages.length > 0) exitWithError(messages.join("\n"));
}

function runBenchmark(): void {
  buildProject();
  const hasName = /^\w/.test(args[0] ?? "");
  runCommand("node", [`benches/${hasName ? args.shift() : "peers"}.ts`, ...args]);
}

function runFuzzer(): void {
  buildProject();
  runCommand("vite", ["build", "--mode", "fuzz"]);
  runCommand("node", ["target/fuzz/main.js", ...args]);
}

function runValidation(): void {
  installPackages();
  installRust();
  writeValidationPage(args);
}

const TASKS: Record<string, () => void> = {
  build: buildProject,
  start: serveApp,
  test: runTests,
  lint: runLinters,
  bench: runBenchmark,
  fuzz: runFuzzer,
  validate: runValidation,
};

TASKS[taskName]();
