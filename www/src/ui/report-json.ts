import type { Report } from "../model/report.ts";
import { parseJsonBlob } from "../workers/json-blob.ts";
import { stringifyInTimeSlices } from "./scheduler.ts";

/** The blob that each report was parsed from, so that saving need not serialise it again. */
const sourceBlobs = new WeakMap<object, Blob>();

export async function parseReport<T extends object = Report>(json: Blob): Promise<T> {
  const report = await parseJsonBlob<T>(json);
  sourceBlobs.set(report, json);
  return report;
}

export const serializeReport = async (report: Report) =>
  sourceBlobs.get(report) ?? stringifyInTimeSlices(report);
