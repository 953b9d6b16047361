// Runs the first 300 seeds of each target. `npm run fuzz` runs more.
import { expect, test } from "vitest";
import { FILE_TARGETS } from "./file-targets.ts";
import { createRandom } from "./mutation.ts";
import { PROJECT_TARGETS } from "./project-targets.ts";

test.each(Object.entries({ ...FILE_TARGETS, ...PROJECT_TARGETS }))(
  "%s gives a valid result or an input error",
  async (_, target) => {
    const outcomes = new Set();
    for (let seed = 0; seed < 300; seed++) outcomes.add(await target(createRandom(seed)));
    expect(outcomes).toEqual(new Set([true, false]));
  },
);

test.each([
  ["a cell address whose grid would exhaust memory", 2168],
  ["a sheet that is listed and has no data", 36_276],
])("a workbook with %s is rejected", async (_, seed) => {
  expect(await FILE_TARGETS.xlsx(createRandom(seed))).toBe(false);
});
