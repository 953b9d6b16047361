// The exits for a panic and for exhausted memory. A preloaded script injects each fault.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createTempFile, repositoryRoot, runCli, simulateFiles } from "../support/cli.ts";

/** Replaces the engine's entry point for jobs with its `forcePanic`, which runs on the last thread. */
const PANIC_IN_JOB = `
  const { Instance } = WebAssembly;
  WebAssembly.Instance = function (...args) {
    const { exports } = new Instance(...args);
    return { exports: { ...exports, loadedstudy_run: () => exports.forcePanic() } };
  };`;

/** Grants 16 MiB in place of the maximum requested, so that the memory budget cannot foresee it. */
const SMALL_MEMORY = `
  const { Memory } = WebAssembly;
  WebAssembly.Memory = function (limits) { return new Memory({ ...limits, maximum: 256 }); };`;

const NO_MEMORY = `WebAssembly.Memory = function () { throw new RangeError("Out of memory"); };`;

function runWithFault(preload, ...args) {
  const nodeArgs = [
    "--require",
    createTempFile("fault.cjs", preload),
    join(repositoryRoot, "dist/cli.js"),
  ];
  return spawnSync(process.execPath, [...nodeArgs, ...args], { encoding: "utf8", timeout: 60_000 });
}

const { sample } = simulateFiles("--seed", 1);
const LARGE_SIMULATION = [
  "simulate",
  "--marker",
  "snp",
  "--loci",
  "20000",
  "--individuals",
  "1000",
];

test("a panic on the main thread is reported as a bug, with status 70", () => {
  const { status, stdout, stderr } = runWithFault(PANIC_IN_JOB, "flock", sample, "--threads", "1");
  expect({ status, stdout }).toEqual({ status: 70, stdout: "" });
  expect(stderr).toMatch(/^Homewater met a bug of its own.*forced panic on thread 0/s);
});

test("a panic on a pool thread is reported as a bug, and kills the blocked process", () => {
  const { signal, stdout, stderr } = runWithFault(PANIC_IN_JOB, "flock", sample, "--threads", "2");
  expect({ signal, stdout }).toEqual({ signal: "SIGKILL", stdout: "" });
  expect(stderr).toMatch(/^Homewater met a bug of its own.*forced panic on thread 1/s);
});

test.each([
  ["during a job", SMALL_MEMORY],
  ["at start-up", NO_MEMORY],
])("a failed allocation %s names memory as the cause, with status 3", (_, preload) => {
  const { status, stdout, stderr } = runWithFault(preload, ...LARGE_SIMULATION, "--threads", "1");
  expect({ status, stdout }).toEqual({ status: 3, stdout: "" });
  expect(stderr).toMatch(/^This device would not give Homewater the memory[^\n]*\n$/);
});

test("a job past the memory budget is refused before it allocates, with status 2", () => {
  const { status, stderr } = runCli("simulate", "--loci", 1e6, "--individuals", 1e6);
  expect(status).toBe(2);
  expect(stderr).toMatch(/needs about \d+ MB of memory/);
});
