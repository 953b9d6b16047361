import type { Proportion, UnitEvidence } from "../../model/engine-types.ts";
import { createFixedFormatter, formatPercent } from "../../model/number-format.ts";
import { createClusterNames, UNASSIGNED_LABEL } from "../../model/population-names.ts";
import type { Report } from "../../model/report.ts";
import {
  type Column,
  createMatrixTable,
  createTable,
  type ResultTable,
} from "../../model/result-table.ts";
import { createSubjectColumns, getGroupName, listIndividuals } from "../shared/subjects.ts";
import {
  getUnitsByIndividual,
  hasReportingGroups,
  listNonEmptySources,
  type Share,
  sortByCount,
} from "./sources.ts";

export function createBapsTables(report: Report<"baps">): ResultTable[] {
  const { groups, sources, sites, withoutBaseline, probabilityOfK, runs } = report.result;
  const nonEmptySources = listNonEmptySources(report);
  const nonEmptyNames = nonEmptySources.map((source) => sources[source].name);
  const isGrouped = hasReportingGroups(report);
  const tables = [
    isGrouped &&
      createTable(
        { name: "groups", title: "Proportions by group", isSummary: true },
        sortByCount(groups),
        createProportionColumns(report),
      ),
    createTable(
      { name: "proportions", title: "Proportions by source", isSummary: !isGrouped },
      sortByCount(sources),
      createProportionColumns(report),
    ),
    createAllocationTable(report),
    sites &&
      createMatrixTable(
        { name: "sites", title: "Samples by source" },
        ["Sample", sites.names],
        nonEmptyNames,
        sites.counts.map((row) => nonEmptySources.map((source) => row[source])),
      ),
    withoutBaseline &&
      createMatrixTable(
        {
          name: "without-baseline",
          title: "With and without the baseline",
          note: "Columns are the clusters found with no baseline. A source that splits across them may hide an unsampled stock.",
        },
        ["Source", nonEmptyNames],
        createClusterNames(withoutBaseline.k),
        nonEmptySources.map((source) => withoutBaseline.counts[source]),
      ),
    createTable(
      {
        name: "probability-of-k",
        title: "p(k)",
        note: "From the 30 best partitions met. It ignores how many partitions each k has.",
      },
      probabilityOfK,
      [
        { heading: "k", getValue: ({ k }) => k },
        {
          heading: "Probability",
          getValue: ({ probability }) => probability,
          formatValue: createFixedFormatter(3),
        },
      ],
    ),
    createTable({ name: "runs", title: "Runs" }, runs, [
      { heading: "Run", getValue: (_, index) => index + 1 },
      { heading: "Bound K", getValue: ({ maxK }) => maxK },
      { heading: "k", getValue: ({ k }) => k },
      {
        heading: "Log marginal likelihood",
        getValue: (run) => run.logMarginalLikelihood,
        formatValue: createFixedFormatter(2),
      },
    ]),
  ];
  return tables.filter((table) => !!table);
}

function createProportionColumns({
  settings: { level },
  subjects,
}: Report<"baps">): (Column<Share> | false)[] {
  const createShareColumn = (heading: string, key: keyof Proportion): Column<Share> => ({
    heading,
    getValue: ({ proportion }) => proportion[key],
    formatValue: formatPercent,
  });
  return [
    { heading: "Source", getValue: ({ name }) => name, isPopulation: true },
    subjects.baselineIndividuals !== null && {
      heading: "In baseline",
      getValue: ({ inBaseline }) => (inBaseline ? "yes" : "no"),
    },
    { heading: "Individuals", getValue: ({ proportion }) => proportion.count },
    createShareColumn("Mean", "mean"),
    createShareColumn("SD", "sd"),
    createShareColumn(`Lower ${formatPercent(level, 0)}`, "lower"),
    createShareColumn(`Upper ${formatPercent(level, 0)}`, "upper"),
  ];
}

function createAllocationTable(report: Report<"baps">): ResultTable {
  const { sources, groups, assignment } = report.result;
  const units = getUnitsByIndividual(report);
  const unitLabels = report.subjects.units;
  const getSource = (i: number) => sources[assignment[i] ?? -1];
  const findSecondBestName = (unit: UnitEvidence) =>
    sources.find(
      (_, s) => s !== unit.source && unit.logBayesFactors[s] === unit.leastLogBayesFactor,
    )?.name ??
    (unit.alone && "A cluster of its own");
  const metadata = {
    name: "allocation",
    title: "Allocation",
    note: "The Bayes factor is for the source given against the next best. The file has it, and the probability, for every source.",
    getIndividual: (row: number) => row,
  };
  const createDetailColumn = (
    heading: string,
    getValue: (unit: UnitEvidence) => number | undefined,
  ): Column<number> => ({
    heading,
    getValue: (i) => units[i] && getValue(units[i]),
    isDetail: true,
  });
  return createTable(metadata, listIndividuals(report), [
    ...createSubjectColumns(report),
    unitLabels && { heading: "Unit", getValue: (i) => getGroupName(unitLabels, i) },
    hasReportingGroups(report) && {
      heading: "Group",
      getValue: (i) => groups[getSource(i)?.group]?.name,
      isPopulation: true,
    },
    {
      heading: "Source",
      getValue: (i) => getSource(i)?.name ?? UNASSIGNED_LABEL,
      isPopulation: true,
    },
    {
      heading: "Probability",
      getValue: (i) => units[i]?.probabilities[units[i].source],
      formatValue: createFixedFormatter(3),
    },
    { heading: "Next best", getValue: (i) => units[i] && findSecondBestName(units[i]) },
    {
      heading: "ln Bayes factor",
      getValue: (i) => units[i]?.leastLogBayesFactor,
      formatValue: createFixedFormatter(2),
    },
    { heading: "Under 10", getValue: (i) => (units[i]?.isUncertain ? "uncertain" : "") },
    ...sources.map(({ name }, s) =>
      createDetailColumn(`P(${name})`, (unit) => unit.probabilities[s]),
    ),
    createDetailColumn("P(alone)", (unit) => unit.alone?.probability),
    ...sources.map(({ name }, s) =>
      createDetailColumn(`ln BF(${name})`, (unit) => unit.logBayesFactors[s]),
    ),
    createDetailColumn("ln BF(alone)", (unit) => unit.alone?.logBayesFactor),
  ]);
}
