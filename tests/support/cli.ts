import { spawnSync } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const repositoryRoot = join(import.meta.dirname, "../..");

export const runCli = (...args) =>
  spawnSync(process.execPath, [join(repositoryRoot, "dist/cli.js"), ...args.map(String)], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });

export function runCliJson(...args) {
  const { status, stdout, stderr } = runCli(...args, "--json");
  if (status !== 0)
    throw new Error(`homewater ${args.join(" ")} exited with status ${status}: ${stderr}`);
  return JSON.parse(stdout);
}

export const omitTiming = ({ timing: _, ...rest }) => rest;

export const createTempDirectory = () => mkdtempSync(join(tmpdir(), "homewater-test-"));

export function createTempFile(name, contents) {
  const path = join(createTempDirectory(), name);
  writeFileSync(path, contents);
  return path;
}

/** Runs `simulate` into a temporary directory and returns the output paths. */
export function simulateFiles(...args) {
  const directory = createTempDirectory();
  runCliJson("simulate", ...args, "--out", directory);
  const getPath = (name) => join(directory, `simulated-${name}.csv`);
  return {
    directory,
    sample: getPath("sample"),
    catch: getPath("catch"),
    baseline: getPath("baseline"),
    truth: getPath("truth"),
  };
}
