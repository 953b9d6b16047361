import { createTables } from "../../analyses/results.ts";
import { formatList, formatPercent } from "../../model/number-format.ts";
import type { Project } from "../../project/project.ts";
import { createLessonStyle, LessonFigures, LessonTable } from "../components/LessonReport.tsx";
import { OpenInAppButton } from "../components/OpenInAppButton.tsx";
import { PredictionOutcome } from "../components/Prediction.tsx";
import { createSharesTable, findEstimate } from "../components/shares-table.ts";
import { TaskResult } from "../components/TaskResult.tsx";
import { type Lesson, parseLesson } from "../runtime/parse-lesson.ts";
import { combineTasks, createAnalysisTask, type LessonTask } from "../runtime/tasks.ts";
import { BaselineComparison, countPassingGroups, findWeakestGroup } from "./BaselineComparison.tsx";
import {
  firstBaseline,
  getTrueShares,
  MERGED_GROUP,
  mergedBaseline,
  moreFishBaseline,
  moreLociBaseline,
  NEIGHBOURS,
  RECIPE,
} from "./baselines.ts";
import markdown from "./lesson.md?raw";

const POPULATION_STYLE = createLessonStyle([...RECIPE.names, MERGED_GROUP]);

const runSelfAssignment = createAnalysisTask(firstBaseline.loadProject, "assign");
const estimateAllMixtures = combineTasks({
  first: firstBaseline.estimateMixture,
  moreLoci: moreLociBaseline.estimateMixture,
  moreFish: moreFishBaseline.estimateMixture,
  merged: mergedBaseline.estimateMixture,
  trueShares: getTrueShares,
});
const loadEvaluationProject: LessonTask<Project> = async (host) => ({
  ...(await firstBaseline.loadProject(host)),
  question: "baseline",
});

export const baselineLesson = parseLesson(markdown, {
  sample: () => (
    <p class="notice">
      The baseline: {RECIPE.baselineSizes[0]} fish from each of {RECIPE.populations} rivers, typed
      at {RECIPE.loci} SNPs. {formatList(NEIGHBOURS)} are neighbours, and differ very little.
    </p>
  ),
  assignment: () => (
    <TaskResult task={runSelfAssignment}>
      {(report) => (
        <LessonFigures
          report={report}
          names={["confusion-groups"]}
          populationStyle={POPULATION_STYLE}
        />
      )}
    </TaskResult>
  ),
  tests: ({ lesson }) => (
    <TaskResult task={firstBaseline.evaluateBaseline}>
      {(report) => {
        const [passingCount, { name, correct }] = [
          countPassingGroups(report),
          findWeakestGroup(report),
        ];
        const verdicts = createTables(report).find(({ name }) => name === "verdicts");
        return (
          <>
            <PredictionOutcome
              lesson={lesson}
              predictionName="passing"
              outcomeKey={
                passingCount <= 2 ? "few" : passingCount < RECIPE.populations ? "most" : "all"
              }
            >
              {passingCount} passed. The weakest is {name}, at {formatPercent(correct)}.
            </PredictionOutcome>
            <LessonFigures
              report={report}
              names={["pure-tests"]}
              populationStyle={POPULATION_STYLE}
            />
            {verdicts && <LessonTable table={verdicts} populationStyle={POPULATION_STYLE} />}
          </>
        );
      }}
    </TaskResult>
  ),
  remedies: BaselineComparison,
  truth: ({ lesson }) => (
    <TaskResult task={estimateAllMixtures}>
      {(results) => <TruthComparison lesson={lesson} {...results} />}
    </TaskResult>
  ),
  open: () => (
    <OpenInAppButton loadProject={loadEvaluationProject} description="the first baseline" />
  ),
});

function TruthComparison(
  props: { lesson: Lesson } & Awaited<ReturnType<typeof estimateAllMixtures>>,
) {
  const { lesson, first, moreLoci, moreFish, merged, trueShares } = props;
  const [commonShare, rareShare] = NEIGHBOURS.map((river) => trueShares.get(river) ?? 0);
  const { mean = 0, lower = 0, upper = 0 } = findEstimate(first, NEIGHBOURS[1]) ?? {};
  const unmergedReports = {
    [firstBaseline.title]: first,
    [moreLociBaseline.title]: moreLoci,
    [moreFishBaseline.title]: moreFish,
  };
  return (
    <>
      <PredictionOutcome
        lesson={lesson}
        predictionName="rare"
        outcomeKey={lower > 0.01 ? "shown" : "unsure"}
      >
        It is put at {formatPercent(mean)} ({formatPercent(lower)} to {formatPercent(upper)}), and
        is truly {formatPercent(rareShare, 0)}.
      </PredictionOutcome>
      <LessonTable
        table={createSharesTable("Each river by itself", [...trueShares], unmergedReports)}
        populationStyle={POPULATION_STYLE}
      />
      <LessonTable
        table={createSharesTable(mergedBaseline.title, [[MERGED_GROUP, commonShare + rareShare]], {
          [firstBaseline.title]: merged,
        })}
        populationStyle={POPULATION_STYLE}
      />
    </>
  );
}
