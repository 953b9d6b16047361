import { expect, test } from "vitest";
import { matchLoci } from "../../www/src/engine/match-loci.ts";
import {
  catchInputError,
  formatGenotypes,
  joinLines,
  readDataset,
  readFixture,
} from "../formats/files.ts";
import "../support/engine.ts";

/** A dataset from each locus's genotypes, repeated `repeatCount` times. */
function createDataset(loci, repeatCount = 1) {
  const columns = Object.values(loci).map((genotypes) => genotypes.split(" "));
  const rows = Array.from({ length: columns[0].length * repeatCount }, (_, i) =>
    [`f${i}`, ...columns.map((cells) => cells[i % cells.length])].join(),
  );
  return readDataset(joinLines(["id", ...Object.keys(loci)].join(), ...rows));
}

const matchGenotypes = async (baseline, sample, repeatCount = 1) =>
  matchLoci(await createDataset(baseline, 10), await createDataset(sample, repeatCount));

const SNPS = { "S-1": "A/G A/A G/G", "S-2": "C/T C/C T/T", "S-3": "G/T G/G T/T" };
const SIZES = {
  M1: "140/144 148/152 144/156",
  M2: "90/92 94/94 92/92",
  M3: "200/204 204/204 200/200",
};

test("loci are matched by name regardless of order, case or punctuation", async () => {
  const matched = await matchGenotypes(SNPS, { "s.3": "T/T", extra: "A/A", "S-1": "A/G" });
  expect(matched).toMatchObject({
    sharedLocusCount: 2,
    baselineOnly: ["S-2"],
    sampleOnly: ["extra"],
    excludedLoci: [],
  });
  expect(formatGenotypes(matched.sample)).toEqual([["A/G"], ["T/T"]]);
  expect(matched.warnings[0]).toMatch(/S-3 = s\.3/);
});

test("a normalised name that is ambiguous between two loci matches neither", async () => {
  const matched = await matchGenotypes(
    { "S-1-2": "A/G", "S-12": "A/G", T: "A/C" },
    { "S.12": "A/G", T: "A/A" },
  );
  expect(matched.baselineOnly).toEqual(["S-1-2", "S-12"]);
});

test("both datasets have the union of the alleles, and a single individual retains its novel ones", async () => {
  const { baseline, sample, excludedLoci } = await matchGenotypes(SIZES, {
    M1: "138/160",
    M2: "90/92",
    M3: "200/200",
  });
  expect(excludedLoci).toEqual([]);
  expect(baseline.loci[0].alleles).toEqual(["138", "140", "144", "148", "152", "156", "160"]);
  expect(sample.loci[0].alleles).toEqual(baseline.loci[0].alleles);
  expect(formatGenotypes(baseline)[0].slice(0, 2)).toEqual(["140/144", "148/152"]);
  expect(formatGenotypes(sample)[0]).toEqual(["138/160"]);
});

test("a SNP that is fixed in the baseline may have its other allele in the sample", async () => {
  const matched = await matchGenotypes({ ...SNPS, fixed: "A/A" }, { ...SNPS, fixed: "G/G" }, 20);
  expect(matched.sharedLocusCount).toBe(4);
});

test("digits are recoded to bases on either side", async () => {
  const digits = { "S-1": "1/3 1/1 3/3", "S-2": "2/4 2/2 4/4", "S-3": "3/4 3/3 4/4" };
  for (const matched of [await matchGenotypes(SNPS, digits), await matchGenotypes(digits, SNPS)]) {
    expect(matched.warnings).toEqual([expect.stringMatching(/A=1 C=2 G=3 T=4/)]);
    expect(formatGenotypes(matched.sample)[1]).toEqual(["C/T", "C/C", "T/T"]);
    expect(matched.baseline.loci[1].alleles).toEqual(["C", "T"]);
  }
});

test("the opposite strand is recoded, and strand-ambiguous loci are listed", async () => {
  const matched = await matchGenotypes(
    { ...SNPS, ambiguous: "A/T" },
    { ...SNPS, "S-1": "T/C T/T C/C", ambiguous: "A/T" },
  );
  expect(formatGenotypes(matched.sample)[0]).toEqual(["A/G", "A/A", "G/G"]);
  expect(matched.warnings).toEqual([
    expect.stringMatching(/strand.*S-1/),
    expect.stringMatching(/strand.*ambiguous/),
  ]);
});

test("sizes are recoded if exactly one shift matches", async () => {
  const matched = await matchGenotypes(SIZES, { ...SIZES, M1: "141/145 149/153 145/157" });
  expect(formatGenotypes(matched.sample)[0]).toEqual(["140/144", "148/152", "144/156"]);
  expect(matched.warnings).toEqual([expect.stringMatching(/M1 \(sizes 1 higher/)]);
});

test("a shift by one repeat length is reported", async () => {
  const formatShiftedSizes = (shift) =>
    [0, 0, 0, 0, 0, 0, 4, 8, 8, 12]
      .map((size) => `${140 + size + shift}/${140 + size + shift}`)
      .join(" ");
  const matched = await matchGenotypes(
    { M1: formatShiftedSizes(0) },
    { M1: formatShiftedSizes(4) },
    5,
  );
  expect(matched.warnings[0]).toMatch(/Kept as written.* M1 \(sizes 4 higher/);
});

test.each([
  ["sizes that match under several shifts", SIZES, { M2: "91/93 93/93 91/91" }],
  ["a SNP with another second allele", SNPS, { "S-2": "C/A C/C A/A" }],
])("a locus is excluded for %s", async (_, loci, change) => {
  const matched = await matchGenotypes(loci, { ...loci, ...change }, 10);
  expect(matched).toMatchObject({ sharedLocusCount: 2, excludedLoci: Object.keys(change) });
  expect(matched.warnings[0]).toContain(Object.keys(change)[0]);
});

test("a locus of another ploidy is excluded", async () => {
  const sample = await readDataset(joinLines("id,S-1,S-2,S-3", "a,A,C/T,G/G"), {
    columns: { "S-1": "haploid" },
  });
  expect(matchLoci(await createDataset(SNPS), sample).excludedLoci).toEqual(["S-1"]);
});

test.each([
  [SNPS, { "S-1": "1/2", "S-2": "1/1", "S-3": "2/2" }],
  [SIZES, { M1: "1/2", M2: "1/3", M3: "2/2" }],
])("ranks are rejected at any sample size", async (baseline, sample) => {
  expect((await catchInputError(matchGenotypes(baseline, sample))).message).toMatch(
    /different allele codings/,
  );
});

test("files that share no locus are rejected", async () => {
  expect((await catchInputError(matchGenotypes(SNPS, SIZES))).message).toMatch(/share no locus/);
});

test("unnamed loci are matched by position only with byPosition", async () => {
  const [baseline, sample] = [
    await readDataset(readFixture("trout.gen")),
    await readDataset(readFixture("trout.arp")),
  ];
  expect((await catchInputError(() => matchLoci(baseline, sample))).message).toMatch(
    /sample does not name its loci/,
  );
  expect(matchLoci(baseline, sample, { byPosition: true }).sample.loci).toEqual(baseline.loci);
});

test("a stock that is fixed for a novel allele retains the locus, with a warning", async () => {
  const matched = await matchGenotypes(SIZES, { ...SIZES, M1: "170/170" }, 30);
  expect(matched.sharedLocusCount).toBe(3);
  expect(matched.warnings[0]).toMatch(/Kept as written.* M1/);
});
