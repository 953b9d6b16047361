import type { Diversity } from "../../model/engine-types.ts";
import { createFixedFormatter, formatPercent, formatPValue } from "../../model/number-format.ts";
import type { Report } from "../../model/report.ts";
import {
  type Column,
  createMatrixTable,
  createTable,
  type ResultTable,
} from "../../model/result-table.ts";
import { createSubjectColumns, listIndividuals } from "../shared/subjects.ts";

const DIVERSITY_COLUMNS: Column<{ diversity: Diversity }>[] = [
  {
    heading: "Richness",
    getValue: ({ diversity }) => diversity.richness,
    formatValue: createFixedFormatter(2),
  },
  {
    heading: "Ho",
    getValue: ({ diversity }) => diversity.observedHeterozygosity,
    formatValue: createFixedFormatter(3),
  },
  {
    heading: "He",
    getValue: ({ diversity }) => diversity.expectedHeterozygosity,
    formatValue: createFixedFormatter(3),
  },
  {
    heading: "FIS",
    getValue: ({ diversity }) => diversity.fis,
    formatValue: createFixedFormatter(3),
  },
];

export function createSummaryTables(report: Report<"summary">): ResultTable[] {
  const { populations, loci, hardyWeinberg, pairwise, pca, individualCallRates } = report.result;
  const names = populations.map(({ name }) => name);
  const untyped = new Set(pca.untyped);
  const createPairwiseTable = (name: string, title: string, cells: (number | null)[][]) =>
    createMatrixTable(
      { name, title },
      ["Population", names],
      names,
      cells,
      createFixedFormatter(3),
    );
  return [
    createTable({ name: "populations", title: "Populations", isSummary: true }, populations, [
      { heading: "Population", getValue: ({ name }) => name },
      { heading: "Individuals", getValue: ({ size }) => size },
      { heading: "Call rate", getValue: ({ callRate }) => callRate, formatValue: formatPercent },
      {
        heading: "Alleles",
        getValue: ({ meanAlleles }) => meanAlleles,
        formatValue: createFixedFormatter(2),
      },
      ...DIVERSITY_COLUMNS,
      {
        heading: "Loci out of HWE",
        getValue: (_, p) => hardyWeinberg.byPopulation[p]?.significant,
      },
    ]),
    createTable({ name: "loci", title: "Loci" }, loci, [
      { heading: "Locus", getValue: (_, l) => report.subjects.loci[l] },
      { heading: "Call rate", getValue: ({ callRate }) => callRate, formatValue: formatPercent },
      { heading: "Alleles", getValue: ({ alleles }) => alleles },
      {
        heading: "Minor allele frequency",
        getValue: (locus) => locus.minorAlleleFrequency,
        formatValue: createFixedFormatter(3),
      },
      ...DIVERSITY_COLUMNS,
      { heading: "FST", getValue: ({ fst }) => fst, formatValue: createFixedFormatter(3) },
      {
        heading: "Populations out of HWE",
        getValue: (_, l) => hardyWeinberg.byLocus[l]?.significant,
      },
    ]),
    createTable(
      { name: "individuals", title: "Individuals", getIndividual: (row) => row },
      listIndividuals(report),
      [
        ...createSubjectColumns(report),
        {
          heading: "Call rate",
          getValue: (i) => individualCallRates[i],
          formatValue: formatPercent,
        },
        ...pca.axes.map(({ scores }, axis) => ({
          heading: `PC${axis + 1}`,
          getValue: (i: number) => (untyped.has(i) ? null : scores[i]),
          formatValue: createFixedFormatter(2),
          isDetail: axis >= 2,
        })),
      ],
    ),
    createTable(
      {
        name: "hardy-weinberg",
        title: "Hardy-Weinberg departures",
        note: "q is P corrected for the number of tests.",
      },
      hardyWeinberg.departures,
      [
        { heading: "Population", getValue: ({ population }) => names[population] },
        { heading: "Locus", getValue: ({ locus }) => report.subjects.loci[locus] },
        { heading: "FIS", getValue: ({ fis }) => fis, formatValue: createFixedFormatter(3) },
        { heading: "P", getValue: ({ p }) => p, formatValue: formatPValue },
        { heading: "q", getValue: ({ q }) => q, formatValue: formatPValue },
      ],
    ),
    ...(pairwise
      ? [
          createPairwiseTable("fst", "Pairwise FST", pairwise.fst),
          createPairwiseTable("da", "Pairwise DA", pairwise.da),
        ]
      : []),
  ];
}
