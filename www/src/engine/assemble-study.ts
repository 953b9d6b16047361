// Combines, matches and filters labelled files into the sample and baseline of an analysis.

import { selectIndividuals } from "../formats/dataset/subset.ts";
import type { Dataset } from "../model/dataset.ts";
import { InputError } from "../model/errors.ts";
import type { Inputs } from "../model/inputs.ts";
import type { LedgerEntry } from "../model/report.ts";
import type { DataScope } from "../model/request.ts";
import { applyFilters, listUnknownNameWarnings } from "./apply-filters.ts";
import { concatenateDatasets } from "./concatenate-datasets.ts";
import { applyDesign } from "./design.ts";
import type { LabelledFile } from "./label-files.ts";
import { matchLoci } from "./match-loci.ts";

export interface AssembledStudy {
  sample: Dataset;
  baseline?: Dataset;
  ledger: LedgerEntry[];
  warnings: string[];
}

export function assembleStudy(
  files: LabelledFile[],
  inputs: Inputs,
  scope: DataScope,
): AssembledStudy {
  if (files.length === 0) {
    throw new InputError({ found: "No file holds genotypes.", fix: "Add a genotype file." });
  }
  const { design, filters, within } = inputs;
  const filterByRole = (role: string) => files.filter(({ file }) => file.role === role);
  const [samples, explicitBaselines] = [filterByRole("sample"), filterByRole("baseline")];
  const baselines = (
    explicitBaselines.length > 0 ? explicitBaselines : samples.filter(hasBothRowTypes)
  ).map((file) => selectRows(file, true));
  const ledger: LedgerEntry[] = [];
  const warnings = listUnknownNameWarnings(
    files.map(({ dataset }) => dataset),
    filters,
  );

  const matchDataset = (reference: Dataset, dataset: Dataset, prefix = "") => {
    const matched = matchLoci(reference, dataset, design);
    warnings.push(...matched.warnings.map((warning) => prefix + warning));
    return matched;
  };
  /** Concatenates `parts`, in the loci and allele coding of `reference`. */
  const combineFiles = (parts: LabelledFile[], reference = parts[0].dataset) => {
    warnings.push(...parts.flatMap((part) => part.warnings));
    if (parts.length === 1) return parts[0].dataset;
    return concatenateDatasets(
      parts.map(({ file, dataset }) => matchDataset(reference, dataset, `${file.name}: `).sample),
    );
  };
  const filterDataset = (dataset: Dataset, set: LedgerEntry["set"]) => {
    const filtered = applyFilters(dataset, filters, set);
    ledger.push(...filtered.ledger);
    return filtered.dataset;
  };
  const createStudy = (sample: Dataset, baseline?: Dataset) => ({
    sample,
    baseline,
    ledger,
    warnings: [...new Set(warnings)],
  });

  if (scope === "baseline") {
    const baseline = filterDataset(
      combineFiles((baselines.length > 0 ? baselines : samples).map(requireCollections)),
      "baseline",
    );
    return createStudy(baseline, baseline);
  }
  const missingRole = baselines.length === 0 ? "baseline" : samples.length === 0 && "catch";
  if (missingRole && scope === "pair") {
    throw new InputError({
      found: `There is no ${missingRole}.`,
      fix: "This analysis needs a baseline and a catch, in two files or in one that marks its rows as reference and mixture.",
    });
  }
  if (missingRole || scope === "sample") {
    const sample = filterDataset(
      combineFiles(applyDesign(samples.length > 0 ? samples : baselines, design)),
      "sample",
    );
    const subsample = within?.individuals.filter((individual) => individual < sample.ids.length);
    return createStudy(subsample ? selectIndividuals(sample, subsample) : sample);
  }
  // Locus filters use only the baseline, so that no stratum affects another's estimate.
  const combinedBaseline = combineFiles(baselines.map(requireCollections));
  const catches = applyDesign(
    samples.map((file) => selectRows(file, false)),
    design,
  );
  const matched = matchDataset(combinedBaseline, combineFiles(catches, combinedBaseline));
  const baseline = filterDataset(matched.baseline, "baseline");
  const retainedNames = new Set(baseline.loci.map(({ name }) => name));
  const loci = matched.sample.loci.filter(({ name }) => retainedNames.has(name));
  return createStudy(filterDataset({ ...matched.sample, loci }, "catch"), baseline);
}

const hasBothRowTypes = ({ dataset: { isReference } }: LabelledFile) =>
  isReference?.includes(true) && isReference.includes(false);

/** The reference or the mixture rows if `file` has both types, and otherwise all rows. */
function selectRows(file: LabelledFile, selectsReference: boolean): LabelledFile {
  if (!hasBothRowTypes(file)) return file;
  const { ids, isReference } = file.dataset;
  const rows = [...ids.keys()].filter((i) => isReference?.[i] === selectsReference);
  return { ...file, dataset: selectIndividuals(file.dataset, rows) };
}

function requireCollections(baseline: LabelledFile): LabelledFile {
  if (baseline.dataset.populations) return baseline;
  throw new InputError({
    file: baseline.file.name,
    found: "The baseline does not say which collection each individual is from.",
    fix: "Choose its population column, or add a table of individuals and their populations.",
  });
}
