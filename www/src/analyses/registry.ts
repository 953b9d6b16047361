import type { Report } from "../model/report.ts";
import type { Analysis } from "../model/request.ts";
import { assign } from "./assign/descriptor.ts";
import { baps } from "./baps/descriptor.ts";
import { cluster } from "./cluster/descriptor.ts";
import { duplicates } from "./duplicates/descriptor.ts";
import { evaluate } from "./evaluate/descriptor.ts";
import { flock } from "./flock/descriptor.ts";
import { mixture } from "./mixture/descriptor.ts";
import type { AnalysisDescriptor } from "./shared/descriptor.ts";
import { summary } from "./summary/descriptor.ts";

/** Every analysis of the engine, in the order in which `--help` lists the commands. */
export const ANALYSES: { [A in Analysis]: AnalysisDescriptor<A> } = {
  summary,
  duplicates,
  cluster,
  mixture,
  assign,
  evaluate,
  flock,
  baps,
};

export const ANALYSIS_NAMES = Object.keys(ANALYSES) as Analysis[];

/** The cast is sound if the descriptor's methods are called with this `report`. */
export const getDescriptor = (report: Report) =>
  ANALYSES[report.analysis] as unknown as AnalysisDescriptor<Analysis>;
