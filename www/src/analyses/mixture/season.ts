import type { StockCatch } from "../../model/engine-types.ts";
import {
  formatCount,
  formatInteger,
  formatList,
  formatPercent,
} from "../../model/number-format.ts";
import { UNKNOWN_LABEL } from "../../model/population-names.ts";
import type { Report } from "../../model/report.ts";
import { createTable, type ResultTable } from "../../model/result-table.ts";
import { formatTruncatedList } from "../../model/text-format.ts";
import type { Headline } from "../shared/descriptor.ts";
import { createShareColumns } from "./columns.ts";

export const formatFishCount = (count: number) => formatInteger(Math.round(count));

/** One row per group by descending mean, then one for all unknown stocks unless `closed`. */
export function createCatchRows(
  { result, settings }: Report<"mixture">,
  { groups, unknown }: StockCatch,
) {
  const namedEstimates = groups.map((estimate, g) => ({
    ...estimate,
    name: result.mixtures[0].groups[g].name,
  }));
  return [
    ...namedEstimates.sort((a, b) => b.mean - a.mean),
    ...(settings.closed ? [] : [{ ...unknown, name: UNKNOWN_LABEL }]),
  ];
}

export function describeSeason(report: Report<"mixture">): Omit<Headline, "sentence"> {
  const { season } = report.result;
  if (!season) return { support: [], cautions: [] };
  const { harvest, withoutHarvest, withoutStratum, withoutEstimate } = season;
  const largestRows = createCatchRows(report, season.catch)
    .filter(({ mean }) => mean >= 0.03 * harvest)
    .slice(0, 3);
  const phrases = largestRows.map(
    ({ name, mean, lower, upper }) =>
      `${formatFishCount(mean)} from ${name} (${formatFishCount(lower)} to ${formatFishCount(upper)})`,
  );
  const omittedByReason = {
    "have no harvest": withoutHarvest,
    "name no stratum": withoutStratum,
    "could not be analysed": withoutEstimate,
  };
  return {
    support:
      harvest > 0
        ? [
            `Of ${formatFishCount(harvest)} fish harvested in ${formatCount(season.strata.length, "stratum", "strata")}, about ${formatList(phrases)}.`,
          ]
        : [],
    cautions: Object.entries(omittedByReason).flatMap(([reason, names]) =>
      names.length > 0
        ? `The season's totals leave out these, which ${reason}: ${formatTruncatedList(names)}.`
        : [],
    ),
  };
}

export function createSeasonTables(report: Report<"mixture">): ResultTable[] {
  const { season } = report.result;
  if (!season) return [];
  const fishCountColumns = createShareColumns(report.settings.level, formatFishCount).slice(0, -1);
  const shares = new Map(
    createCatchRows(report, season.shares).map(({ name, mean }) => [name, mean]),
  );
  const stratumRows = season.strata.flatMap((stratum) =>
    createCatchRows(report, stratum.catch).map((row) => ({ ...row, stratum })),
  );
  return [
    createTable(
      { name: "season", title: "Season's catch, in fish", isSummary: true },
      createCatchRows(report, season.catch),
      [
        { heading: "Group", getValue: ({ name }) => name, isPopulation: true },
        ...fishCountColumns,
        { heading: "Share", getValue: ({ name }) => shares.get(name), formatValue: formatPercent },
      ],
    ),
    createTable({ name: "catch-by-stratum", title: "Catch by stratum, in fish" }, stratumRows, [
      { heading: "Stratum", getValue: ({ stratum }) => stratum.name },
      {
        heading: "Harvest",
        getValue: ({ stratum }) => stratum.harvest,
        formatValue: formatFishCount,
      },
      { heading: "Group", getValue: ({ name }) => name, isPopulation: true },
      ...fishCountColumns,
    ]),
  ];
}
