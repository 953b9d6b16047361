import * as fc from "fast-check";
import { expect, test } from "vitest";
import { matchLoci } from "../../www/src/engine/match-loci.ts";
import { buildLocus } from "../../www/src/formats/dataset/locus.ts";
import { WRITERS, writeDataset } from "../../www/src/formats/write.ts";
import { getLabels, groupByLabel } from "../../www/src/model/grouping.ts";
import { formatGenotypes, joinLines, readContent, readDataset } from "./files.ts";
import "../support/engine.ts";

const FORMATS = Object.keys(WRITERS);
const RUN_COUNT = Number(process.env.PROPERTY_RUNS ?? 150);

const ALPHANUMERIC_NAME = fc
  .stringMatching(/^[A-Za-z0-9][A-Za-z0-9_.-]{0,6}$/)
  .filter((name) => !/^(NA|pop)$/i.test(name));
const SPECIAL_CHARACTER_NAME = fc.stringMatching(/^[a-z=+@é#"][a-z0-9 ,;"'#=é-]{0,6}[a-z0-9"]$/);

/** The first individual is fully typed, since a locus's ploidy is inferred from its genotypes. */
function createLocusArbitrary(size) {
  const allele = fc.integer({ min: 1, max: 999 }).map(String);
  return fc
    .tuple(fc.constantFrom(2, 2, 1), fc.array(allele, { minLength: 1, maxLength: 4 }))
    .chain(([copies, alleles]) => {
      const createGenotypeArbitrary = (minLength) =>
        fc.array(fc.constantFrom(...alleles), { minLength, maxLength: copies });
      const rest = fc.array(createGenotypeArbitrary(0), {
        minLength: size - 1,
        maxLength: size - 1,
      });
      return fc.tuple(createGenotypeArbitrary(copies), rest).map(([first, others]) => ({
        kind: copies === 2 ? "codominant" : "haploid",
        called: [first, ...others],
      }));
    });
}

const createDatasetArbitrary = (name) =>
  fc.uniqueArray(name, { minLength: 1, maxLength: 8 }).chain((ids) =>
    fc
      .record({
        populations: fc.uniqueArray(name, { minLength: 1, maxLength: 3 }),
        loci: fc.uniqueArray(fc.tuple(name, createLocusArbitrary(ids.length)), {
          minLength: 1,
          maxLength: 5,
          selector: ([name]) => name,
        }),
      })
      .map(({ populations, loci }) => ({
        ids,
        populations: groupByLabel(
          ids.map((_, i) => populations[Math.floor((i * populations.length) / ids.length)]),
        ),
        loci: loci.map(([name, { kind, called }]) =>
          buildLocus({ name, kind }, called, [...ids.keys()]),
        ),
        labels: new Map(),
      })),
  );

function writeText(dataset, format) {
  const { chunks, warnings } = writeDataset(dataset, format);
  return { text: [...chunks].join(""), warnings };
}

async function checkRoundTrip(dataset, format, preservesNames) {
  const reread = await readContent(writeText(dataset, format).text);
  expect(reread.format).toBe(format);
  expect(formatGenotypes(reread.dataset)).toEqual(formatGenotypes(dataset));
  expect(reread.dataset.populations.index).toEqual(dataset.populations.index);
  if (!preservesNames) return;
  expect(reread.dataset.ids).toEqual(dataset.ids);
  expect(reread.dataset.loci).toEqual(dataset.loci);
  if (WRITERS[format].extension === "csv")
    expect(reread.dataset.populations).toEqual(dataset.populations);
}

test.each(FORMATS)("a dataset round-trips through %s", (format) =>
  fc.assert(
    fc.asyncProperty(createDatasetArbitrary(ALPHANUMERIC_NAME), (dataset) =>
      checkRoundTrip(dataset, format, true),
    ),
    { seed: 1, numRuns: RUN_COUNT },
  ),
);

test.each(FORMATS)("names with special characters round-trip through %s", (format) =>
  fc.assert(
    fc.asyncProperty(createDatasetArbitrary(SPECIAL_CHARACTER_NAME), (dataset) =>
      checkRoundTrip(dataset, format, WRITERS[format].extension === "csv"),
    ),
    { seed: 2, numRuns: RUN_COUNT },
  ),
);

test.each(FORMATS)(
  "%s escapes text that a spreadsheet would evaluate as a formula",
  async (format) => {
    const dataset = await readDataset(
      joinLines("id,pop,@L1,L2", "=1+1,+P,1/2,1/1", "-cmd,+P,2/2,1/2"),
    );
    expect(writeText(dataset, format).text).not.toMatch(/(^|[,\t])"?[=+@]|(^|[,\t])-c/m);
  },
);

test.each(["genepop", "structure", "genalex"])(
  "%s writes bases as digits that match the original again",
  async (format) => {
    const dataset = await readDataset(joinLines("id,S1,S2,S3", "a,AG,CT,G-", "b,GG,CC,GG"));
    const { text, warnings } = writeText(dataset, format);
    expect(warnings[0]).toMatch(/A=1 C=2 G=3 T=4/);
    expect(matchLoci(dataset, await readDataset(text)).sample.loci).toEqual(dataset.loci);
  },
);

test("other alleles are numbered with a warning, and individuals are sorted by population", async () => {
  const dataset = await readDataset(
    joinLines("id,pop,L1", "a,P,120.2/124", "b,Q,124/124", "c,P,120.2/120.2"),
  );
  const { text, warnings } = writeText(dataset, "genepop");
  expect(text).toBe(
    joinLines("Populations: P; Q", "L1", "Pop", "a , 001002", "c , 001001", "Pop", "b , 002002"),
  );
  expect(warnings.join()).toMatch(/L1 \(120\.2=1, 124=2\).*sorted by population/);
});

test("bands round-trip through GenAlEx", async () => {
  const dataset = await readDataset(joinLines("id,b1,b2,b3", "a,0,1,NA", "b,1,1,0"));
  expect((await readDataset(writeText(dataset, "genalex").text)).loci).toEqual(dataset.loci);
});

test("rubias keeps sample types and reporting units", async () => {
  const text = joinLines(
    "sample_type,repunit,collection,indiv,S1,S1.1",
    "reference,East,Tay,a,-,G",
    "mixture,NA,haul,b,NA,NA",
  );
  const dataset = await readDataset(text);
  expect(getLabels(dataset.reportingGroups)).toEqual(["East", ""]);
  expect(writeText(dataset, "rubias")).toEqual({ text, warnings: [] });
});
