import { signal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import type { Report } from "../../model/report.ts";
import { LessonFigures, LessonHeadline } from "../components/LessonReport.tsx";
import { TaskResult } from "../components/TaskResult.tsx";
import { formatShortVerdict, LOCUS_COUNTS, SAMPLE_GRID, type Sample } from "./samples.ts";

/** The verdicts displayed so far. Module-level, so that the grid keeps them across steps. */
const verdictCache = signal<ReadonlyMap<Sample, string>>(new Map());

export function SampleGrid({ children }: { children(sample: Sample): ComponentChildren }) {
  return (
    <div class="panel">
      <table class="sample-grid">
        <thead>
          <tr>
            <th>FST</th>
            {LOCUS_COUNTS.map((loci) => (
              <th key={loci}>{loci} loci</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {SAMPLE_GRID.map((row) => (
            <tr key={row[0].fst}>
              <th scope="row">{row[0].fst}</th>
              {row.map((sample) => (
                <td key={sample.loci}>{children(sample)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function SampleExplorer() {
  const selectedSample = useSignal<Sample | undefined>(undefined);
  return (
    <>
      <SampleGrid>
        {(sample) => (
          <button
            type="button"
            aria-pressed={sample === selectedSample.value}
            onClick={() => (selectedSample.value = sample)}
          >
            <span class="visually-hidden">{sample.title}: </span>
            {verdictCache.value.get(sample) ?? "Run"}
          </button>
        )}
      </SampleGrid>
      {selectedSample.value && <SampleResult sample={selectedSample.value} />}
    </>
  );
}

export const SampleResult = ({ sample }: { sample: Sample }) => (
  <TaskResult task={sample.runClustering}>
    {(report) => <ClusterReport sample={sample} report={report} />}
  </TaskResult>
);

/** Omits the figures by sampling site, since the sites are the true populations. */
function ClusterReport({ sample, report }: { sample: Sample; report: Report<"cluster"> }) {
  useEffect(() => {
    verdictCache.value = new Map(verdictCache.value).set(sample, formatShortVerdict(report));
  }, [report]);
  return (
    <>
      <LessonHeadline report={report} />
      <LessonFigures report={report} names={["evidence", "pca"]} />
    </>
  );
}
