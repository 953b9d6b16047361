import { version } from "../../../package.json";
import { countDataset, type DatasetCounts } from "../formats/dataset/counts.ts";
import { type WriteFormat, writeDataset } from "../formats/write.ts";
import type { Outcome } from "../model/engine-types.ts";
import { type Inputs, TRUTH_COLUMN } from "../model/inputs.ts";
import type { LedgerEntry, Report, ReportOptions } from "../model/report.ts";
import { type Analysis, type DataScope, getRequestKey, type RunRequest } from "../model/request.ts";
import { type AssembledStudy, assembleStudy } from "./assemble-study.ts";
import { describeDataset, describeFile } from "./describe-files.ts";
import { findColumn, UNITS_LABEL } from "./design.ts";
import { FileCache, type ReadRequest } from "./file-cache.ts";
import { getPopulationGroups, loadStudy, runWithStudy, toEngineGrouping } from "./load-study.ts";
import { compareAssignmentWithTruth } from "./truth-comparison.ts";
import type { Host, LoadedStudy, MixtureDraws } from "./wasm.ts";

/** The data after matching and filtering. */
export interface StudySummary {
  sample: DatasetCounts;
  baseline?: DatasetCounts;
  ledger: LedgerEntry[];
  warnings: string[];
}

interface SessionOptions {
  analyses: { [A in Analysis]: ReportOptions<A> };
  threadCount: number;
  onProgress: Host["onProgress"];
}

interface PreparedStudy extends AssembledStudy {
  key: string;
  study?: LoadedStudy;
}

/**
 * Reads files and runs jobs on them, for the page and the command line alike. All of its state can
 * be rebuilt from the files, so it may be discarded at any time. Calls must not overlap.
 */
export class AnalysisSession {
  readonly files: FileCache;
  private prepared?: PreparedStudy;
  /** The latest mixture's draws, so that new harvests or reporting groups need no sampling. */
  private retained?: { studyKey: string; draws: MixtureDraws };

  constructor(private readonly options: SessionOptions) {
    this.files = new FileCache(options.onProgress);
  }

  async describeFile(file: ReadRequest) {
    return describeFile(await this.files.readInputFile(file));
  }

  /** A summary of each genotype file, by checksum. */
  async describeDatasets({ files }: Inputs) {
    const labelled = await this.files.readAndLabelFiles(files);
    return new Map(labelled.map(({ file, dataset }) => [file.checksum, describeDataset(dataset)]));
  }

  async describeStudy(inputs: Inputs): Promise<StudySummary> {
    const { sample, baseline, ledger, warnings } = await this.prepareStudy(
      inputs,
      "pair if possible",
    );
    return {
      sample: countDataset(sample),
      baseline: baseline && countDataset(baseline),
      ledger,
      warnings,
    };
  }

  async convertDataset(inputs: Inputs, scope: DataScope, format: WriteFormat) {
    const { sample, warnings } = await this.prepareStudy(inputs, scope);
    const written = writeDataset(sample, format);
    return {
      chunks: written.chunks,
      counts: countDataset(sample),
      warnings: [...warnings, ...written.warnings],
    };
  }

  async runJob(request: RunRequest, onPartial?: (report: Report) => void): Promise<Report> {
    const { inputs, job, seed } = request;
    // The union of the options cannot be narrowed by `job.analysis`, which also selects the result.
    const analysis = this.options.analyses[job.analysis] as ReportOptions<Analysis>;
    const prepared = await this.prepareStudy(inputs, request.needs ?? analysis.defaultScope);
    const { key, sample, baseline, ledger, warnings } = prepared;
    prepared.study ??= loadStudy(sample, baseline);
    const subjects = {
      ids: sample.ids,
      populations: toEngineGrouping(sample.populations),
      units: toEngineGrouping(sample.labels.get(UNITS_LABEL)),
      loci: sample.loci.map(({ name }) => name),
      baselineIndividuals: baseline?.ids.length ?? null,
    };
    const startMs = performance.now();
    const createReport = (outcome: Outcome) => {
      const engineSeconds = (performance.now() - startMs) / 1000;
      const timing = { threads: this.options.threadCount, engineSeconds };
      const truth = compareAssignmentWithTruth(sample, () =>
        analysis.getAssignment?.(outcome.result, sample.ids.length),
      );
      return {
        ...outcome,
        subjects,
        truth,
        ledger,
        warnings,
        version,
        seed,
        inputs,
        timing,
      } as Report;
    };

    const reused = this.findDraws(key)?.summariseFor(job, seed);
    if (reused) return createReport(reused);
    const listener = onPartial && ((partial: Outcome) => onPartial(createReport(partial)));
    const { outcome, draws } = prepared.study.run(job, seed, listener);
    if (draws) {
      this.retained?.draws.free();
      this.retained = { studyKey: key, draws };
    }
    const report = createReport(outcome);
    return analysis.includesPca ? { ...report, pca: prepared.study.computePca() } : report;
  }

  /** The result of `earlier` under the reporting groups of `inputs`, if its draws are retained. */
  async regroupMixture(earlier: RunRequest, inputs: Inputs) {
    const { baseline } = await this.prepareStudy(inputs, "pair");
    const groups = baseline && getPopulationGroups(baseline);
    if (!groups) return undefined;
    const grouping = {
      collections: baseline.populations?.names ?? [],
      groups,
    };
    const draws = this.findDraws(getStudyKey(earlier.inputs, "pair"));
    return draws?.summariseFor(earlier.job, earlier.seed, grouping)?.result;
  }

  /** Each iteration of one FLOCK run, with a PCA on which to plot it. */
  async traceFlockRun(inputs: Inputs, k: number, seed: number) {
    const { sample } = await this.prepareStudy(inputs, "sample");
    const truth = toEngineGrouping(findColumn(sample, TRUTH_COLUMN));
    return runWithStudy(sample, (study) => ({
      ...study.traceFlockRun(k, seed),
      pca: study.computePca(),
      truth,
    }));
  }

  private findDraws(studyKey: string) {
    return this.retained?.studyKey === studyKey ? this.retained.draws : undefined;
  }

  private async prepareStudy(inputs: Inputs, scope: DataScope): Promise<PreparedStudy> {
    const key = getStudyKey(inputs, scope);
    if (this.prepared?.key !== key) {
      this.prepared?.study?.free();
      this.prepared = undefined;
      this.prepared = {
        key,
        ...assembleStudy(await this.files.readAndLabelFiles(inputs.files), inputs, scope),
      };
    }
    return this.prepared;
  }
}

const getStudyKey = (inputs: Inputs, needs: DataScope) => getRequestKey({ inputs, needs });
