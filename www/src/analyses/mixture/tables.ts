import type { View } from "../../model/appearance.ts";
import type { FishOrigin, MixtureEstimate, ShareEstimate } from "../../model/engine-types.ts";
import { createFixedFormatter, formatPercent } from "../../model/number-format.ts";
import { UNASSIGNED_LABEL, UNKNOWN_LABEL } from "../../model/population-names.ts";
import type { Report } from "../../model/report.ts";
import { type Column, createTable, type ResultTable } from "../../model/result-table.ts";
import { createShareColumns } from "./columns.ts";
import { createSeasonTables } from "./season.ts";

export const getSelectedMixture = ({ result: { mixtures } }: Report<"mixture">, view: View) =>
  mixtures.find(({ name }) => name === view.mixture) ?? mixtures[0];

type GroupRow = ShareEstimate & {
  name: string;
  rHat: number;
  effectiveSize: number;
  withRelatives?: ShareEstimate;
  corrected?: number | null;
};

/** One row per group by descending mean, then one for all unknown stocks unless `isClosed`. */
export function createGroupRows(
  { groups, unknown }: MixtureEstimate,
  isClosed: boolean,
): GroupRow[] {
  const unknownRow = {
    ...unknown,
    name: UNKNOWN_LABEL,
    probabilityAbsent: 1 - unknown.probability,
  };
  return [...groups.toSorted((a, b) => b.mean - a.mean), ...(isClosed ? [] : [unknownRow])];
}

function getMostProbableGroup(
  { groups: [best], unknown }: FishOrigin,
  { groups }: MixtureEstimate,
) {
  if (unknown > (best?.probability ?? 0)) return { name: UNKNOWN_LABEL, probability: unknown };
  return best
    ? { name: groups[best.index].name, probability: best.probability }
    : { name: UNASSIGNED_LABEL };
}

export function createMixtureTables(report: Report<"mixture">): ResultTable[] {
  const { result, settings, subjects } = report;
  const { mixtures, collections, groupOf } = result;
  /** Concatenates the rows of all mixtures, and adds a `mixture` field to each. */
  const concatMixtureRows = <Row>(getRows: (mixture: MixtureEstimate) => Row[]) =>
    mixtures.flatMap((mixture) => getRows(mixture).map((row) => ({ ...row, mixture })));
  const mixtureColumn: Column<{ mixture: MixtureEstimate }> = {
    heading: "Mixture",
    getValue: ({ mixture }) => mixture.name,
    isDetail: mixtures.length === 1,
  };
  const groups = concatMixtureRows((mixture) => createGroupRows(mixture, settings.closed));
  const stocks = concatMixtureRows(({ unknown }) =>
    unknown.stocks.map((stock) => ({ ...stock, ...stock.share })),
  );
  const collectionRows = concatMixtureRows((mixture) =>
    mixture.collections
      .map((share, c) => ({ ...share, collectionIndex: c }))
      .sort((a, b) => b.mean - a.mean),
  );
  const fish = concatMixtureRows(({ fish }) => fish).sort((a, b) => a.individual - b.individual);
  const isOpen = !settings.closed;

  const tables = [
    createTable(
      {
        name: "groups",
        title: "Composition by reporting group",
        note: `P(=0) is the probability that no sampled fish is from the group.${isOpen ? " “With relatives” adds unknown stocks that are close kin of the group, such as an unsampled tributary." : ""}`,
        isSummary: true,
      },
      groups,
      [
        mixtureColumn,
        { heading: "Group", getValue: ({ name }) => name, isPopulation: true },
        ...createShareColumns(settings.level),
        settings.biasCorrect && {
          heading: "Corrected",
          getValue: ({ corrected }) => corrected,
          formatValue: formatPercent,
        },
        isOpen && {
          heading: "With relatives",
          getValue: ({ withRelatives }) => withRelatives?.mean,
          formatValue: formatPercent,
        },
        isOpen && {
          heading: "With relatives, lower",
          getValue: ({ withRelatives }) => withRelatives?.lower,
          isDetail: true,
        },
        isOpen && {
          heading: "With relatives, upper",
          getValue: ({ withRelatives }) => withRelatives?.upper,
          isDetail: true,
        },
        { heading: "R-hat", getValue: ({ rHat }) => rHat, formatValue: createFixedFormatter(2) },
        {
          heading: "Effective size",
          getValue: ({ effectiveSize }) => effectiveSize,
          formatValue: createFixedFormatter(0),
        },
      ],
    ),
    ...createSeasonTables(report),
    stocks.length > 0 &&
      createTable({ name: "unknown-stocks", title: "Unknown stocks" }, stocks, [
        mixtureColumn,
        {
          heading: "Nearest group",
          getValue: ({ mixture, nearestGroup }) => mixture.groups[nearestGroup].name,
          isPopulation: true,
        },
        {
          heading: "Nearest collection",
          getValue: ({ nearestCollection }) => collections[nearestCollection],
        },
        {
          heading: "Probability",
          getValue: ({ probability }) => probability,
          formatValue: createFixedFormatter(2),
        },
        ...createShareColumns(settings.level).slice(0, -1),
        { heading: "Likely members", getValue: ({ members }) => members.length },
        {
          heading: "Members",
          getValue: ({ members }) => members.map((i) => subjects.ids[i]).join(" "),
          isDetail: true,
        },
      ]),
    createTable({ name: "collections", title: "Composition by collection" }, collectionRows, [
      mixtureColumn,
      { heading: "Collection", getValue: ({ collectionIndex }) => collections[collectionIndex] },
      {
        heading: "Group",
        getValue: ({ mixture, collectionIndex }) => mixture.groups[groupOf[collectionIndex]].name,
        isPopulation: true,
      },
      ...createShareColumns(settings.level),
    ]),
    createTable(
      {
        name: "fish",
        title: "Allocation of each fish",
        note: "A z-score far below 0 marks a fish that fits even its best collection badly.",
        getIndividual: (row) => fish[row].individual,
      },
      fish,
      [
        { heading: "Individual", getValue: ({ individual }) => subjects.ids[individual] },
        mixtureColumn,
        {
          heading: "Group",
          getValue: (origin) => getMostProbableGroup(origin, origin.mixture).name,
          isPopulation: true,
        },
        {
          heading: "Probability",
          getValue: (origin) => getMostProbableGroup(origin, origin.mixture).probability,
          formatValue: createFixedFormatter(3),
        },
        ...[0, 1, 2].flatMap((rank): Column<(typeof fish)[number]>[] => [
          {
            heading: `Baseline group ${rank + 1}`,
            getValue: (origin) => origin.mixture.groups[origin.groups[rank]?.index]?.name,
            isDetail: true,
          },
          {
            heading: `P(group ${rank + 1})`,
            getValue: (origin) => origin.groups[rank]?.probability,
            isDetail: true,
          },
        ]),
        { heading: "Collection", getValue: (origin) => collections[origin.collections[0]?.index] },
        {
          heading: "P(collection)",
          getValue: (origin) => origin.collections[0]?.probability,
          formatValue: createFixedFormatter(3),
        },
        isOpen && {
          heading: "P(unknown)",
          getValue: ({ unknown }) => unknown,
          formatValue: createFixedFormatter(3),
        },
        { heading: "z", getValue: ({ fit }) => fit?.z, formatValue: createFixedFormatter(2) },
        {
          heading: "Flag",
          getValue: ({ fit, isKnown }) =>
            fit?.isStranger ? "stranger" : isKnown ? "known origin" : "",
        },
      ],
    ),
  ];
  return tables.filter((table) => !!table);
}
