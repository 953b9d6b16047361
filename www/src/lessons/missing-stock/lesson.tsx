import type { Recipe } from "../../model/engine-types.ts";
import { formatList, formatPercent } from "../../model/number-format.ts";
import { UNKNOWN_LABEL } from "../../model/population-names.ts";
import type { Report } from "../../model/report.ts";
import {
  createLessonStyle,
  LessonFigures,
  LessonHeadline,
  LessonTable,
} from "../components/LessonReport.tsx";
import { OpenInAppButton } from "../components/OpenInAppButton.tsx";
import { PredictionOutcome } from "../components/Prediction.tsx";
import { createSharesTable, findEstimate } from "../components/shares-table.ts";
import { TaskResult } from "../components/TaskResult.tsx";
import { type Lesson, parseLesson } from "../runtime/parse-lesson.ts";
import {
  combineTasks,
  createAnalysisTask,
  createSimulationTask,
  createTrueSharesTask,
  type LessonTask,
} from "../runtime/tasks.ts";
import markdown from "./lesson.md?raw";

const SAMPLED_RIVERS = ["Alder", "Birch", "Cedar", "Hazel"];
const MISSING_RIVER = "Rowan";
const DISTANCES_AMONG_SAMPLED = [0.12, 0.14, 0.13, 0.15, 0.16, 0.14];
/** Nei's DA from the missing river to each sampled one. The first is the nearest in both. */
const FAR_DISTANCES = [0.22, 0.24, 0.25, 0.26];
const NEAR_DISTANCES = [0.03, 0.13, 0.15, 0.16];
const SEED = 1;
const POPULATION_STYLE = createLessonStyle(SAMPLED_RIVERS);

const createRecipe = (distances: number[]) =>
  ({
    model: "distances",
    populations: 5,
    names: [...SAMPLED_RIVERS, MISSING_RIVER],
    distances: [...DISTANCES_AMONG_SAMPLED, ...distances],
    fst: 0.06,
    loci: 10,
    alleles: 15,
    evenness: 0.5,
    individuals: 150,
    shares: [25, 30, 15, 10, 20],
    baselineSizes: [60],
    withheld: [4],
  }) satisfies Recipe;

const RECIPE = createRecipe(FAR_DISTANCES);
const simulateFishery = createSimulationTask("The missing stock", RECIPE, SEED);
const runClosedModel = createAnalysisTask(simulateFishery, "mixture", { closed: true });
const runOpenModel = createAnalysisTask(simulateFishery, "mixture");
const runWithCloseRelative = createAnalysisTask(
  createSimulationTask("A close relative", createRecipe(NEAR_DISTANCES), SEED),
  "mixture",
);
const runAllModels = combineTasks({
  closed: runClosedModel,
  open: runOpenModel,
  relative: runWithCloseRelative,
  shares: createTrueSharesTask(RECIPE, SEED),
});

const createCompositionWidget = (task: LessonTask<Report<"mixture">>, figureName: string) => () => (
  <TaskResult task={task}>
    {(report) => (
      <>
        <LessonHeadline report={report} />
        <LessonFigures
          report={report}
          names={["composition", figureName]}
          populationStyle={POPULATION_STYLE}
        />
      </>
    )}
  </TaskResult>
);

export const missingStockLesson = parseLesson(markdown, {
  sample: () => (
    <p class="notice">
      The data: a catch of {RECIPE.individuals} fish typed at {RECIPE.loci} microsatellites, and a
      baseline of {RECIPE.baselineSizes[0]} fish from each of {formatList(SAMPLED_RIVERS)}. The
      catch also holds fish of a fifth river, which is not close to any of these.
    </p>
  ),
  closed: createCompositionWidget(runClosedModel, "z-scores"),
  open: createCompositionWidget(runOpenModel, "origins"),
  relative: createCompositionWidget(runWithCloseRelative, "origins"),
  truth: ({ lesson }) => (
    <TaskResult task={runAllModels}>
      {(results) => <TruthComparison lesson={lesson} {...results} />}
    </TaskResult>
  ),
  explore: () => <OpenInAppButton loadProject={simulateFishery} description="the first fishery" />,
});

function TruthComparison(props: { lesson: Lesson } & Awaited<ReturnType<typeof runAllModels>>) {
  const { lesson, closed, open, relative, shares } = props;
  const { counts = [], populations = [], clusters = [] } = closed.truth ?? {};
  const missingRiverCounts = counts[populations.indexOf(MISSING_RIVER)];
  const [maxCount, totalCount] = [
    Math.max(...missingRiverCounts),
    missingRiverCounts.reduce((sum, count) => sum + count),
  ];
  const { probability } = relative.result.mixtures[0].unknown;
  const [nearestRiver] = SAMPLED_RIVERS;
  const table = createSharesTable(
    `The missing river, ${MISSING_RIVER}, is the unknown stock`,
    [...shares].map(([river, share]) => [river === MISSING_RIVER ? UNKNOWN_LABEL : river, share]),
    { "Closed model": closed, "Open model": open, "Open model, close relative": relative },
  );
  return (
    <>
      <PredictionOutcome
        lesson={lesson}
        predictionName="closed"
        outcomeKey={maxCount > totalCount / 2 ? "one" : "spread"}
      >
        Of the missing river's {totalCount} fish, {maxCount} went to{" "}
        {clusters[missingRiverCounts.indexOf(maxCount)]}.
      </PredictionOutcome>
      <PredictionOutcome
        lesson={lesson}
        predictionName="relative"
        outcomeKey={probability > 0.9 ? "found" : probability >= 0.5 ? "unsure" : "missed"}
      >
        It gave {formatPercent(probability, 0)}. The relative in the baseline, {nearestRiver}, was
        put at {formatPercent(findEstimate(relative, nearestRiver)?.mean ?? 0, 0)} of the catch, and
        is truly {formatPercent(shares.get(nearestRiver) ?? 0, 0)}.
      </PredictionOutcome>
      <LessonTable table={table} populationStyle={POPULATION_STYLE} />
    </>
  );
}
