import { createTables, TRUTH_TABLE_NAME } from "../../analyses/results.ts";
import type { RunEnding } from "../../model/engine-types.ts";
import { formatCount, formatPercent } from "../../model/number-format.ts";
import { LessonFigures, LessonTable } from "../components/LessonReport.tsx";
import { OpenInAppButton } from "../components/OpenInAppButton.tsx";
import { PredictionOutcome } from "../components/Prediction.tsx";
import { TaskResult } from "../components/TaskResult.tsx";
import { parseLesson } from "../runtime/parse-lesson.ts";
import { createAnalysisTask, createSimulationTask, memoizeTask } from "../runtime/tasks.ts";
import markdown from "./lesson.md?raw";
import { RunPlayer } from "./RunPlayer.tsx";

const K = 3;
const RUN_COUNT = 50;
const RECIPE = {
  populations: K,
  names: ["Alder", "Birch", "Cedar"],
  fst: 0.05,
  loci: 12,
  individuals: 90,
};

const simulateSample = createSimulationTask("FLOCK, step by step", RECIPE, 3);
const runFlock = createAnalysisTask(simulateSample, "flock", { k: K, runs: RUN_COUNT });
const traceFirstRun = memoizeTask(async (host) => {
  const { inputs, seed } = await simulateSample(host);
  return host.traceFlockRun(inputs, K, seed);
});

const ENDING_DESCRIPTIONS: Record<RunEnding, string> = {
  stable: "no fish had anywhere better to go",
  cycle: "it had come back to an earlier partition, and would only have gone round again",
  unsettled: "it had reached the limit, with fish still moving",
  aborted: "a cluster had all but emptied",
};

export const flockLesson = parseLesson(markdown, {
  sample: () => (
    <p class="notice">
      The sample: {RECIPE.individuals} fish typed at {RECIPE.loci} microsatellites, from {K}{" "}
      populations with an FST of about {RECIPE.fst}. FLOCK is told only that k = {K}.
    </p>
  ),
  run: () => <TaskResult task={traceFirstRun}>{(run) => <RunPlayer run={run} k={K} />}</TaskResult>,
  iterations: ({ lesson }) => (
    <TaskResult task={traceFirstRun}>
      {({ steps, ending }) => {
        const iterationCount = steps.length - 1;
        return (
          <PredictionOutcome
            lesson={lesson}
            predictionName="iterations"
            outcomeKey={iterationCount <= 2 ? "few" : iterationCount <= 10 ? "some" : "many"}
          >
            The run stopped after {formatCount(iterationCount, "iteration")}, when{" "}
            {ENDING_DESCRIPTIONS[ending]}.
          </PredictionOutcome>
        );
      }}
    </TaskResult>
  ),
  plateaus: ({ lesson }) => (
    <TaskResult task={runFlock}>
      {(report) => {
        const { plateaus } = report.result.byK[0];
        const [longestPlateau = 1] = plateaus;
        return (
          <>
            <PredictionOutcome
              lesson={lesson}
              predictionName="agreement"
              outcomeKey={
                longestPlateau < 2 ? "none" : longestPlateau <= RUN_COUNT / 2 ? "some" : "most"
              }
            >
              {longestPlateau > 1 && `The longest plateau has ${longestPlateau} runs. `}
              In all, the runs formed {formatCount(plateaus.length, "plateau")}.
            </PredictionOutcome>
            <LessonFigures report={report} names={["plateaus"]} />
          </>
        );
      }}
    </TaskResult>
  ),
  truth: ({ lesson }) => (
    <TaskResult task={runFlock}>
      {(report) => {
        const correct = report.truth?.correct ?? 0;
        const table = createTables(report).find(({ name }) => name === TRUTH_TABLE_NAME);
        return (
          <>
            <PredictionOutcome
              lesson={lesson}
              predictionName="accuracy"
              outcomeKey={correct < 0.6 ? "low" : correct <= 0.9 ? "middle" : "high"}
            >
              It places {formatPercent(correct)} of them correctly.
            </PredictionOutcome>
            {table && <LessonTable table={table} />}
          </>
        );
      }}
    </TaskResult>
  ),
  replay: () => (
    <TaskResult task={traceFirstRun}>
      {(run) => <RunPlayer run={run} k={K} showsTruth />}
    </TaskResult>
  ),
  open: () => <OpenInAppButton loadProject={simulateSample} />,
});
