// The API of a worker that writes archives. These tasks would block the page, and need no engine.
import { toResultJson } from "../analyses/results.ts";
import { createWorkbook, type Worksheet } from "../formats/writers/workbook.ts";
import type { Report } from "../model/report.ts";
import { packBundle } from "../project/bundle.ts";
import { createProjectFragment } from "../project/link.ts";
import { createZip } from "../project/zip.ts";
import { toJsonBlob } from "./json-blob.ts";

const parseJson = async <T>(json: Blob): Promise<T> =>
  JSON.parse(new TextDecoder().decode(await json.arrayBuffer()));

export const archiveTasks = {
  packBundle,
  createProjectFragment,

  /** A zip of `files` and result.json, which is derived from the report in `json`. */
  async zipResultFiles(files: Map<string, Blob>, json: Blob) {
    const result = toJsonBlob(toResultJson(await parseJson<Report>(json)));
    return createZip([...files, ["result.json", result]]);
  },

  createWorkbook: async (sheetsJson: Blob) =>
    createWorkbook(await parseJson<Worksheet[]>(sheetsJson)),
};

export type ArchiveTasks = typeof archiveTasks;
