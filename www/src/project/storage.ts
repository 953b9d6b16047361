// Work in progress, stored in IndexedDB so that it survives a reload or a crash.
import { createStore, delMany, entries, get, keys, set, update } from "idb-keyval";
import { createUniqueId } from "../model/unique-id.ts";
import type { Project } from "./project.ts";

export interface StoredWork {
  project: Project;
  savedAt: number;
  /** A run was in progress at the time of the save. */
  wasRunning: boolean;
  /** Changes with every save, so that a tab can detect that another tab has overwritten its record. */
  revision: string;
}

/** Results by request key. Records of release 0.1.0 also have `pieces`, which is ignored. */
export type StoredResults = [requestKey: string, report: { json: Blob }][];

const createLazyGetter = <T>(createValue: () => T) => {
  let value: T | undefined;
  return () => {
    value ??= createValue();
    return value;
  };
};
const [getWorkStore, getResultStore, getFileStore] = ["work", "results", "files"].map((name) =>
  createLazyGetter(() => createStore(`homewater-${name}`, name)),
);

const OPEN_WORK_KEY = "homewater-open-work";

let currentRecord: { id: string; revision?: string; results?: StoredResults } = {
  id: createUniqueId(),
};

/** Directs later saves to a new record. The current record is unchanged. */
export function beginNewWork(): void {
  currentRecord = { id: createUniqueId() };
  tryStorageAccess(() => sessionStorage.removeItem(OPEN_WORK_KEY));
}

/** Ignores errors, because the first save reports that storage is blocked. */
function tryStorageAccess<T>(accessStorage: () => T): T | undefined {
  try {
    return accessStorage();
  } catch {
    return undefined;
  }
}

export async function saveWork(
  work: Pick<StoredWork, "project" | "wasRunning">,
  contents: ReadonlyMap<string, Blob>,
  results: StoredResults,
): Promise<void> {
  const record = currentRecord;
  const storedChecksums = new Set(await keys(getFileStore()));
  for (const { checksum } of work.project.inputs.files) {
    if (contents.has(checksum) && !storedChecksums.has(checksum))
      await set(checksum, contents.get(checksum), getFileStore());
  }
  const nextWork = { ...work, savedAt: Date.now(), revision: createUniqueId() };
  let hasConflict = false;
  const replaceUnlessConflicting = (stored?: StoredWork) => {
    hasConflict = stored !== undefined && stored.revision !== record.revision;
    return hasConflict && stored ? stored : nextWork;
  };
  await update(record.id, replaceUnlessConflicting, getWorkStore());
  if (hasConflict) {
    Object.assign(record, { id: createUniqueId(), results: undefined });
    await set(record.id, nextWork, getWorkStore());
  }
  record.revision = nextWork.revision;
  if (record === currentRecord) sessionStorage.setItem(OPEN_WORK_KEY, record.id);
  const areResultsUnchanged =
    record.results?.length === results.length &&
    results.every(([, report], i) => report.json === record.results?.[i][1].json);
  if (!areResultsUnchanged) await set(record.id, results, getResultStore());
  record.results = results;
}

/** The id of the record that this tab had open before a reload. */
export const getOpenWorkId = () => tryStorageAccess(() => sessionStorage.getItem(OPEN_WORK_KEY));

interface LoadedWork extends StoredWork {
  /** The stored input files, by checksum. */
  contents: Map<string, Blob>;
  storedResults: StoredResults;
  /** Directs later saves to this record. */
  resumeSaving(): void;
}

export async function loadWork(id: string): Promise<LoadedWork | undefined> {
  const work = await get<StoredWork>(id, getWorkStore());
  if (!work) return undefined;
  const contents = new Map<string, Blob>();
  for (const { checksum } of work.project.inputs.files) {
    const blob = await get<Blob>(checksum, getFileStore());
    if (blob) contents.set(checksum, blob);
  }
  const results = (await get<StoredResults>(id, getResultStore())) ?? [];
  const resumeSaving = () => {
    currentRecord = { id, revision: work.revision };
  };
  return { ...work, contents, storedResults: results, resumeSaving };
}

/** By descending `savedAt`. */
export async function listWork(): Promise<[string, StoredWork][]> {
  const records = await entries<string, StoredWork>(getWorkStore());
  return records.sort(([, a], [, b]) => b.savedAt - a.savedAt);
}

/** Deletes the records `ids`, and every file that no other record uses. */
export async function deleteWork(ids: string[]): Promise<void> {
  await Promise.all([delMany(ids, getWorkStore()), delMany(ids, getResultStore())]);
  const remainingFiles = (await listWork()).flatMap(([, { project }]) => project.inputs.files);
  const usedChecksums = new Set(remainingFiles.map(({ checksum }) => checksum));
  await delMany(
    (await keys<string>(getFileStore())).filter((checksum) => !usedChecksums.has(checksum)),
    getFileStore(),
  );
}
