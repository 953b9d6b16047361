import { effect } from "@preact/signals";
import { type StoredResults, saveWork } from "../../project/storage.ts";
import { serializeReport } from "../../ui/report-json.ts";
import { engine, isAnalysing, project, requestedRuns, storageWarning } from "../state/store.ts";

/** Saves the work whenever it changes. Saves are serialised, and a superseded one is skipped. */
export function startAutosave(): void {
  let saveQueue = Promise.resolve();
  let latestChangeId = 0;
  effect(() => {
    const [currentProject, wasRunning, changeId] = [
      project.value,
      isAnalysing.value,
      ++latestChangeId,
    ];
    const runs = requestedRuns.value;
    if (!currentProject) return;
    saveQueue = saveQueue.then(async () => {
      if (changeId !== latestChangeId) return;
      try {
        const results: StoredResults = [];
        for (const { key, report } of runs)
          if (report) results.push([key, { json: await serializeReport(report) }]);
        await saveWork({ project: currentProject, wasRunning }, engine.contents, results);
        storageWarning.value = undefined;
      } catch (error) {
        const isFull = error instanceof Error && error.name === "QuotaExceededError";
        storageWarning.value = `This browser's storage is ${isFull ? "full" : "blocked"}, so this work will not survive a reload. Save the project to keep it.`;
      }
    });
  });
}
