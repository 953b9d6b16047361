import { Dialog } from "../../ui/controls/Dialog.tsx";
import { pendingDownload } from "../actions/download.ts";
import { changeInputs } from "../actions/inputs.ts";
import { cancelTasks } from "../actions/tasks.ts";
import {
  activeTaskCount,
  inputSummary,
  listMissingFiles,
  notice,
  progress,
  project,
  storageWarning,
} from "../state/store.ts";

const isInputSummaryStale = () =>
  activeTaskCount.value === 0 &&
  project.value !== undefined &&
  project.value.inputs !== inputSummary.value.inputs &&
  listMissingFiles(project.value).length === 0;

export function Notices() {
  const currentNotice = notice.value;
  const isError = currentNotice?.kind !== "info";
  return (
    <>
      {currentNotice && (
        <div class={isError ? "notice error" : "notice"} role={isError ? "alert" : "status"}>
          <p>
            {currentNotice.kind === "bug" && (
              <strong>
                Homewater met a bug of its own. Your data are intact, and you can run again.{" "}
              </strong>
            )}
            {currentNotice.text}
          </p>
          <button type="button" class="link" onClick={() => (notice.value = undefined)}>
            Dismiss
          </button>
        </div>
      )}
      {isInputSummaryStale() && (
        <div class="notice warning" role="status">
          <p>The files have not been read with the present settings.</p>
          <button type="button" class="link" onClick={() => changeInputs({})}>
            Read them
          </button>
        </div>
      )}
      {storageWarning.value && (
        <div class="notice warning" role="status">
          <p>{storageWarning.value}</p>
        </div>
      )}
    </>
  );
}

/** CSS hides it for the first 300 ms. */
export function TaskProgress() {
  if (activeTaskCount.value === 0 || pendingDownload.value) return null;
  const { stage, fraction } = progress.value;
  return (
    <section class="task-progress" aria-label="Progress">
      <span role="status">{stage}…</span>
      {fraction ? (
        <progress aria-label={stage} value={fraction} />
      ) : (
        <progress aria-label={stage} key="indeterminate" />
      )}
      <button type="button" onClick={cancelTasks}>
        Cancel
      </button>
    </section>
  );
}

export function DownloadConsent() {
  if (!pendingDownload.value) return null;
  const { url, resolveConsent } = pendingDownload.value;
  return (
    <Dialog title={`Download from ${url.host}?`} onClose={() => resolveConsent(false)}>
      <p>
        This link needs a file from another host, which will see that you asked for it. None of your
        own data is sent.
      </p>
      <p class="url">{url.href}</p>
      <button type="button" class="primary" onClick={() => resolveConsent(true)}>
        Download
      </button>
    </Dialog>
  );
}
