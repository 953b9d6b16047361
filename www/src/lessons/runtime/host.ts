import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { AnalysisSession } from "../../engine/session.ts";
import type { SimulatedFiles } from "../../engine/simulate-files.ts";
import type { Recipe } from "../../model/engine-types.ts";
import type { Report } from "../../model/report.ts";
import type { Analysis, RunRequest } from "../../model/request.ts";
import type { Project } from "../../project/project.ts";
import type { TaskRunner } from "../../ui/context.ts";

/** What the lessons need from the application that renders them. */
export interface LessonHost {
  runTask: TaskRunner;
  runJob<A extends Analysis>(request: RunRequest): Promise<Report<A>>;
  traceFlockRun: AnalysisSession["traceFlockRun"];
  simulateProject(simulation: NonNullable<Project["simulation"]>): Promise<Project>;
  simulateTruth(recipe: Recipe, seed: number): Promise<SimulatedFiles["truth"]>;
  /** Cancels running jobs, then replaces the lesson with the result of `loadProject`. */
  openProject(loadProject: () => Promise<Project>): void;
}

export const LessonHostContext = createContext<LessonHost | undefined>(undefined);

export function useLessonHost(): LessonHost {
  const host = useContext(LessonHostContext);
  if (!host) throw new Error("useLessonHost was called outside a LessonHostContext provider.");
  return host;
}
