import type { EstimateErrors, GroupAllocation, GroupVerdict } from "../../model/engine-types.ts";
import { createFixedFormatter, formatPercent } from "../../model/number-format.ts";
import type { Report } from "../../model/report.ts";
import { type Column, createTable, type ResultTable } from "../../model/result-table.ts";

export const VERDICT_LABELS: Record<GroupVerdict, string> = {
  passes: "passes",
  borderline: "borderline",
  fails: "fails",
  tooFewFish: "too few fish",
  untested: "untested",
};

const createErrorColumns = <Row>(
  getErrors: (row: Row, index: number) => EstimateErrors,
): Column<Row>[] =>
  Object.entries({
    bias: "Bias",
    rmse: "RMSE",
    error90: "90% of errors within",
    coverage: "Coverage",
    intervalWidth: "Interval width",
  }).map(([key, heading]) => ({
    heading,
    getValue: (row, index) => getErrors(row, index)[key as keyof EstimateErrors],
    formatValue: formatPercent,
  }));

export function createEvaluateTables({ result, subjects }: Report<"evaluate">): ResultTable[] {
  const { groups, pure, proof, mixtures, sweep, unknown, loci, sampleSizes, selfAssignment } =
    result;
  const formatLargestParts = (groupParts: GroupAllocation[]) =>
    groupParts
      .slice(0, 3)
      .map(({ group, share }) => `${groups[group].name} ${formatPercent(share, 0)}`)
      .join(", ");
  const groupColumn: Column<{ name: string }> = {
    heading: "Group",
    getValue: ({ name }) => name,
    isPopulation: true,
  };
  const tables = [
    createTable(
      {
        name: "verdicts",
        title: "Verdicts",
        note: "The two tests give a group's mean estimate when it is the whole mixture.",
        isSummary: true,
      },
      groups,
      [
        groupColumn,
        { heading: "Fish", getValue: ({ fish }) => fish },
        { heading: "Verdict", getValue: ({ verdict }) => VERDICT_LABELS[verdict] },
        pure && {
          heading: "100% simulation",
          getValue: (_, g) => pure[g].correct,
          formatValue: formatPercent,
        },
        proof && {
          heading: "Proof test",
          getValue: (_, g) => proof[g]?.correct,
          formatValue: formatPercent,
        },
        {
          heading: "Single fish",
          getValue: (_, g) => selfAssignment.recall[g],
          formatValue: formatPercent,
        },
        {
          heading: "Confused with",
          getValue: ({ confusedWith }) => formatLargestParts(confusedWith),
        },
      ],
    ),
    mixtures &&
      createTable({ name: "mixtures", title: "Realistic mixtures" }, groups, [
        groupColumn,
        ...createErrorColumns((_, g) => mixtures.errors.groups[g]),
      ]),
    sweep &&
      createTable({ name: "sweep", title: "From 1% to 100%" }, groups, [
        groupColumn,
        ...createErrorColumns((_, g) => sweep[g].errors),
      ]),
    unknown &&
      createTable(
        {
          name: "missing-groups",
          title: "If a group were missing",
          note: `With no group missing, like mixtures give an unknown share of ${formatPercent(unknown.falseShare)}.`,
        },
        unknown.groups,
        [
          { heading: "Group", getValue: (_, g) => groups[g].name, isPopulation: true },
          { heading: "Noticed", getValue: ({ isNoticed }) => (isNoticed ? "yes" : "no") },
          {
            heading: "Its fish called unknown",
            getValue: ({ recognised }) => recognised,
            formatValue: formatPercent,
          },
          { heading: "True share", getValue: ({ truth }) => truth, formatValue: formatPercent },
          {
            heading: "Unknown share",
            getValue: ({ estimate }) => estimate,
            formatValue: formatPercent,
          },
          {
            heading: "Otherwise goes to",
            getValue: ({ absorbedBy }) => formatLargestParts(absorbedBy),
          },
        ],
      ),
    loci &&
      createTable({ name: "loci", title: "Number of loci" }, loci.points, [
        { heading: "Loci", getValue: ({ loci }) => loci },
        {
          heading: "Accuracy, best loci",
          getValue: ({ accuracy }) => accuracy,
          formatValue: formatPercent,
        },
        {
          heading: "Accuracy, random loci",
          getValue: ({ randomAccuracy }) => randomAccuracy,
          formatValue: formatPercent,
        },
        {
          heading: "Mean over groups, best loci",
          getValue: ({ meanRecall }) => meanRecall,
          formatValue: formatPercent,
        },
      ]),
    loci &&
      createTable({ name: "locus-ranking", title: "Best loci" }, loci.ranking, [
        { heading: "Rank", getValue: (_, rank) => rank + 1 },
        { heading: "Locus", getValue: ({ locus }) => subjects.loci[locus] },
        {
          heading: "Informativeness",
          getValue: ({ informativeness }) => informativeness,
          formatValue: createFixedFormatter(3),
        },
      ]),
    sampleSizes &&
      createTable({ name: "sample-sizes", title: "Sample sizes" }, sampleSizes, [
        { heading: "Fish", getValue: ({ size }) => size },
        ...createErrorColumns(({ errors }: (typeof sampleSizes)[number]) => errors.overall),
      ]),
  ];
  return tables.filter((table) => !!table);
}
