import type { Dataset } from "../model/dataset.ts";
import { TRUTH_COLUMN } from "../model/inputs.ts";
import type { Assignment, TruthComparison } from "../model/report.ts";
import { findColumn } from "./design.ts";
import { toEngineGrouping } from "./load-study.ts";
import { compareWithTruth } from "./wasm.ts";

/** Calls `getAssignment` only if `sample` has a column of true populations. */
export function compareAssignmentWithTruth(
  sample: Dataset,
  getAssignment: () => Assignment | undefined,
): TruthComparison | undefined {
  const truth = toEngineGrouping(findColumn(sample, TRUTH_COLUMN));
  const result = truth && getAssignment();
  if (!result) return undefined;
  const { assignment, clusters, stockCount = 0 } = result;
  const stocks = clusters?.slice(0, stockCount) ?? [];
  const populations = [...new Set([...truth.names, ...stocks])];
  const collections = stocks.map((name) => populations.indexOf(name));
  return {
    ...compareWithTruth({ truth: truth.index, assignment, collections }),
    populations,
    clusters,
  };
}
