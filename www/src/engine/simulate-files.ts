// Serialises a simulation as genotype files and a side table of true populations.

import { getCalledAlleles } from "../formats/dataset/locus.ts";
import { joinIntoChunks, writeDataset } from "../formats/write.ts";
import { formatCsvCell, formatGenotypeRows, generateLines } from "../formats/writers/writer.ts";
import type { Dataset, Grouping } from "../model/dataset.ts";
import type { Grouping as EngineGrouping, Example, Recipe, Truth } from "../model/engine-types.ts";
import { InputError } from "../model/errors.ts";
import { getLabels, groupByLabel } from "../model/grouping.ts";
import { type Design, type FileRole, TRUTH_COLUMN } from "../model/inputs.ts";
import { formatTruncatedList, quoteText } from "../model/text-format.ts";
import { listExamples, Simulation } from "./wasm.ts";

export interface SimulatedFile {
  name: string;
  role: FileRole;
  /** The file's text. It can be iterated only once. */
  chunks: Iterable<string>;
}

export interface SimulatedFiles {
  files: SimulatedFile[];
  design: Design;
  truth: Pick<Truth, "fst" | "shares" | "counts" | "withheld"> & { populations: string[] };
}

/** Larger sets of SNPs are written as VCF, which is read as a stream. */
const MAX_TABLE_GENOTYPE_COUNT = 20e6;
const UNIT_COLUMN = "unit";

export function findExample(name: string): Example {
  const example = listExamples().find((example) => example.name === name);
  if (example) return example;
  const names = listExamples().map((example) => example.name);
  throw new InputError({
    found: `There is no example ${quoteText(name)}.`,
    fix: `Choose from ${formatTruncatedList(names)}.`,
  });
}

export function simulateFiles(recipe: Recipe, seed: number): SimulatedFiles {
  const simulation = new Simulation(recipe, seed);
  try {
    return writeSimulationFiles(simulation);
  } finally {
    simulation.free();
  }
}

function writeSimulationFiles(simulation: Simulation): SimulatedFiles {
  const { marker, loci, truth, units, collections, groups } = simulation.getLabels();
  const toLabels = ({ names, index }: EngineGrouping) =>
    index.map((groupIndex) => names[groupIndex ?? -1] ?? "");
  const createDataset = (isBaseline: boolean, ids: string[], populations: Grouping): Dataset => ({
    ids,
    populations,
    labels: new Map(),
    isReference: ids.map(() => isBaseline),
    loci: loci.map(({ name, alleles }, locus) => ({
      name,
      alleles,
      kind: marker === "aflp" ? "band" : "codominant",
      genotypes: [...simulation.getGenotypes(isBaseline, locus)],
      calls: simulation.getCalls(isBaseline, locus),
    })),
  });
  const createFile = (
    stem: string,
    role: FileRole,
    data: Dataset,
    useRubiasLayout: boolean,
  ): SimulatedFile => {
    const isLarge = marker === "snp" && data.ids.length * loci.length > MAX_TABLE_GENOTYPE_COUNT;
    if (isLarge && !useRubiasLayout)
      return { name: `${stem}.vcf`, role, chunks: joinIntoChunks(writeVcfLines(data)) };
    const chunks = useRubiasLayout
      ? writeDataset(data, "rubias").chunks
      : joinIntoChunks(writeTableLines(data));
    return { name: `${stem}.csv`, role, chunks };
  };

  // Ids and site names must not disclose the names of the true populations.
  const truePopulations = toLabels(truth.populations);
  const ids = truePopulations.map((_, i) => `${collections ? "fish" : "ind"}${i + 1}`);
  const sites = truth.populations.index.map((site) =>
    collections ? "catch" : `site${(site ?? 0) + 1}`,
  );
  const files = [
    createFile(
      collections ? "simulated-catch" : "simulated-sample",
      "sample",
      createDataset(false, ids, groupByLabel(sites)),
      !!collections,
    ),
  ];
  if (collections) {
    const names = toLabels(collections);
    const baseline = createDataset(
      true,
      names.map((name, i) => `${name}_${i + 1}`),
      groupByLabel(names),
    );
    const groupNames = groups && toLabels(groups);
    if (groupNames)
      baseline.reportingGroups = groupByLabel(
        collections.index.map((collection) => groupNames[collection ?? -1]),
      );
    files.push(createFile("simulated-baseline", "baseline", baseline, true));
  }
  const columns: [string, string[]][] = [
    ["id", ids],
    [TRUTH_COLUMN, truePopulations],
  ];
  if (units) columns.push([UNIT_COLUMN, toLabels(units)]);
  if (files[0].name.endsWith(".vcf")) columns.push(["population", sites]);
  const rows = [
    columns.map(([heading]) => heading),
    ...ids.map((_, i) => columns.map(([, cells]) => cells[i])),
  ];
  files.push({
    name: "simulated-truth.csv",
    role: "labels",
    chunks: joinIntoChunks(rows.map((row) => row.map(formatCsvCell).join())),
  });

  const { fst, shares, counts, withheld, populations } = truth;
  return {
    files,
    design: units ? { units: UNIT_COLUMN } : {},
    truth: { fst, shares, counts, withheld, populations: populations.names },
  };
}

function writeTableLines({ ids, loci, populations }: Dataset): Iterable<string> {
  const sites = populations ? getLabels(populations) : [];
  const rows = formatGenotypeRows(
    [...ids.keys()],
    loci,
    ",",
    (alleles) => alleles.join("/") || "NA",
  );
  const header = ["id", "population", ...loci.map(({ name }) => name)].join();
  return generateLines([header], rows, ([i, row]) => [`${ids[i]},${sites[i]},${row}`]);
}

function writeVcfLines({ ids, loci }: Dataset): Iterable<string> {
  const header = `#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t${ids.join("\t")}`;
  const cells = ids.map(() => "");
  return generateLines(["##fileformat=VCFv4.2", header], loci.entries(), ([position, locus]) => {
    const [reference = "N", alternative = "."] = locus.alleles;
    const toAlleleIndexes = (alleles: string[]) =>
      alleles.map((allele) => locus.alleles.indexOf(allele));
    const genotypeTexts = getCalledAlleles(locus).map(
      (alleles) => toAlleleIndexes(alleles).join("/") || "./.",
    );
    for (let i = 0; i < cells.length; i++) cells[i] = genotypeTexts[locus.calls[i]];
    const site = ["simulated", position + 1, locus.name, reference, alternative];
    return [`${site.join("\t")}\t.\t.\t.\tGT\t${cells.join("\t")}`];
  });
}
