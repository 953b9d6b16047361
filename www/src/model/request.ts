import type { Job, Recipe } from "./engine-types.ts";
import type { Inputs } from "./inputs.ts";

export type Analysis = Job["analysis"];
export type Settings<A extends Analysis> = Extract<Job, { analysis: A }>["settings"];
export type DefaultSettings = { [A in Analysis]: Settings<A> } & { simulate: Recipe };

/** The input of an analysis: one dataset, or a catch with a baseline. */
export type DataScope = "sample" | "baseline" | "pair" | "pair if possible";

/** Everything that determines a result. */
export interface RunRequest {
  inputs: Inputs;
  job: Job;
  seed: number;
  /** Overrides the analysis's default scope. The field's name is part of stored request keys. */
  needs?: DataScope;
}

/**
 * The key of every cache: equal for equal requests, regardless of field order. A value
 * that depends on only part of a request is keyed by that part.
 */
export const getRequestKey = (request: object) =>
  JSON.stringify(request, (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
