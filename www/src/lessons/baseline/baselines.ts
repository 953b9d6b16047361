import type { Recipe } from "../../model/engine-types.ts";
import type { Project } from "../../project/project.ts";
import {
  createAnalysisTask,
  createSimulationTask,
  createTrueSharesTask,
  type LessonTask,
  memoizeTask,
} from "../runtime/tasks.ts";

export const NEIGHBOURS = ["Alder", "Birch"];
export const MERGED_GROUP = NEIGHBOURS.join(" + ");
export const RECIPE = {
  model: "distances",
  populations: 5,
  names: [...NEIGHBOURS, "Cedar", "Hazel", "Rowan"],
  distances: [0.002, 0.03, 0.03, 0.03, 0.03, 0.025, 0.03, 0.03, 0.03, 0.02],
  marker: "snp",
  evenness: 2,
  loci: 24,
  individuals: 200,
  shares: [50, 5, 20, 15, 10],
  baselineSizes: [60],
} satisfies Recipe;

const SEED = 1;
const SCALE_FACTOR = 4;
/** Disables the tests that the 90% rule does not need. The full app runs them. */
const EVALUATE_SETTINGS = {
  mixtures: false,
  loci: false,
  sampleSizes: false,
  sweep: false,
  unknown: false,
};

const createVariant = (title: string, loadProject: LessonTask<Project>) => ({
  title,
  loadProject,
  evaluateBaseline: createAnalysisTask(loadProject, "evaluate", EVALUATE_SETTINGS),
  // The baseline is complete, so this uses the same model as `evaluateBaseline`.
  estimateMixture: createAnalysisTask(loadProject, "mixture", { closed: true, conditional: true }),
});

const createSimulatedVariant = (title: string, changes: Recipe) =>
  createVariant(
    title,
    createSimulationTask("A baseline on trial", { ...RECIPE, ...changes }, SEED),
  );

export const firstBaseline = createSimulatedVariant("First baseline", {});
export const moreLociBaseline = createSimulatedVariant(`${SCALE_FACTOR * RECIPE.loci} loci`, {
  loci: SCALE_FACTOR * RECIPE.loci,
});

const largerSize = SCALE_FACTOR * RECIPE.baselineSizes[0];
export const moreFishBaseline = createSimulatedVariant(`${largerSize} fish a river`, {
  baselineSizes: [largerSize],
});

export const mergedBaseline = createVariant(
  "Neighbours merged",
  memoizeTask(async (host) => {
    const project = await firstBaseline.loadProject(host);
    const edits = NEIGHBOURS.map((population) => ({
      kind: "reporting-group" as const,
      population,
      value: MERGED_GROUP,
    }));
    const files = project.inputs.files.map((file) =>
      file.role === "baseline" ? { ...file, edits } : file,
    );
    return { ...project, inputs: { ...project.inputs, files } };
  }),
);

export const getTrueShares = createTrueSharesTask(RECIPE, SEED);
