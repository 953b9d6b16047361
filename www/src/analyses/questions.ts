import type { Job } from "../model/engine-types.ts";
import type { Analysis, RunRequest } from "../model/request.ts";
import type { Project, Question } from "../project/project.ts";
import { ANALYSES, ANALYSIS_NAMES } from "./registry.ts";

interface QuestionDescriptor {
  title: string;
  detail: string;
  dataScope: "sample" | "pair" | "baseline";
  /** The primary analysis, then the optional ones that are shown for comparison. */
  analyses: Analysis[];
  /** The name of the bundled example that the start page offers for it. */
  example: string;
}

/** The analyses whose descriptors give a rank for `question`, in ascending rank. */
function listAnalyses(question: Question): Analysis[] {
  return ANALYSIS_NAMES.flatMap((analysis) => {
    const rank = ANALYSES[analysis].questionRanks?.[question];
    return rank === undefined ? [] : { analysis, rank };
  })
    .sort((a, b) => a.rank - b.rank)
    .map(({ analysis }) => analysis);
}

export const QUESTIONS: Record<Question, QuestionDescriptor> = {
  populations: {
    title: "How many populations?",
    detail: "Find the populations in a sample, and who belongs to which.",
    dataScope: "sample",
    analyses: listAnalyses("populations"),
    example: "nested-rivers",
  },
  stocks: {
    title: "Which stocks make up this catch?",
    detail: "Estimate each stock's share, including stocks that the baseline lacks.",
    dataScope: "pair",
    analyses: listAnalyses("stocks"),
    example: "baltic-salmon",
  },
  baseline: {
    title: "Can my baseline tell its groups apart?",
    detail: "Prove each reporting group against the 90% line, and see which are confused.",
    dataScope: "baseline",
    analyses: listAnalyses("baseline"),
    example: "snp-baseline",
  },
};

export function createRequest(
  { inputs, settings, seed }: Project,
  analysis: Analysis,
  dataScope: RunRequest["needs"],
): RunRequest {
  const job = { analysis, settings: settings[analysis] ?? {} } as Job;
  return {
    inputs: { ...inputs, within: dataScope === "sample" ? inputs.within : undefined },
    job,
    seed,
    needs: dataScope,
  };
}

/** One request per analysis of `project.question`, by rank. The primary one cannot be skipped. */
export function createRequests(project: Project): RunRequest[] {
  const descriptor = QUESTIONS[project.question];
  const enabledAnalyses = descriptor.analyses.filter(
    (analysis, rank) => rank === 0 || !project.skipped.includes(analysis),
  );
  return enabledAnalyses.map((analysis) => createRequest(project, analysis, descriptor.dataScope));
}
