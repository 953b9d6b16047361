import { formatList, formatPercent } from "../../model/number-format.ts";
import type { Report } from "../../model/report.ts";
import { OpenInAppButton } from "../components/OpenInAppButton.tsx";
import { PredictionOutcome } from "../components/Prediction.tsx";
import { TaskResult } from "../components/TaskResult.tsx";
import { type Lesson, parseLesson } from "../runtime/parse-lesson.ts";
import { memoizeTask } from "../runtime/tasks.ts";
import markdown from "./lesson.md?raw";
import { SampleExplorer, SampleGrid, SampleResult } from "./SampleGrid.tsx";
import {
  formatShortVerdict,
  getReportedK,
  INDIVIDUAL_COUNT,
  POPULATION_COUNT,
  SAMPLE_GRID,
  type Sample,
  WEAK_FST_SAMPLES,
} from "./samples.ts";

const [fewestLociSample, , mostLociSample] = WEAK_FST_SAMPLES;

/** Resolves to a lookup function from sample to report. */
const clusterAllSamples = memoizeTask(async (host) => {
  const samples = SAMPLE_GRID.flat();
  const reports = await Promise.all(samples.map(({ runClustering }) => runClustering(host)));
  return (sample: Sample) => reports[samples.indexOf(sample)];
});

export const populationsLesson = parseLesson(markdown, {
  sample: () => (
    <p class="notice">
      The sample: {INDIVIDUAL_COUNT} individuals typed at {fewestLociSample.loci} microsatellites,
      drawn equally from several populations with an FST of about {fewestLociSample.fst}. How many
      is a secret for now.
    </p>
  ),
  first: () => <SampleResult sample={fewestLociSample} />,
  grid: SampleExplorer,
  truth: ({ lesson }) => (
    <TaskResult task={clusterAllSamples}>
      {(getReport) => <TruthComparison lesson={lesson} getReport={getReport} />}
    </TaskResult>
  ),
  open: () => (
    <OpenInAppButton
      loadProject={mostLociSample.loadProject}
      description={`the sample with ${mostLociSample.title}`}
    />
  ),
});

function TruthComparison(props: { lesson: Lesson; getReport(sample: Sample): Report<"cluster"> }) {
  const { lesson, getReport } = props;
  const reportedK = getReportedK(getReport(fewestLociSample)) ?? 1;
  const weakOutcomeKey =
    reportedK === 1
      ? "one"
      : ["fewer", "right", "more"][1 + Math.sign(reportedK - POPULATION_COUNT)];
  const firstCorrectSample = WEAK_FST_SAMPLES.find(
    (sample) => getReportedK(getReport(sample)) === POPULATION_COUNT,
  );
  const quoteVerdict = (sample: Sample) =>
    `“${formatShortVerdict(getReport(sample)).toLowerCase()}” with ${sample.loci} loci`;
  return (
    <>
      <PredictionOutcome lesson={lesson} predictionName="count" outcomeKey={`${POPULATION_COUNT}`}>
        Each gave {INDIVIDUAL_COUNT / POPULATION_COUNT} individuals to every sample.
      </PredictionOutcome>
      <PredictionOutcome lesson={lesson} predictionName="weak" outcomeKey={weakOutcomeKey}>
        The verdict was {quoteVerdict(fewestLociSample)}.
      </PredictionOutcome>
      <PredictionOutcome
        lesson={lesson}
        predictionName="loci"
        outcomeKey={`${firstCorrectSample?.loci ?? "never"}`}
      >
        At an FST of {fewestLociSample.fst}, the verdicts were{" "}
        {formatList(WEAK_FST_SAMPLES.map(quoteVerdict))}.
      </PredictionOutcome>
      <SampleGrid>
        {(sample) => {
          const report = getReport(sample);
          const isCorrect = getReportedK(report) === (sample.fst === 0 ? 1 : POPULATION_COUNT);
          const { kind } = report.result.verdict;
          const isValidLowerBound =
            kind === "atLeast" && sample.fst > 0 && (getReportedK(report) ?? 0) < POPULATION_COUNT;
          const isSplit = sample.fst > 0 && report.result.chosenK > 1;
          return (
            <div class={isCorrect ? "cell correct" : "cell"}>
              <strong>{formatShortVerdict(report)}</strong>
              <small>
                {isCorrect
                  ? "The true number"
                  : isValidLowerBound
                    ? "True, but short"
                    : "Not the true number"}
                {isSplit && `; ${formatPercent(report.truth?.correct ?? 0, 0)} placed correctly`}
              </small>
            </div>
          );
        }}
      </SampleGrid>
    </>
  );
}
