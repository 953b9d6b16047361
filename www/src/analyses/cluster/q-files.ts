import { generateLines } from "../../formats/writers/writer.ts";
import type { Report } from "../../model/report.ts";
import { getGroupName } from "../shared/subjects.ts";

/** Q matrices in ADMIXTURE's format, which CLUMPAK and pophelper read. */
export function createQFiles({ result, subjects: { ids, populations } }: Report<"cluster">) {
  const typedIndividuals = [...ids.keys()].filter((i) => result.assignment[i] !== null);
  const formatLines = (formatLine: (individual: number) => string) =>
    generateLines([], typedIndividuals, (i) => [formatLine(i)]);
  const formatMatrix = (rows: number[][]) =>
    formatLines((i) =>
      rows[i].map((value) => (value === 0 ? "0.0000" : value.toFixed(4))).join(" "),
    );
  const files: Record<string, Iterable<string>> = {
    "q/individuals.txt": formatLines((i) => ids[i]),
    "q/populations.txt": formatLines((i) => getGroupName(populations, i) ?? "all"),
  };
  for (const { k, memberships, ancestry } of result.byK.slice(1)) {
    files[`q/membership.${k}.Q`] = formatMatrix(memberships);
    if (ancestry) files[`q/ancestry.${k}.Q`] = formatMatrix(ancestry);
  }
  return files;
}
