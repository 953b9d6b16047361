import type { View } from "../../model/appearance.ts";
import { createFixedFormatter, formatPercent } from "../../model/number-format.ts";
import { createClusterNames, UNASSIGNED_LABEL } from "../../model/population-names.ts";
import type { Report } from "../../model/report.ts";
import { createMatrixTable, createTable, type ResultTable } from "../../model/result-table.ts";
import { createSubjectColumns, listIndividuals } from "../shared/subjects.ts";
import { getSelectedFit } from "./choices.ts";
import { CLUSTER_KIND_LABELS } from "./text.ts";

export function createClusterTables(report: Report<"cluster">, view: View): ResultTable[] {
  const { byK, chosenK, clusters, fst, sites } = report.result;
  const { k, assignment, memberships, ancestry, siteCounts } = getSelectedFit(report, view);
  const names = createClusterNames(k);
  const createClusterColumns = (prefix: string, rows: number[][], isDetail: boolean) =>
    names.map((name, c) => ({
      heading: `${prefix}(${name})`,
      getValue: (i: number) => rows[i][c],
      formatValue: createFixedFormatter(3),
      isDetail,
    }));
  const tables = [
    createTable(
      {
        name: "memberships",
        title: `Membership at K = ${k}`,
        note: "The probability of belonging wholly to a cluster. It is not a share of ancestry.",
        getIndividual: (row) => row,
      },
      listIndividuals(report),
      [
        ...createSubjectColumns(report),
        {
          heading: "Cluster",
          getValue: (i) => names[assignment[i] ?? -1] ?? UNASSIGNED_LABEL,
          isPopulation: true,
        },
        {
          heading: "Probability",
          getValue: (i) => memberships[i][assignment[i] ?? -1],
          formatValue: createFixedFormatter(3),
        },
        ...createClusterColumns("P", memberships, true),
      ],
    ),
    ancestry &&
      createTable(
        {
          name: "ancestry",
          title: `Ancestry at K = ${k}`,
          note: "The share of each genome from each cluster, under the admixture model.",
          getIndividual: (row) => row,
        },
        listIndividuals(report),
        [...createSubjectColumns(report), ...createClusterColumns("Q", ancestry, false)],
      ),
    createTable({ name: "evidence", title: "Evidence for each K", isSummary: true }, byK, [
      { heading: "K", getValue: ({ k }) => k },
      {
        heading: "Log evidence",
        getValue: ({ logEvidence }) => logEvidence,
        formatValue: createFixedFormatter(1),
      },
      {
        heading: "Monte Carlo error",
        getValue: (fit) => fit.logEvidenceError,
        formatValue: createFixedFormatter(1),
      },
      { heading: "Drift", getValue: ({ drift }) => drift, formatValue: createFixedFormatter(3) },
      { heading: "Certainty", getValue: ({ certainty }) => certainty, formatValue: formatPercent },
      { heading: "Sizes", getValue: ({ sizes }) => sizes.join(", ") },
    ]),
    clusters.length > 1 &&
      createTable({ name: "clusters", title: `Clusters at K = ${chosenK}` }, clusters, [
        { heading: "Cluster", getValue: (_, c) => `Cluster ${c + 1}`, isPopulation: true },
        { heading: "Individuals", getValue: (_, c) => byK[chosenK - 1].sizes[c] },
        { heading: "Looks like", getValue: ({ kind }) => CLUSTER_KIND_LABELS[kind] },
        { heading: "FIS", getValue: ({ fis }) => fis, formatValue: createFixedFormatter(3) },
        ...clusters.map((_, otherCluster) => ({
          heading: `FST to ${otherCluster + 1}`,
          getValue: (_: unknown, c: number) => fst[c][otherCluster],
          formatValue: createFixedFormatter(3),
        })),
      ]),
    sites &&
      siteCounts &&
      createMatrixTable(
        { name: "sites", title: "Samples by cluster" },
        ["Sample", sites],
        names,
        siteCounts,
      ),
  ];
  return tables.filter((table) => !!table);
}
