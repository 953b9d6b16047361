import { formatPercent } from "../../model/number-format.ts";
import type { Report } from "../../model/report.ts";
import { createTable } from "../../model/result-table.ts";
import { LessonTable } from "../components/LessonReport.tsx";
import { PredictionOutcome } from "../components/Prediction.tsx";
import { TaskResult } from "../components/TaskResult.tsx";
import type { LessonWidget } from "../runtime/parse-lesson.ts";
import { combineTasks } from "../runtime/tasks.ts";
import { firstBaseline, mergedBaseline, moreFishBaseline, moreLociBaseline } from "./baselines.ts";

const evaluateAllBaselines = combineTasks(
  Object.fromEntries(
    [firstBaseline, moreLociBaseline, moreFishBaseline, mergedBaseline].map(
      ({ title, evaluateBaseline }) => [title, evaluateBaseline],
    ),
  ),
);

export const countPassingGroups = ({ result }: Report<"evaluate">) =>
  result.groups.filter(({ verdict }) => verdict === "passes").length;

/** Returns the group with the lowest `correct` in either the pure or the proof test. */
export function findWeakestGroup({ result: { groups, pure, proof } }: Report<"evaluate">) {
  return groups
    .flatMap(({ name }, groupIndex) =>
      [pure?.[groupIndex], proof?.[groupIndex]].flatMap((test) =>
        test ? { name, correct: test.correct } : [],
      ),
    )
    .reduce((lowest, test) => (test.correct < lowest.correct ? test : lowest));
}

const createComparisonTable = (reports: Record<string, Report<"evaluate">>) =>
  createTable(
    { name: "remedies", title: "Four baselines under the 90% rule" },
    Object.entries(reports),
    [
      { heading: "Baseline", getValue: ([title]) => title },
      {
        heading: "Groups passing",
        getValue: ([, report]) => `${countPassingGroups(report)} of ${report.result.groups.length}`,
      },
      { heading: "Weakest group", getValue: ([, report]) => findWeakestGroup(report).name },
      {
        heading: "Its lower test",
        getValue: ([, report]) => findWeakestGroup(report).correct,
        formatValue: formatPercent,
      },
      {
        heading: "Single fish, all groups",
        getValue: ([, { result }]) => result.selfAssignment.accuracy,
        formatValue: formatPercent,
      },
    ],
  );

export const BaselineComparison: LessonWidget = ({ lesson }) => (
  <TaskResult task={evaluateAllBaselines}>
    {(reports) => {
      const [moreLociAccuracy, moreFishAccuracy] = [moreLociBaseline, moreFishBaseline].map(
        ({ title }) => findWeakestGroup(reports[title]).correct,
      );
      const outcomeKey =
        Math.abs(moreLociAccuracy - moreFishAccuracy) <= 0.02
          ? "same"
          : moreLociAccuracy > moreFishAccuracy
            ? "loci"
            : "fish";
      return (
        <>
          <PredictionOutcome lesson={lesson} predictionName="remedy" outcomeKey={outcomeKey}>
            The weakest group reaches {formatPercent(moreLociAccuracy)} with more loci, and{" "}
            {formatPercent(moreFishAccuracy)} with more fish. Other rivers and markers may favour
            either.
          </PredictionOutcome>
          <LessonTable table={createComparisonTable(reports)} />
        </>
      );
    }}
  </TaskResult>
);
