// Exports of the project and its data, as files and links.
import { WRITERS, type WriteFormat } from "../../formats/write.ts";
import type { DataScope } from "../../model/request.ts";
import { PROJECT_EXTENSION } from "../../project/file-signatures.ts";
import type { Project } from "../../project/project.ts";
import { saveFile } from "../../ui/export/save-file.ts";
import { serializeReport } from "../../ui/report-json.ts";
import { runArchiveTask } from "../../workers/archive-client.ts";
import { currentReports, engine, notice } from "../state/store.ts";
import { runTask } from "./tasks.ts";

export const saveConvertedDataset = ({ inputs }: Project, scope: DataScope, format: WriteFormat) =>
  runTask("Converting", async () => {
    const { blob, warnings } = await engine.call((api) =>
      api.convertDataset(inputs, scope, format),
    );
    saveFile(`${scope}.${WRITERS[format].extension}`, blob);
    if (warnings.length > 0) notice.value = { kind: "info", text: warnings.join(" ") };
  });

export const getProjectTitle = ({ simulation, inputs: { files } }: Project) =>
  simulation
    ? (simulation.title ?? "Simulation")
    : (files.find(({ role }) => role === "sample") ?? files[0]).name;

export const getFileStem = (project: Project) =>
  getProjectTitle(project).replace(/(\.\w{2,9})?(\.gz)?$/, "");

const getFileContents = (checksums: string[]) =>
  new Map(
    checksums.flatMap((checksum) => {
      const blob = engine.contents.get(checksum);
      return blob ? [[checksum, blob]] : [];
    }),
  );

export async function createProjectArchive(project: Project, signal: AbortSignal): Promise<Blob> {
  const contents = getFileContents(project.inputs.files.map(({ checksum }) => checksum));
  const reports = await Promise.all(currentReports.value.map(serializeReport));
  return runArchiveTask((archive) => archive.packBundle({ project, contents, reports }), signal);
}

export const saveProject = (project: Project) =>
  runTask("Saving the project", async (signal) =>
    saveFile(getFileStem(project) + PROJECT_EXTENSION, await createProjectArchive(project, signal)),
  );

/** Returns a URL fragment that encodes `project` and embeds the files in `checksums`. */
export const createLinkFragment = (project: Project, checksums: string[], signal: AbortSignal) =>
  runArchiveTask(
    (archive) => archive.createProjectFragment({ project, contents: getFileContents(checksums) }),
    signal,
  );

export const saveOfflineCopy = () =>
  runTask("Downloading", async () =>
    saveFile("homewater.html", await (await fetch("index.html")).blob()),
  );
