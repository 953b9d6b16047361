import { formatCsvLines } from "../formats/writers/result-csv.ts";
import type { View } from "../model/appearance.ts";
import { formatCount, formatPercent } from "../model/number-format.ts";
import { createClusterNames } from "../model/population-names.ts";
import type { LedgerEntry } from "../model/report.ts";
import { getProvenance, type Report } from "../model/report.ts";
import { createMatrixTable, createTable, type ResultTable } from "../model/result-table.ts";
import { getDescriptor } from "./registry.ts";

/** A copy of `view` in which each missing or invalid choice has its default value. */
export function completeView(report: Report, view: View = {}): View {
  const choices = getDescriptor(report).listChoices?.(report) ?? [];
  return Object.fromEntries(
    choices.map(({ key, options, defaultValue }) => [
      key,
      options.some(([value]) => value === view[key]) ? view[key] : defaultValue,
    ]),
  );
}

export function createTables(report: Report, view?: View): ResultTable[] {
  return [
    ...getDescriptor(report).createTables(report, completeView(report, view)),
    ...(report.ledger.length > 0 ? [createLedgerTable(report.ledger)] : []),
    ...createTruthTables(report),
  ];
}

export const createLedgerTable = (ledger: LedgerEntry[]) =>
  createTable({ name: "ledger", title: "Removed by filters" }, ledger, [
    { heading: "From", getValue: ({ set }) => set },
    { heading: "What", getValue: ({ what }) => what },
    { heading: "Name", getValue: ({ name }) => name },
    { heading: "Reason", getValue: ({ reason }) => reason },
  ]);

export const TRUTH_TABLE_NAME = "truth";

function createTruthTables({ truth }: Report): ResultTable[] {
  if (!truth) return [];
  const {
    populations,
    counts,
    correct,
    adjustedRand,
    matches,
    clusters = createClusterNames(matches.length),
  } = truth;
  const note = `${formatPercent(correct)} of individuals are placed in their true population; the adjusted Rand index is ${adjustedRand.toFixed(2)}.`;
  const cells = populations.map((_, p) => clusters.map((_, c) => counts[p]?.[c] ?? 0));
  const metadata = { name: TRUTH_TABLE_NAME, title: "Beside the truth", note, isSummary: true };
  return [createMatrixTable(metadata, ["True population", populations], clusters, cells)];
}

/** A methods paragraph for a publication, including the filters, version and seed. */
export function describeMethod(report: Report): string {
  const countRemoved = (kind: LedgerEntry["what"]) =>
    report.ledger.filter((entry) => entry.what === kind).length;
  const filterSentence = `Quality filters first removed ${formatCount(countRemoved("individual"), "individual")} and ${formatCount(countRemoved("locus"), "locus", "loci")}. `;
  return `${report.ledger.length > 0 ? filterSentence : ""}${getDescriptor(report).describeMethod(report)} The analysis used Homewater ${report.version} with seed ${report.seed}.`;
}

/** The name and lines of each text file that is exported with the result JSON. */
export const createTextFiles = (
  tables: ResultTable[],
  report?: Report,
): [string, Iterable<string>][] => [
  ...tables.map((table): [string, Iterable<string>] => [
    `${table.name}.csv`,
    formatCsvLines(table),
  ]),
  ...Object.entries((report && getDescriptor(report).createFiles?.(report)) ?? {}),
];

/** The machine-readable result. Only `timing` differs between runs of the same request. */
export function toResultJson(report: Report) {
  const { analysis, result, subjects, truth, ledger, warnings, timing } = report;
  const names = { ids: subjects.ids, locusNames: subjects.loci };
  return {
    analysis,
    ...result,
    ...getDescriptor(report).createJsonFields?.(report),
    ...names,
    truth,
    ledger,
    warnings,
    provenance: getProvenance(report),
    timing,
  };
}
