// The lessons' computations. Seeds are fixed, so each runs once and gives all learners one result.
import { createRequest } from "../../analyses/questions.ts";
import { ANALYSES } from "../../analyses/registry.ts";
import type { Recipe } from "../../model/engine-types.ts";
import type { Report } from "../../model/report.ts";
import type { Analysis, Settings } from "../../model/request.ts";
import type { Project } from "../../project/project.ts";
import type { LessonHost } from "./host.ts";

export type LessonTask<T> = (host: LessonHost) => Promise<T>;

/** Caches the result of `task`. A failure or cancellation is not cached, so it can be retried. */
export function memoizeTask<T>(task: LessonTask<T>): LessonTask<T> {
  let result: Promise<T> | undefined;
  return (host) => {
    result ??= task(host).catch((error: unknown) => {
      result = undefined;
      throw error;
    });
    return result;
  };
}

export const createSimulationTask = (title: string, recipe: Recipe, seed: number) =>
  memoizeTask((host) => host.simulateProject({ title, recipe, seed }));

export const createAnalysisTask = <A extends Analysis>(
  loadProject: LessonTask<Project>,
  analysis: A,
  settings: Partial<Settings<A>> = {},
): LessonTask<Report<A>> =>
  memoizeTask(async (host) => {
    const project = { ...(await loadProject(host)), settings: { [analysis]: settings } };
    return host.runJob<A>(createRequest(project, analysis, ANALYSES[analysis].defaultScope));
  });

/** The task returns each population's true share of the simulated catch, by name. */
export const createTrueSharesTask = (recipe: Recipe, seed: number) =>
  memoizeTask(async (host) => {
    const { populations, shares } = await host.simulateTruth(recipe, seed);
    return new Map(populations.map((name, index) => [name, shares[index]]));
  });

/** The task returns the results of `tasks`, under the same keys. */
export const combineTasks = <T extends object>(tasks: { [Key in keyof T]: LessonTask<T[Key]> }) =>
  memoizeTask(async (host) => {
    const entries = Object.entries<LessonTask<unknown>>(tasks);
    const results = await Promise.all(entries.map(async ([key, task]) => [key, await task(host)]));
    return Object.fromEntries(results) as T;
  });
