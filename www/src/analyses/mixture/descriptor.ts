import { UNKNOWN_LABEL } from "../../model/population-names.ts";
import type { AnalysisDescriptor } from "../shared/descriptor.ts";
import { MIXTURE_FIELDS } from "./fields.ts";
import { rankGroups } from "./group-ranking.ts";
import { createMixtureTables } from "./tables.ts";
import { createMixtureHeadline, describeMixtureMethod, MIXTURE_REFERENCES } from "./text.ts";

export const mixture: AnalysisDescriptor<"mixture"> = {
  title: "Stock composition",
  purpose:
    "Estimate each stock's share of a catch, with intervals, including stocks that the baseline lacks.",
  questionRanks: { stocks: 0 },
  defaultScope: "pair",
  accepts: { baseline: true, groups: true, units: true, strata: true },
  fields: MIXTURE_FIELDS,
  getAssignment({ collections, mixtures }, individualCount) {
    const stockCount = collections.length;
    const assignment = new Array<number | null>(individualCount).fill(null);
    for (const fish of mixtures.flatMap((mixture) => mixture.fish)) {
      const [best] = fish.collections;
      assignment[fish.individual] =
        fish.unknown > (best?.probability ?? 0) ? stockCount : (best?.index ?? null);
    }
    return { assignment, clusters: [...collections, "Unknown"], stockCount };
  },
  createHeadline: createMixtureHeadline,
  listChoices: ({ result: { mixtures } }) => [
    {
      key: "mixture",
      label: "Mixture",
      options: mixtures.map(({ name }) => [name, name]),
      defaultValue: mixtures[0].name,
    },
  ],
  createTables: createMixtureTables,
  listPopulations: ({ result: { mixtures } }) => [
    ...rankGroups(mixtures).map(({ name }) => name),
    UNKNOWN_LABEL,
  ],
  describeMethod: describeMixtureMethod,
  references: MIXTURE_REFERENCES,
};
