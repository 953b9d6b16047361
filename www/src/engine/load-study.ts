import { type Dataset, type Grouping, getPloidy } from "../model/dataset.ts";
import type { Grouping as EngineGrouping } from "../model/engine-types.ts";
import { groupByLabel } from "../model/grouping.ts";
import { findColumn, STRATA_LABEL, UNITS_LABEL } from "./design.ts";
import { GenotypeMatrix, LoadedStudy } from "./wasm.ts";

/** Copies genotypes and labels into the engine's memory. The caller frees the result. */
export function loadStudy(sample: Dataset, baseline?: Dataset): LoadedStudy {
  const sampleMatrix = createGenotypeMatrix(sample);
  const baselineMatrix =
    baseline === sample ? sampleMatrix.createCopy() : baseline && createGenotypeMatrix(baseline);
  return new LoadedStudy(sampleMatrix, baselineMatrix, {
    sites: sample.populations ?? null,
    units: sample.labels.get(UNITS_LABEL) ?? null,
    strata: sample.labels.get(STRATA_LABEL) ?? null,
    knownCollections: findColumn(sample, "known_collection") ?? null,
    collections: baseline?.populations ?? null,
    groups: (baseline && getPopulationGroups(baseline)) ?? null,
  });
}

/** Loads `sample`, runs `task` on it, and frees it. */
export function runWithStudy<T>(sample: Dataset, task: (study: LoadedStudy) => T): T {
  const study = loadStudy(sample);
  try {
    return task(study);
  } finally {
    study.free();
  }
}

function createGenotypeMatrix({ ids, loci }: Dataset): GenotypeMatrix {
  const matrix = new GenotypeMatrix(ids.length, loci.length);
  for (const locus of loci) {
    const genotypes = new Uint16Array(locus.genotypes);
    matrix.pushLocus(getPloidy(locus) === 2, locus.alleles.length, genotypes, locus.calls);
  }
  return matrix;
}

export function toEngineGrouping(grouping: Grouping | undefined): EngineGrouping | null {
  if (!grouping) return null;
  const index = Array.from(grouping.index, (groupIndex) => (groupIndex < 0 ? null : groupIndex));
  return { names: grouping.names, index };
}

/** Each population's reporting group. A population without one forms a singleton group. */
export function getPopulationGroups({ populations, reportingGroups }: Dataset) {
  if (!populations || !reportingGroups) return undefined;
  const groups = [...populations.names];
  reportingGroups.index.forEach((group, individual) => {
    const population = populations.index[individual];
    if (group >= 0 && population >= 0) groups[population] = reportingGroups.names[group];
  });
  return groupByLabel(groups);
}
