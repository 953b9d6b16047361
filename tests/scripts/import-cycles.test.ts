import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { findImportCycles } from "../../scripts/import-cycles.ts";
import { createTempDirectory } from "../support/cli.ts";

function createSourceTree(files) {
  const directory = createTempDirectory();
  for (const [path, source] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), source);
  }
  return directory;
}

const ACYCLIC = {
  "app/main.ts": 'import { a } from "./steps/data.ts";\nimport "../model/dataset.ts";',
  "app/steps/data.ts": 'import { b } from "../../model/dataset.ts";',
  "model/dataset.ts": 'import "./errors.ts";',
};

test("a tree with one-way imports has no cycle", () => {
  expect(findImportCycles(createSourceTree(ACYCLIC))).toEqual([]);
});

test.each([
  ["a type import", "model/report.ts", 'import type { T } from "../app/steps/other.ts";'],
  ["a dynamic import", "model/report.ts", 'await import("../app/steps/other.ts");'],
  ["an import of the parent directory", "app/steps/check.ts", 'import { s } from "../state.ts";'],
])("%s closes a cycle between directories, though none between files", (_, path, source) => {
  const cycles = findImportCycles(createSourceTree({ ...ACYCLIC, [path]: source }));
  expect(cycles).toHaveLength(1);
  expect(cycles[0].join()).toContain(`${path} imports`);
});
