import type { Report } from "../../model/report.ts";
import { createAnalysisTask, createSimulationTask } from "../runtime/tasks.ts";

export const POPULATION_COUNT = 4;
export const INDIVIDUAL_COUNT = 120;
export const WEAK_FST = 0.02;
export const LOCUS_COUNTS = [5, 15, 50];

/** A row for each FST, and in it a sample for each number of loci. */
export const SAMPLE_GRID = [0, WEAK_FST, 0.08].map((fst) =>
  LOCUS_COUNTS.map((loci) => {
    const title = `FST ${fst}, ${loci} loci`;
    const recipe = { populations: POPULATION_COUNT, individuals: INDIVIDUAL_COUNT, fst, loci };
    const loadProject = createSimulationTask(title, recipe, 1);
    return {
      title,
      fst,
      loci,
      loadProject,
      runClustering: createAnalysisTask(loadProject, "cluster", { ancestry: false }),
    };
  }),
);

export type Sample = (typeof SAMPLE_GRID)[number][number];

export const WEAK_FST_SAMPLES = SAMPLE_GRID[1];

/** Returns `undefined` if the verdict is undecided. */
export const getReportedK = ({ result: { verdict } }: Report<"cluster">) =>
  verdict.kind === "undecided" ? undefined : verdict.k;

export function formatShortVerdict({ result: { verdict } }: Report<"cluster">): string {
  if (verdict.kind === "undecided") return "Undecided";
  return {
    exactly: `Exactly ${verdict.k}`,
    atLeast: `At least ${verdict.k}`,
    noStructure: "No structure",
  }[verdict.kind];
}
