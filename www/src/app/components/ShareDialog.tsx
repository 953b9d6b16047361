import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { formatInteger } from "../../model/number-format.ts";
import { createHostedFragment, MAX_SHARED_LINK_LENGTH } from "../../project/link.ts";
import type { Project } from "../../project/project.ts";
import { Dialog } from "../../ui/controls/Dialog.tsx";
import { Disclosure } from "../../ui/controls/Disclosure.tsx";
import { isHosted } from "../actions/hosting.ts";
import { storeFile } from "../actions/inputs.ts";
import { createLinkFragment, saveProject } from "../actions/save.ts";
import { runTask } from "../actions/tasks.ts";
import { saveReport } from "../printable/report.tsx";
import { currentReports, engine, updateProject } from "../state/store.ts";
import { setColumnRole } from "./FilePreview.tsx";

/** Larger data cannot compress to `MAX_SHARED_LINK_LENGTH`, so compression is not attempted. */
const MAX_EMBEDDED_BYTES = 2e6;

export function ShareDialog({ project, onClose }: { project: Project; onClose(): void }) {
  return (
    <Dialog title="Save or share" onClose={onClose}>
      <h3>As a file</h3>
      <p class="muted">
        Both hold the genotypes, settings and results, and reopen when dropped on Homewater. The
        report also reads and prints by itself.
      </p>
      <div class="actions">
        <button type="button" onClick={() => saveProject(project)}>
          Save the project
        </button>
        <button
          type="button"
          disabled={currentReports.value.length === 0}
          onClick={() => saveReport(project)}
        >
          Save a report
        </button>
      </div>
      <h3>As a link</h3>
      <ProjectLink project={project} />
      <Disclosure title="Link to a project file that you host">
        <HostedProjectLink />
      </Disclosure>
    </Dialog>
  );
}

function ProjectLink({ project }: { project: Project }) {
  const { inputs, simulation, hosted } = project;
  const userFiles = inputs.files.filter(
    ({ name }) => !(simulation && name.startsWith("simulated-")),
  );
  const unhostedChecksums = userFiles
    .filter(({ checksum }) => !hosted[checksum])
    .map(({ checksum }) => checksum);
  const [includesData, isExercise] = [useSignal(false), useSignal(false)];
  const links = useSignal<{ withoutData: string; withData?: string } | undefined>(undefined);
  useEffect(() => {
    const sharedProject = isExercise.value ? toExercise(project) : project;
    const totalBytes = unhostedChecksums.reduce(
      (sum, checksum) => sum + (engine.contents.get(checksum)?.size ?? Infinity),
      0,
    );
    links.value = undefined;
    let isCurrent = true;
    runTask("Making the link", async (signal) => {
      const [withoutData, withData] = await Promise.all([
        createLinkFragment(sharedProject, [], signal),
        totalBytes <= MAX_EMBEDDED_BYTES && unhostedChecksums.length > 0
          ? createLinkFragment(sharedProject, unhostedChecksums, signal)
          : undefined,
      ]);
      if (isCurrent)
        links.value = {
          withoutData,
          withData: withData && withData.length <= MAX_SHARED_LINK_LENGTH ? withData : undefined,
        };
    });
    return () => {
      isCurrent = false;
    };
  }, [project, isExercise.value]);

  const dataFragment =
    includesData.value && unhostedChecksums.length > 0 ? links.value?.withData : undefined;
  const setHostedUrl = (checksum: string, url: string) => {
    const { [checksum]: _, ...otherUrls } = hosted;
    updateProject({
      hosted:
        /^https?:/.test(url) && URL.canParse(url) ? { ...otherUrls, [checksum]: url } : otherUrls,
    });
  };
  const dataSourceNote =
    unhostedChecksums.length > 0
      ? " Whoever opens it must supply the same files."
      : simulation
        ? " It remakes the simulated data from their recipe."
        : " It points to the hosted files.";
  return (
    <>
      {unhostedChecksums.length > 0 && (
        <label>
          <input
            type="checkbox"
            disabled={!links.value?.withData}
            checked={!!dataFragment}
            onChange={() => (includesData.value = !includesData.value)}
          />{" "}
          Put the data in the link
          {links.value && !links.value.withData && " (they are too large to fit)"}
        </label>
      )}
      {simulation && !project.hideTruth && (
        <label>
          <input
            type="checkbox"
            checked={isExercise.value}
            onChange={() => (isExercise.value = !isExercise.value)}
          />{" "}
          Make it an exercise, with the truth kept from view
        </label>
      )}
      <p class={dataFragment ? "notice warning" : "notice"} role="status">
        {dataFragment
          ? "This link holds genotypes. Anyone who has it can read them."
          : `This link holds no genotypes, only file names, labels that you edited, settings and the seed.${dataSourceNote}`}
      </p>
      <CopyableLink fragment={dataFragment ?? links.value?.withoutData} label="Link" />
      {userFiles.length > 0 && (
        <Disclosure title="Point the link to files that you host">
          <p class="muted">
            Each is pinned by its checksum. Its host must allow other sites to read it (CORS).
          </p>
          {userFiles.map(({ name, checksum }) => (
            <label key={checksum} class="field">
              Address of {name}
              <input
                type="url"
                placeholder="https://"
                value={hosted[checksum]}
                onChange={(event) => setHostedUrl(checksum, event.currentTarget.value.trim())}
              />
            </label>
          ))}
        </Disclosure>
      )}
    </>
  );
}

/** Also hides the sampling sites and the example's title, which would reveal the truth. */
function toExercise(project: Project): Project {
  const { inputs, simulation } = project;
  const hasSites = inputs.files.every(({ role }) => role !== "baseline");
  const files = inputs.files.map((file) =>
    hasSites && file.role === "sample"
      ? { ...file, options: setColumnRole(file.options, "population", "ignore"), edits: [] }
      : file,
  );
  return {
    ...project,
    hideTruth: true,
    inputs: { ...inputs, files },
    simulation: simulation && { ...simulation, title: "Exercise" },
  };
}

function HostedProjectLink() {
  const [url, checksum] = [useSignal(""), useSignal("")];
  const hashFile = (file?: File) =>
    file && runTask("Reading", async () => (checksum.value = await storeFile(file)));
  return (
    <>
      <label class="field">
        The project or report that you uploaded, to pin it by its checksum
        <input type="file" onChange={(event) => hashFile(event.currentTarget.files?.[0])} />
      </label>
      <label class="field">
        Its address
        <input
          type="url"
          placeholder="https://"
          onInput={(event) => (url.value = event.currentTarget.value.trim())}
        />
      </label>
      {url.value && checksum.value && (
        <CopyableLink
          fragment={createHostedFragment(url.value, checksum.value)}
          label="Link to the hosted project"
        />
      )}
    </>
  );
}

function CopyableLink({ fragment, label }: { fragment?: string; label: string }) {
  const link = fragment ? location.href.split("#")[0] + fragment : "";
  const copiedLink = useSignal("");
  const copyLink = () => navigator.clipboard.writeText(link).then(() => (copiedLink.value = link));
  return (
    <>
      <div class="actions">
        <input
          type="text"
          class="grow"
          readOnly
          aria-label={label}
          value={link}
          onFocus={(event) => event.currentTarget.select()}
        />
        {navigator.clipboard && (
          <button type="button" class="primary" disabled={!link} onClick={copyLink}>
            {link && copiedLink.value === link ? "Copied" : "Copy"}
          </button>
        )}
      </div>
      <small>
        {formatInteger(link.length)} characters.
        {!isHosted &&
          " It starts with this file's place on your machine. Others can put the part from the # after the address of their own copy."}
      </small>
    </>
  );
}
