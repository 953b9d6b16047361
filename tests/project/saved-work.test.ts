import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ANALYSIS_NAMES } from "../../www/src/analyses/registry.ts";
import { packBundle, unpackBundle } from "../../www/src/project/bundle.ts";
import { createProjectFragment, openFragment } from "../../www/src/project/link.ts";
import { createProject, parseProject } from "../../www/src/project/project.ts";
import { parseJsonBlob, toJsonBlob } from "../../www/src/workers/json-blob.ts";

const checksum = "a".repeat(64);
const createProjectWithFile = (name) => ({
  ...createProject({
    files: [{ name, checksum, role: "sample", options: {}, edits: [] }],
    filters: { removeLoci: [name] },
  }),
  seed: 1,
});

test("a project and its files round-trip through a link", async () => {
  const names = fc.string({ unit: "grapheme" });
  const property = fc.asyncProperty(names, fc.uint8Array(), async (name, bytes) => {
    const project = createProjectWithFile(name);
    const fragment = await createProjectFragment({
      project,
      contents: new Map([[checksum, new Blob([bytes])]]),
    });
    expect(fragment).toMatch(/^#project=[\w-]+$/);
    expect(openFragment(fragment.slice("#project=".length), ANALYSIS_NAMES)).toEqual({
      project,
      contents: new Map([[checksum, bytes]]),
      reports: [],
    });
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test("a result of any shape and size round-trips through a JSON blob", async () => {
  const property = fc.asyncProperty(fc.jsonValue(), fc.nat(3), async (value, sizeFactor) => {
    const rows = Array.from({ length: 9000 * sizeFactor }, (_, row) => [row, { share: row / 7 }]);
    const result = { value, none: undefined, byK: [{ rows, é: "é" }, [], rows], last: undefined };
    fc.pre(!JSON.stringify(value).includes("__proto__"));
    const json = toJsonBlob(result);
    expect(await json.text()).toBe(JSON.stringify(result));
    expect(JSON.stringify(await parseJsonBlob(json))).toBe(JSON.stringify(result));
  });
  await fc.assert(property, { seed: 1, numRuns: 12 });
});

test("a multibyte character is decoded across a chunk boundary", async () => {
  // 2 ** 19 is not a multiple of 3, so the boundaries fall at every offset within a character.
  const result = { text: "€".repeat(2 ** 19 + 1) };
  expect(await parseJsonBlob(toJsonBlob(result))).toEqual(result);
});

// A padding of 2 ** 19 spaces moves the key into the parser's second chunk.
test.each([
  ["__proto__", 50_000, 0],
  ["__proto__", 500_000, 0],
  ["__proto__", 500_000, 2 ** 19],
  ["\\u005f_proto__", 500_000, 2 ** 19],
])(
  "a saved result's key %s cannot set a prototype, with %i elements after %i bytes",
  async (key, elementCount, paddingLength) => {
    const padding = " ".repeat(paddingLength);
    const json = `{"padding": "${padding}", "${key}": {"polluted": [${new Array(elementCount).fill(0)}]}, "k": 2}`;
    const archive = await packBundle({
      project: createProjectWithFile("fish.gen"),
      contents: new Map(),
      reports: [new Blob([json])],
    });
    const [saved] = unpackBundle(await archive.bytes(), ANALYSIS_NAMES).reports;
    const report = await parseJsonBlob(toJsonBlob(saved));
    expect(report).toEqual({ padding, k: 2 });
    expect(Object.getPrototypeOf(report)).toBe(Object.prototype);
    expect({}).not.toHaveProperty("polluted");
  },
);

test.each([
  [{ unknownKey: true }, "unknownKey"],
  [
    { appearance: { names: {}, order: [], colours: { North: "url(//elsewhere)" } } },
    "appearance.colours.North",
  ],
  [{ hosted: { [checksum]: "javascript:alert(1)" } }, "hosted"],
  [{ version: 2 }, "newer Homewater"],
])("a project with %j is rejected", (change, message) => {
  expect(() =>
    parseProject({ ...createProjectWithFile("fish.gen"), ...change }, ANALYSIS_NAMES),
  ).toThrow(message);
});
