import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { FIGURES_BY_PATH } from "../../www/src/analyses/figures.ts";
import { QUESTIONS } from "../../www/src/analyses/questions.ts";
import { ANALYSES, ANALYSIS_NAMES } from "../../www/src/analyses/registry.ts";
import type { Question } from "../../www/src/project/project.ts";

const ANALYSES_DIRECTORY = join(import.meta.dirname, "../../www/src/analyses");

/** The files and packages that `path` imports at run time, transitively. */
function collectImports(path: string, imports = new Set<string>()): Set<string> {
  const pattern = /^(?:import|export) (?!type )(?:[^;"]* from )?"([^"]+)";/gm;
  for (const [, specifier] of readFileSync(path, "utf8").matchAll(pattern)) {
    const isRelative = specifier.startsWith(".");
    const target = isRelative ? join(dirname(path), specifier) : specifier;
    if (imports.has(target)) continue;
    imports.add(target);
    if (isRelative) collectImports(target, imports);
  }
  return imports;
}

test("each directory except shared is a registered analysis", () => {
  const directoryNames = readdirSync(ANALYSES_DIRECTORY, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && entry.name !== "shared")
    .map(({ name }) => name);
  expect(directoryNames.toSorted()).toEqual(ANALYSIS_NAMES.toSorted());
});

test("each analysis has a figures.ts whose FIGURES is typed for that analysis", () => {
  const expected = ANALYSIS_NAMES.map((analysis) => [
    `./${analysis}/figures.ts`,
    { analysis, createFigures: expect.any(Function) },
  ]);
  expect(FIGURES_BY_PATH).toEqual(Object.fromEntries(expected));
});

test.each([
  ["registry.ts", false],
  ["results.ts", false],
  ["questions.ts", false],
  ["baps/figures.ts", true],
])("%s imports Observable Plot: %s", (fileName, expected) => {
  const imports = collectImports(join(ANALYSES_DIRECTORY, fileName));
  expect(imports.has("@observablehq/plot")).toBe(expected);
});

test.each(Object.keys(QUESTIONS) as Question[])(
  "the analyses of question %s have consecutive ranks from 0",
  (question) => {
    const { analyses } = QUESTIONS[question];
    const ranks = analyses.map((analysis) => ANALYSES[analysis].questionRanks?.[question]);
    expect(ranks).not.toEqual([]);
    expect(ranks).toEqual([...ranks.keys()]);
  },
);
