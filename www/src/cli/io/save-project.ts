import type { AnalysisSession } from "../../engine/session.ts";
import type { Report } from "../../model/report.ts";
import type { Project } from "../../project/project.ts";
import { writeOutput } from "./files.ts";

export const SAVE_FLAG = [
  "--save <project>",
  "Also write a project file, which the page and `run` open.",
] as const;

export async function saveProject(
  path: string,
  session: AnalysisSession,
  project: Project,
  reports: Report[],
): Promise<void> {
  const { packBundle } = await import("../../project/bundle.ts");
  const contents = new Map<string, Blob>();
  for (const { checksum } of project.inputs.files) {
    const chunks: Blob[] = [];
    for await (const chunk of session.files.getContents(checksum).readChunks())
      chunks.push(new Blob([chunk as BlobPart]));
    contents.set(checksum, new Blob(chunks));
  }
  const results = reports.map((report) => new Blob([JSON.stringify(report)]));
  const archive = await packBundle({ project, contents, reports: results });
  writeOutput(path, new Uint8Array(await archive.arrayBuffer()));
}
