import { render } from "preact";
import { lessonProgress } from "../lessons/runtime/progress.ts";
import { getOpenWorkId } from "../project/storage.ts";
import { App } from "./App.tsx";
import { startAutosave } from "./actions/autosave.ts";
import { startServiceWorker } from "./actions/hosting.ts";
import { loadCatalogue } from "./actions/inputs.ts";
import { leaveLessonWhenDataOpen, openLesson } from "./actions/lessons.ts";
import { openExample, openHostedProject, openLink, openStoredWork } from "./actions/open.ts";
import { forcePanicInNextRun } from "./actions/run.ts";
import { runTask } from "./actions/tasks.ts";
import "../ui/styles/index.css";

/** Opens the lesson, example or project that `location.hash` names. Returns false if none. */
function openLocationHash(): boolean {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const [lessonName, exampleName, encodedProject, url] = [
    "lesson",
    "example",
    "project",
    "open",
  ].map((key) => parameters.get(key));
  lessonProgress.value = undefined;
  if (lessonName !== null) {
    // The fragment stays in the URL, so that a reload returns to the lesson.
    openLesson(lessonName);
    return true;
  }
  if (parameters.has("panic")) forcePanicInNextRun();
  if (exampleName !== null) openExample(exampleName);
  else if (encodedProject !== null) openLink(encodedProject);
  else if (url !== null) openHostedProject(url, parameters.get("sha256"));
  else return false;
  // Remove the fragment, so that a reload restores the autosaved work and not the link's.
  history.replaceState(history.state, "", location.pathname + location.search);
  return true;
}

await startServiceWorker();
await runTask("Starting", async () => {
  render(<App />, document.body);
  startAutosave();
  leaveLessonWhenDataOpen();
  addEventListener("hashchange", openLocationHash);
  await loadCatalogue();
  const openWorkId = openLocationHash() ? null : getOpenWorkId();
  if (openWorkId) openStoredWork(openWorkId);
});
