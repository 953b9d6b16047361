// Tests the `npm pack` tarball, installed outside the checkout with only Node on the PATH.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { createTempDirectory, repositoryRoot } from "../support/cli.ts";

const [cwd, PATH] = [createTempDirectory(), createTempDirectory()];
const executablePath = join(cwd, "node_modules/.bin/homewater");
const spawnOptions = { cwd, env: { PATH }, encoding: "utf8" };

beforeAll(() => {
  const runNpm = (...args) => execFileSync("npm", args, { cwd, encoding: "utf8", stdio: "pipe" });
  const tarball = runNpm("pack", "--ignore-scripts", repositoryRoot).trim().split("\n").at(-1);
  runNpm("install", "--offline", "--prefix", cwd, tarball);
  symlinkSync(process.execPath, join(PATH, "node"));
}, 600_000);

test("every command runs", () => {
  const [catchFile, baselineFile] = ["simulated-catch.csv", "simulated-baseline.csv"];
  const commands = {
    simulate: "--example baltic-salmon --out .",
    inspect: catchFile,
    convert: `${catchFile} --to genepop`,
    summary: `${baselineFile} --out checks`,
    duplicates: baselineFile,
    cluster: baselineFile,
    flock: baselineFile,
    baps: `${catchFile} --baseline ${baselineFile}`,
    assign: baselineFile,
    evaluate: `${baselineFile} --no-unknown`,
    mixture: `${catchFile} --baseline ${baselineFile} --save catch.homewater`,
    run: "catch.homewater",
  };
  const helpCommands = execFileSync(executablePath, ["--help"], spawnOptions).match(
    /(?<=^ {2})[a-z]+/gm,
  );
  expect(helpCommands.sort()).toEqual([...Object.keys(commands), "help", "serve"].sort());
  for (const [command, flags] of Object.entries(commands)) {
    const stdout = execFileSync(
      executablePath,
      [command, ...flags.split(" "), "--json"],
      spawnOptions,
    );
    expect(JSON.parse(stdout)).toHaveProperty("provenance");
  }
});

test("serve sends the app with cross-origin isolation headers, and 404 for files outside the site", async () => {
  const server = spawn(executablePath, ["serve", "--port", "0", "--json"], spawnOptions);
  onTestFinished(() => server.kill());
  const { url } = JSON.parse(await once(server.stdout, "data"));
  const response = await fetch(url);
  expect(await response.text()).toContain("<title>Homewater</title>");
  expect(response.headers.get("Cross-Origin-Opener-Policy")).toBe("same-origin");
  expect(response.headers.get("Cross-Origin-Embedder-Policy")).toBe("require-corp");
  expect((await fetch(`${url}cli.js`)).status).toBe(404);
});
