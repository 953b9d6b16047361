import { useSignal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { createPcaFigures } from "../../charts/pca.ts";
import type { AnalysisSession } from "../../engine/session.ts";
import { createFixedFormatter, formatCount } from "../../model/number-format.ts";
import { createClusterNames } from "../../model/population-names.ts";
import { createTable } from "../../model/result-table.ts";
import { FigureCard } from "../../ui/report/FigureCard.tsx";
import { createLessonStyle, disableSelection } from "../components/LessonReport.tsx";
import { ClusterBoxes, computePositions } from "./ClusterBoxes.tsx";

const ITERATION_MS = 1600;

type FlockTrace = Awaited<ReturnType<AnalysisSession["traceFlockRun"]>>;

/** Plays one FLOCK run. Symbols encode the true population if `showsTruth`, else the cluster. */
export function RunPlayer({
  run,
  k,
  showsTruth,
}: {
  run: FlockTrace;
  k: number;
  showsTruth?: boolean;
}) {
  const lastIteration = run.steps.length - 1;
  const [currentIteration, isPlayRequested] = [useSignal(0), useSignal(false)];
  const iteration = currentIteration.value;
  const isPlaying = isPlayRequested.value && iteration < lastIteration;
  useEffect(() => {
    if (!isPlaying) return;
    const timer = setTimeout(() => currentIteration.value++, ITERATION_MS);
    return () => clearTimeout(timer);
  }, [isPlaying, iteration]);
  const showIteration = (target: number, shouldPlay = false) => {
    currentIteration.value = Math.min(target, lastIteration);
    isPlayRequested.value = shouldPlay;
  };
  const startPlayback = () => showIteration(iteration < lastIteration ? iteration + 1 : 0, true);

  const { assignment, moved: movedCount, meanLlod } = run.steps[iteration];
  const { names, index } = (showsTruth && run.truth) || {
    names: createClusterNames(k),
    index: assignment,
  };
  const getName = (fish: number) => names[index[fish] ?? 0];
  const populationStyle = useMemo(() => createLessonStyle(names), [run]);
  const positions = useMemo(
    () => computePositions(run.steps.map((step) => step.assignment)),
    [run],
  );
  const scatter = useMemo(() => createScatterPlot(run, names, getName), [index]);
  return (
    <div class="figures player">
      <div class="panel">
        <div role="status">
          <h2>
            {iteration === 0 ? "The random deal" : `Iteration ${iteration}`}
            {iteration === lastIteration && ", the last"}
          </h2>
          <p>
            {iteration > 0 && `${formatCount(movedCount, "fish", "fish")} moved (outlined). `}
            The mean LLOD is {createFixedFormatter(2)(meanLlod)}.
          </p>
        </div>
        <ClusterBoxes {...{ k, positions, iteration, names, getName, populationStyle }} />
        <div class="actions">
          <button
            type="button"
            class="primary"
            aria-disabled={iteration === lastIteration}
            onClick={() => showIteration(iteration + 1)}
          >
            Iterate once
          </button>
          <button
            type="button"
            class="play"
            onClick={isPlaying ? () => showIteration(iteration) : startPlayback}
          >
            {isPlaying ? "Pause" : iteration < lastIteration ? "Play" : "Replay"}
          </button>
          <input
            type="range"
            class="grow"
            aria-label="Iteration"
            max={lastIteration}
            value={iteration}
            onInput={(event) => showIteration(event.currentTarget.valueAsNumber)}
          />
        </div>
      </div>
      {scatter.figure && (
        <FigureCard
          figure={scatter.figure}
          table={scatter.table}
          populationStyle={populationStyle}
        />
      )}
    </div>
  );
}

function createScatterPlot(
  { pca, steps }: FlockTrace,
  names: string[],
  getName: (fish: number) => string,
) {
  const ids = steps[0].assignment.map((_, fish) => `Fish ${fish + 1}`);
  const figureInfo = {
    caption: "Fish with similar genotypes lie close together.",
    tableName: "scores",
  };
  return {
    figure: createPcaFigures(pca, figureInfo, { ids, names, getName }).map(disableSelection).at(0),
    table: createTable({ name: figureInfo.tableName, title: "Principal component scores" }, ids, [
      { heading: "Individual", getValue: (id) => id },
      { heading: "Marked as", getValue: (_, fish) => getName(fish) },
      ...pca.axes.map(({ scores }, axis) => ({
        heading: `PC${axis + 1}`,
        getValue: (_: string, fish: number) => scores[fish],
      })),
    ]),
  };
}
