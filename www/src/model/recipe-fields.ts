import type { Recipe } from "./engine-types.ts";
import type { Field } from "./fields.ts";

type FieldRow = [keyof Recipe, string, Field["type"], string, Partial<Field>?];

const createFields = (rows: FieldRow[]) =>
  rows.map(([key, label, type, help, overrides]) => ({ ...overrides, key, label, type, help }));

/** The simulator's settings, by section. */
export const RECIPE_FIELDS: Record<string, Field<keyof Recipe>[]> = {
  Essentials: createFields([
    ["populations", "Populations", "count", "How many there truly are."],
    ["fst", "FST", "number", "How far they have drifted apart, within a group."],
    ["individuals", "Individuals", "count", "The size of the whole sample or catch."],
    [
      "marker",
      "Marker",
      "choice",
      "The kind of locus.",
      {
        choices: {
          microsatellite: "Microsatellites",
          microhaplotype: "Microhaplotypes",
          snp: "SNPs",
          aflp: "AFLP bands",
        },
      },
    ],
    ["loci", "Loci", "count", "How many are typed."],
    [
      "shares",
      "Shares",
      "numbers",
      "Each population's part of the sample, on any scale.",
      { emptyDescription: "equal" },
    ],
    [
      "baselineSizes",
      "Baseline sizes",
      "counts",
      "One number for all populations, or one for each.",
      { emptyDescription: "no baseline" },
    ],
    [
      "withheld",
      "Withheld stocks",
      "counts",
      "Populations left out of the baseline, numbered from 0.",
      { emptyDescription: "none" },
    ],
  ]),
  History: createFields([
    [
      "model",
      "Model",
      "choice",
      "How the populations came to differ.",
      {
        choices: {
          drift: "Drift to an FST",
          island: "Island migration",
          steppingStone: "Stepping-stone migration",
          distances: "Fitted to distances",
        },
      },
    ],
    ["names", "Names", "names", "One for each population.", { emptyDescription: "Pop1, Pop2, …" }],
    ["groups", "Groups", "count", "Sets of related populations, which are also reporting groups."],
    ["groupFst", "FST among groups", "number", "How far the groups' ancestors have drifted apart."],
    ["migrants", "Migrants (Nm)", "number", "Immigrants into each population in a generation."],
    [
      "populationSize",
      "Population size",
      "count",
      "Individuals in each population, under migration.",
    ],
    [
      "mutationRate",
      "Mutation rate",
      "number",
      "For each gene copy and generation, under migration.",
    ],
    ["generations", "Generations", "count", "How long migration and drift go on."],
    [
      "distances",
      "Distances",
      "numbers",
      "Nei's DA as a lower triangle, by rows.",
      { emptyDescription: "none" },
    ],
  ]),
  Markers: createFields([
    ["alleles", "Alleles", "count", "The possible alleles of a microsatellite or microhaplotype."],
    ["evenness", "Evenness", "number", "Lower values give more rare alleles."],
    ["snpsPerTag", "SNPs on a RAD tag", "count", "These are inherited together."],
    ["missing", "Missing", "number", "The chance that a genotype is missing."],
    ["errorRate", "Error rate", "number", "The chance that a gene copy or band is misread."],
    ["nullAlleles", "Null allele frequency", "number", "At the loci that have one."],
    ["nullLoci", "Loci with a null allele", "number", "As a share of all loci."],
  ]),
  Sampling: createFields([
    ["unitSize", "Sampling unit size", "count", "Individuals known to share an origin."],
    ["inbreeding", "FIS", "number", "The inbreeding within populations."],
    ["siblings", "Siblings", "number", "The share of the sample that comes in full-sib families."],
    ["familySize", "Family size", "count", "Individuals in each family."],
    [
      "admixed",
      "Admixed",
      "number",
      "The share with up to half their ancestry from another population.",
    ],
    [
      "randomCounts",
      "Random counts",
      "switch",
      "Draw each individual's population, rather than meet the shares exactly.",
    ],
  ]),
};
