// Mutated projects and links, and degenerate data, must give a valid result or an input error.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { strToU8 } from "fflate";
import { createRequests } from "../../www/src/analyses/questions.ts";
import { ANALYSES, ANALYSIS_NAMES, getDescriptor } from "../../www/src/analyses/registry.ts";
import { createTables, describeMethod } from "../../www/src/analyses/results.ts";
import { AnalysisSession } from "../../www/src/engine/session.ts";
import { startEngine } from "../../www/src/engine/wasm.ts";
import { toError, UserError } from "../../www/src/model/errors.ts";
import { formatCell, listRowIndexes } from "../../www/src/model/result-table.ts";
import { openSavedFile } from "../../www/src/project/bundle.ts";
import { ARCHIVE_URL } from "../../www/src/project/file-signatures.ts";
import { openFragment } from "../../www/src/project/link.ts";
import { createSource, joinLines } from "../formats/files.ts";
import { repositoryRoot } from "../support/cli.ts";
import { createArchiveMutator, mutateJson, mutateText } from "./mutation.ts";

const readRepositoryFile = (path) => readFileSync(join(repositoryRoot, path));
const host = { onProgress() {}, onPanic: assert.fail };
startEngine(new WebAssembly.Module(readRepositoryFile("dist/homewater.wasm")), host, 1);

function createSession(contents) {
  const session = new AnalysisSession({ analyses: ANALYSES, threadCount: 1, ...host });
  for (const [checksum, bytes] of contents)
    session.files.addContents(checksum, createSource(bytes));
  return session;
}

const createTarget = (task) => async (random) => {
  try {
    await task(random);
    return true;
  } catch (thrown) {
    const error = toError(thrown);
    if (!(error instanceof UserError)) throw error;
    assert.doesNotMatch(error.message, /undefined|NaN/);
    return false;
  }
};

/** Performs the steps of opening a project that precede running an analysis. */
async function checkBundle({ project, contents }) {
  assert.ok(createRequests(project).length > 0);
  const session = createSession(contents);
  if (project.inputs.files.every(({ checksum }) => contents.has(checksum)))
    await session.describeStudy(project.inputs);
}

const mutateEntry = (text, random, name) =>
  name.endsWith(".json") && random.drawInteger(4)
    ? JSON.stringify(mutateJson(JSON.parse(text), random))
    : mutateText(text, random);

const link = readRepositoryFile("tests/fixtures/saved/version-1.link.txt")
  .toString()
  .trim()
  .split("=")[1];
const mutateLink = createArchiveMutator(Buffer.from(link, "base64url"));
const mutateProject = createArchiveMutator(
  readRepositoryFile("tests/fixtures/saved/version-1.homewater"),
);

/** One individual or locus, no variation, no calls, clones, collections of one, 300 alleles. */
function generateDegenerateTable({ drawInteger, drawItem, drawArray }) {
  const kinds = ["fixed", "missing", "polymorphic", "polymorphic", "private", "haploid"];
  const loci = [drawItem(kinds), ...drawArray(drawInteger(2) * 5, () => drawItem(kinds))];
  let allele = 100;
  const drawGenotype = (kind) =>
    ({
      fixed: "101,101",
      missing: "NA,NA",
      polymorphic: drawInteger(8)
        ? `${101 + drawInteger(3)},${101 + drawInteger(3)}`
        : drawItem(["NA,NA", "101,NA"]),
      private: `${++allele},${++allele}`,
      haploid: `${101 + drawInteger(2)},NA`,
    })[kind];
  const clone = drawInteger(4) ? "" : loci.map(drawGenotype).join();
  let id = 0;
  const drawRows = (labels, maxExtraRows) =>
    [0, ...drawArray(maxExtraRows, () => 0)].map(
      () => `${labels},f${++id},${clone || loci.map(drawGenotype)}`,
    );
  const drawSize = () => drawItem([0, 0, 1, 5, 12, drawInteger(20) ? 12 : 160]);
  return joinLines(
    `sample_type,repunit,collection,indiv,${loci.map((_, l) => `L${l},L${l}.1`)}`,
    ...[0, ...drawArray(3, () => 0)].flatMap((_, c) =>
      drawRows(`reference,g${c >> 1},c${c}`, drawSize()),
    ),
    ...drawArray(2, (_, week) => drawRows(`mixture,NA,week${week}`, drawSize())).flat(),
  );
}

const FAST_SETTINGS = {
  mixture: { maxSweeps: 400 },
  baps: { runs: 2 },
  evaluate: { mixtureSize: 10, sweeps: 100, replicates: 2, pureReplicates: 1, sweepReplicates: 1 },
};

async function checkDegenerateData(random) {
  const [analysis, checksum] = [random.drawItem(ANALYSIS_NAMES), "table"];
  const session = createSession([[checksum, generateDegenerateTable(random)]]);
  const files = [{ name: "fish.csv", checksum, role: "sample", options: {}, edits: [] }];
  const report = await session.runJob({
    inputs: { files, design: {}, filters: {} },
    job: { analysis, settings: FAST_SETTINGS[analysis] ?? {} },
    seed: random.drawInteger(99),
  });
  const formattedTables = createTables(report).map((table) => [
    table.note,
    listRowIndexes(table).map((row) => table.columns.map((column) => formatCell(column, row))),
  ]);
  const texts = [
    Object.values(getDescriptor(report).createHeadline(report)),
    describeMethod(report),
    formattedTables,
  ];
  assert.doesNotMatch(texts.flat(9).join("\n"), /NaN|Infinity|∞|undefined|null/, analysis);
}

export const PROJECT_TARGETS = {
  link: createTarget(async (random) => {
    const encoded = Buffer.from(mutateLink(random, mutateEntry)).toString("base64url");
    await checkBundle(
      openFragment(random.drawInteger(8) ? encoded : mutateText(encoded, random), ANALYSIS_NAMES),
    );
  }),
  project: createTarget(async (random) => {
    const archive = mutateProject(random, mutateEntry);
    const createReportHtml = () =>
      `<!doctype html><a href="${ARCHIVE_URL}${Buffer.from(archive).toString("base64")}">`;
    await checkBundle(
      openSavedFile(random.drawInteger(20) ? archive : strToU8(createReportHtml()), ANALYSIS_NAMES),
    );
  }),
  "degenerate data": createTarget(checkDegenerateData),
};
