import { buildLocus, getCalledAlleles } from "../formats/dataset/locus.ts";
import type { Dataset, Grouping, Locus } from "../model/dataset.ts";
import { getLabels, groupByLabel } from "../model/grouping.ts";

/** Concatenates the individuals of `datasets`, whose loci must agree in name and coding. */
export function concatenateDatasets(datasets: Dataset[]): Dataset {
  if (datasets.length === 1) return datasets[0];
  const concatenateLabels = (getGrouping: (dataset: Dataset) => Grouping | undefined) => {
    const labels = datasets.flatMap((dataset) => {
      const grouping = getGrouping(dataset);
      return grouping ? getLabels(grouping) : dataset.ids.map(() => "");
    });
    return groupByLabel(labels);
  };
  const omitIfEmpty = (grouping: Grouping) => (grouping.names.length > 0 ? grouping : undefined);
  const headings = new Set(datasets.flatMap(({ labels }) => [...labels.keys()]));
  const ids = datasets.flatMap(({ ids }) => ids);
  const lociByName = datasets.map(({ loci }) => new Map(loci.map((locus) => [locus.name, locus])));

  const concatenateLocus = (template: Locus) => {
    const called: string[][] = [[]];
    const codes = new Uint32Array(ids.length);
    let rowOffset = 0;
    datasets.forEach((dataset, datasetIndex) => {
      const locus = lociByName[datasetIndex].get(template.name);
      locus?.calls.forEach((call, i) => {
        codes[rowOffset + i] = called.length + call;
      });
      if (locus) called.push(...getCalledAlleles(locus));
      rowOffset += dataset.ids.length;
    });
    return buildLocus(template, called, codes);
  };
  return {
    ids,
    loci: [...new Map(lociByName.flatMap((loci) => [...loci])).values()].map(concatenateLocus),
    populations: omitIfEmpty(concatenateLabels((dataset) => dataset.populations)),
    reportingGroups: omitIfEmpty(concatenateLabels((dataset) => dataset.reportingGroups)),
    labels: new Map(
      [...headings].map((name) => [name, concatenateLabels(({ labels }) => labels.get(name))]),
    ),
  };
}
