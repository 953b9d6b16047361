import type { Grouping } from "../../model/engine-types.ts";
import type { Report } from "../../model/report.ts";
import type { Column } from "../../model/result-table.ts";

/** Returns `undefined` if there is no `grouping` or `individual` has no label in it. */
export const getGroupName = (grouping: Grouping | null, individual: number) =>
  grouping?.names[grouping.index[individual] ?? -1];

/** The leading columns of a table whose rows are individual indexes. */
export function createSubjectColumns({ subjects: { ids, populations } }: Report): Column<number>[] {
  return [
    { heading: "Individual", getValue: (i) => ids[i] },
    ...(populations
      ? [{ heading: "Sample", getValue: (i: number) => getGroupName(populations, i) }]
      : []),
  ];
}

export const listIndividuals = ({ subjects }: Report) => [...subjects.ids.keys()];
