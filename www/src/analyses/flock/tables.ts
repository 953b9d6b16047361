import type { View } from "../../model/appearance.ts";
import type { FlockAtK, SiteAssociation } from "../../model/engine-types.ts";
import { createFixedFormatter, formatPValue } from "../../model/number-format.ts";
import { createClusterNames, UNASSIGNED_LABEL } from "../../model/population-names.ts";
import type { Report } from "../../model/report.ts";
import { createMatrixTable, createTable, type ResultTable } from "../../model/result-table.ts";
import { createSubjectColumns, listIndividuals } from "../shared/subjects.ts";
import { getSelectedFit } from "./choices.ts";

export function createFlockTables(report: Report<"flock">, view: View): ResultTable[] {
  const { byK } = report.result;
  const fit = getSelectedFit(report, view);
  const sites = fit.allocation?.sites;
  const runs = byK.flatMap(({ k, runs }) => runs.map((run, index) => ({ k, index, ...run })));
  return [
    ...(fit.allocation ? [createAllocationTable(report, fit)] : []),
    createTable({ name: "plateaus", title: "Plateau record", isSummary: true }, byK, [
      { heading: "k", getValue: ({ k }) => k },
      { heading: "Plateaus", getValue: ({ plateaus }) => plateaus.join(", ") || "none" },
      {
        heading: "Mean LLOD",
        getValue: ({ meanLlod }) => meanLlod,
        formatValue: createFixedFormatter(3),
      },
      {
        heading: "Left out",
        getValue: ({ allocation }) => allocation?.meanLlodLeftOut,
        formatValue: createFixedFormatter(3),
      },
      { heading: "Cycles", getValue: ({ cycles }) => cycles },
      { heading: "Unsettled", getValue: ({ unsettled }) => unsettled },
      { heading: "Aborted", getValue: ({ aborted }) => aborted },
    ]),
    ...(sites ? createSiteTables(sites, fit.k) : []),
    createTable({ name: "runs", title: "Runs" }, runs, [
      { heading: "k", getValue: ({ k }) => k },
      { heading: "Run", getValue: ({ index }) => index + 1 },
      { heading: "Ending", getValue: ({ ending }) => ending },
      { heading: "Iterations", getValue: ({ iterations }) => iterations },
      {
        heading: "Mean LLOD",
        getValue: ({ meanLlod }) => meanLlod,
        formatValue: createFixedFormatter(6),
      },
      { heading: "Plateau", getValue: ({ plateau }) => (plateau === null ? null : plateau + 1) },
    ]),
  ];
}

function createAllocationTable(report: Report<"flock">, { k, assignment, allocation }: FlockAtK) {
  const names = createClusterNames(k);
  const getScores = (i: number) => allocation?.individuals[i];
  const metadata = {
    name: "allocation",
    title: `Allocation at k = ${k}`,
    note: "LLOD is the best log10 likelihood minus the second best. As the FLOCK program prints it, the individual is still in its own cluster, which flatters it; “left out” does not.",
    getIndividual: (row: number) => row,
  };
  return createTable(metadata, listIndividuals(report), [
    ...createSubjectColumns(report),
    {
      heading: "Cluster",
      getValue: (i) => names[assignment[i] ?? -1] ?? UNASSIGNED_LABEL,
      isPopulation: true,
    },
    {
      heading: "Probability",
      getValue: (i) => getScores(i)?.probabilities[assignment[i] ?? -1],
      formatValue: createFixedFormatter(3),
    },
    { heading: "LLOD", getValue: (i) => getScores(i)?.llod, formatValue: createFixedFormatter(2) },
    {
      heading: "LLOD left out",
      getValue: (i) => getScores(i)?.llodLeftOut,
      formatValue: createFixedFormatter(2),
    },
    ...names.map((name, c) => ({
      heading: `P(${name})`,
      getValue: (i: number) => getScores(i)?.probabilities[c],
      isDetail: true,
    })),
    ...names.map((name, c) => ({
      heading: `log10 L(${name})`,
      getValue: (i: number) => getScores(i)?.log10Likelihoods[c],
      isDetail: true,
    })),
  ]);
}

function createSiteTables(
  { names, counts, meanLog10Likelihoods: means, test, pairwise }: SiteAssociation,
  k: number,
) {
  const clusters = createClusterNames(k);
  const tests = [
    ...(test ? [{ name: "All", ...test }] : []),
    ...pairwise.map(({ clusters: [a, b], test }) => ({ name: `${a + 1} and ${b + 1}`, ...test })),
  ];
  const appendDifference = (row: number[] | null) => row && [...row, row[0] - row[1]];
  return [
    createMatrixTable(
      { name: "sites", title: "Sites by cluster" },
      ["Site", names],
      clusters,
      counts,
    ),
    createMatrixTable(
      { name: "site-likelihoods", title: "Mean log10 likelihood by site" },
      ["Site", names],
      k === 2 ? [...clusters, "1 minus 2"] : clusters,
      k === 2 ? means.map(appendDifference) : means,
      createFixedFormatter(2),
    ),
    createTable({ name: "site-tests", title: "Tests of sites against clusters" }, tests, [
      { heading: "Clusters", getValue: ({ name }) => name },
      {
        heading: "Chi-square",
        getValue: ({ statistic }) => statistic,
        formatValue: createFixedFormatter(1),
      },
      { heading: "df", getValue: ({ degreesOfFreedom }) => degreesOfFreedom },
      { heading: "P", getValue: (test) => test.pValue, formatValue: formatPValue },
      {
        heading: "Expected counts",
        getValue: ({ isSparse }) => (isSparse ? "many under 5" : "adequate"),
      },
    ]),
  ];
}
