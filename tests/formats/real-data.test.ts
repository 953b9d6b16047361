import { readdirSync, readFileSync } from "node:fs";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { matchLoci } from "../../www/src/engine/match-loci.ts";
import { countDataset } from "../../www/src/formats/dataset/counts.ts";
import { selectIndividuals } from "../../www/src/formats/dataset/subset.ts";
import { readFile } from "../../www/src/formats/read.ts";
import { joinSideTable, readAnyFile } from "../../www/src/formats/side-table.ts";
import { getSharedDataPath, hasSharedData } from "../support/shared-data.ts";
import { catchInputError, formatGenotypes, loadSource } from "./files.ts";
import "../support/engine.ts";

const readSharedFile = (path, options = {}) =>
  readFile(loadSource(getSharedDataPath(path)), options);
const readSharedDataset = async (path) => (await readSharedFile(path)).dataset;
const joinSharedTable = async (dataset, path) =>
  joinSideTable(dataset, (await readAnyFile(loadSource(getSharedDataPath(path)))).table).dataset;

function readExpectedCounts(directory) {
  if (!hasSharedData) return [];
  const text = readFileSync(getSharedDataPath(`formats/${directory}/expected.tsv`), "utf8");
  const { data } = Papa.parse(text, {
    header: true,
    delimiter: "\t",
    skipEmptyLines: true,
    dynamicTyping: true,
  });
  return data.map((row) => ({ ...row, path: `formats/${directory}/${row.file}` }));
}

const OPTIONS_BY_FILE = {
  "structure/adegenet_nancycats.str": { labelColumns: 3 },
  "structure/snpio_pops_1row.str": { labelColumns: 2, layout: "two-column" },
  "structure/landgen_dataNm1.str": { labelColumns: 2, layout: "haploid" },
  "baps/diploid.txt": { rowsPerIndividual: 2 },
  "table/blueback_baseline.csv": { columns: { Code: "population" } },
};

const POPULATION_MAPS = {
  "vcf/stacks_pectis.vcf": "formats/real/vcf/stacks_pectis.popmap.csv",
  "vcf_popmap.vcf": "formats/tricky/vcf_popmap.txt",
};

const ERROR_PATTERNS = {
  "gp_short_row.gen": /line 8: alder3 has 2 genotypes for 3 loci/,
  "st_odd_rows.str": /alder2 has one row/,
  "st_ragged.str": /line 9: birch1 has 2 alleles for 3 loci/,
  "gx_wrong_count.csv": /7 samples.* 6/,
  "tb_dosage_or_haploid.csv": /genotype classes or haploid alleles/,
  "tb_excel_dates.csv": /alder1 at Kx1 holds a date, 02-Jan/,
  "rb_collection_two_units.csv": /Alder .* North and South/,
  "rb_odd_columns.csv": /Sn_c-35 has one allele column/,
};

describe.skipIf(!hasSharedData)("real data", () => {
  const files = [...readExpectedCounts("real"), ...readExpectedCounts("tricky")];

  test.each(files.filter(({ format }) => format !== "error"))(
    "$file has the expected counts",
    async (row) => {
      const { format, dataset } = await readSharedFile(row.path, OPTIONS_BY_FILE[row.file]);
      const map = POPULATION_MAPS[row.file];
      const { individuals, loci, populations, alleles, missing_genotypes: missingGenotypes } = row;
      expect(format).toBe(row.format);
      expect(countDataset(map ? await joinSharedTable(dataset, map) : dataset)).toEqual({
        individuals,
        loci,
        populations,
        alleles,
        missingGenotypes,
      });
    },
  );

  test.each(files.filter(({ format }) => format === "error"))("$file is rejected", async (row) => {
    expect((await catchInputError(readSharedFile(row.path))).message).toMatch(
      ERROR_PATTERNS[row.file],
    );
  });

  test.each(files.filter((row) => row.ambiguous === "yes" && OPTIONS_BY_FILE[row.file]))(
    "$file requests the ambiguous option",
    async (row) => {
      const { option, values } = (await catchInputError(readSharedFile(row.path))).problem.question;
      expect(values).toContain(OPTIONS_BY_FILE[row.file][option]);
    },
  );

  const matchPair = async (baseline, sample) =>
    matchLoci(
      await readSharedDataset(`formats/tricky/pair_${baseline}`),
      await readSharedDataset(`formats/tricky/pair_${sample}`),
    );

  test.each([
    ["snp", "reordered.csv", /^$/],
    ["snp", "case.csv", /letter case/],
    ["snp", "dots.csv", /punctuation/],
    ["snp", "acgt_as_1234.csv", /A=1 C=2 G=3 T=4/],
    ["snp", "other_strand.csv", /strand.*Sn_a-11/],
    ["msat", "shifted.gen", /Kx1/],
    ["msat", "unpadded.csv", /^$/],
  ])(
    "the %s mixture %s matches to the same loci as the unmodified mixture",
    async (kind, name, warning) => {
      const extension = kind === "snp" ? "csv" : "gen";
      const expected = await matchPair(
        `${kind}_baseline.${extension}`,
        `${kind}_mix_plain.${extension}`,
      );
      const matched = await matchPair(`${kind}_baseline.${extension}`, `${kind}_mix_${name}`);
      expect(matched.sample.loci).toEqual(expected.sample.loci);
      expect(matched.warnings.join()).toMatch(warning);
    },
  );

  test("partial loci, digit widths, swapped VCF alleles and incompatible codings", async () => {
    expect(await matchPair("snp_baseline.csv", "snp_mix_partial_loci.csv")).toMatchObject({
      sharedLocusCount: 2,
      baselineOnly: ["Sn_c-35"],
      sampleOnly: ["Sn_z-9"],
    });
    expect(await matchPair("width_baseline.gen", "width_mix.gen")).toMatchObject({
      sharedLocusCount: 3,
      warnings: [],
    });
    expect(
      formatGenotypes((await matchPair("vcf_baseline.vcf", "vcf_mix_swapped.vcf")).sample)[0][0],
    ).toBe("A/A");
    expect(
      (await catchInputError(matchPair("snp_baseline.csv", "snp_mix_coded_1_2.csv"))).message,
    ).toMatch(/allele coding/);
    expect(
      (await catchInputError(matchPair("msat_baseline.gen", "msat_mix_two_digit.gen"))).message,
    ).toMatch(/allele coding/);
  });

  test.each([
    ["alewife", "alewife_bycatch_mix", 11],
    ["blueback", "blueback_bycatch_mix", 13],
    ["chinook", "chinook_mix", 91],
    ["small_chinook_ref", "small_chinook_mix", 91],
  ])(
    "%s and %s keep every locus, in catches of any size",
    async (baselineName, sampleName, loci) => {
      const baseline = await readSharedDataset(`stocks/${baselineName}.csv.gz`);
      const sample = await readSharedDataset(`stocks/${sampleName}.csv.gz`);
      const smallSubsets = [1, 2, 3, 10].flatMap((size) =>
        [0, 30, 60].map((start) => Array.from({ length: size }, (_, i) => start + i)),
      );
      for (const indexes of [[...sample.ids.keys()], ...smallSubsets]) {
        expect(matchLoci(baseline, selectIndividuals(sample, indexes)).sharedLocusCount).toBe(loci);
      }
    },
  );

  test("every clustering data set reads with no options, and joins its side table", async () => {
    const names = readdirSync(getSharedDataPath("clusters")).filter(
      (name) => !name.includes("labels"),
    );
    const datasets = Object.fromEntries(
      await Promise.all(
        names.map(async (name) => [name, await readSharedDataset(`clusters/${name}`)]),
      ),
    );
    expect(countDataset(datasets["aflp_aphanomyces.tsv"])).toMatchObject({
      individuals: 187,
      loci: 56,
    });
    expect(countDataset(datasets["eHGDP.gen.gz"])).toMatchObject({ individuals: 1350, loci: 678 });
    expect(
      (await joinSharedTable(datasets["eHGDP.gen.gz"], "clusters/eHGDP.labels.tsv")).labels.get(
        "Region",
      ).names,
    ).toHaveLength(7);
    const cattle = await joinSharedTable(datasets["microbov.gen"], "clusters/microbov.labels.tsv");
    expect(cattle.populations).toEqual(cattle.labels.get("breed"));
  });
});
