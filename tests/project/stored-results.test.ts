import { readFileSync } from "node:fs";
import { unzipSync } from "fflate";
import { expect, test, vi } from "vitest";
import { createRequests } from "../../www/src/analyses/questions.ts";
import { ANALYSIS_NAMES } from "../../www/src/analyses/registry.ts";
import { getRequestKey } from "../../www/src/model/request.ts";
import { parseProject } from "../../www/src/project/project.ts";
import { loadWork } from "../../www/src/project/storage.ts";
import { parseJsonBlob } from "../../www/src/workers/json-blob.ts";

/** Node has no IndexedDB. Each record is keyed by `DATABASE/STORE/KEY`. */
const records = vi.hoisted(() => new Map());
vi.mock("idb-keyval", () => ({
  createStore: (database, store) => `${database}/${store}`,
  get: async (key, store) => structuredClone(records.get(`${store}/${key}`)),
}));

// What release 0.1.0 stores for the project and the result in version-1.homewater.
const LEGACY_WORK_ID = "1799400000000-0.5";
const LEGACY_REQUEST_KEY =
  '{"inputs":{"design":{},"files":[{"checksum":"434572722b61e32b08c8ea66583fad2f98345b63c52d8ba13da7f6bd81505541","edits":[],"name":"simulated-catch.csv","options":{},"role":"sample"},{"checksum":"08fddc7aca8f8314018687de7a92e5866ea71f79bc00e82904d37127aa413935","edits":[],"name":"simulated-baseline.csv","options":{},"role":"baseline"}],"filters":{}},"job":{"analysis":"mixture","settings":{"harvests":[{"stratum":"catch","total":500}],"sweeps":400}},"needs":"pair","seed":7}';
const LEGACY_PIECES = [{ path: [], isArray: false, start: 1, end: 30748 }];

test("a result that release 0.1.0 stored is read under its project's request key", async () => {
  const entries = unzipSync(
    readFileSync(new URL("../fixtures/saved/version-1.homewater", import.meta.url)),
  );
  const [project, [report]] = ["project.json", "results.json"].map((name) =>
    JSON.parse(new TextDecoder().decode(entries[name])),
  );
  const storedWork = { project, wasRunning: false, savedAt: 0, revision: LEGACY_WORK_ID };
  const storedReport = { json: new Blob([JSON.stringify(report)]), pieces: LEGACY_PIECES };
  records.set(`homewater-work/work/${LEGACY_WORK_ID}`, storedWork);
  records.set(`homewater-results/results/${LEGACY_WORK_ID}`, [[LEGACY_REQUEST_KEY, storedReport]]);

  const work = await loadWork(LEGACY_WORK_ID);
  const [request] = createRequests(parseProject(work.project, ANALYSIS_NAMES));
  const { json } = new Map(work.storedResults).get(getRequestKey(request));
  expect(await parseJsonBlob(json)).toEqual(report);
});
