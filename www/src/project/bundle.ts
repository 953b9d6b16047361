// A project with its files and results, as one zip archive. Project files, links and reports all
// contain this archive.
import { base64 } from "@scure/base";
import { strFromU8, type Unzipped, unzipSync } from "fflate";
import { InputError } from "../model/errors.ts";
import type { Report } from "../model/report.ts";
import type { Analysis } from "../model/request.ts";
import { ARCHIVE_LINK, isReport, PROJECT_ENTRY } from "./file-signatures.ts";
import { createDamagedError, type Project, parseProject } from "./project.ts";
import { createZip } from "./zip.ts";

const MAX_UNPACKED_BYTES = 1.5e9;
const RESULTS_ENTRY = "results.json";
const FILE_ENTRY_PREFIX = "files/";

export interface Bundle {
  project: Project;
  /** The bundled files, by checksum. The consumer must verify the checksums. */
  contents: Map<string, Uint8Array<ArrayBuffer>>;
  reports: Report[];
}

const createSizeLimitError = (maxBytes: number) =>
  new InputError({
    found: `Unpacked, this is past the limit of ${maxBytes / 1e6} MB for a project or link.`,
    fix: "Keep the data as separate files, and share a link that holds the settings.",
  });

/** The input of `packBundle`. Each of `reports` is serialised JSON. */
export interface PackableBundle {
  project: Project;
  contents: Map<string, Blob>;
  reports: Blob[];
}

export function packBundle({ project, contents, reports }: PackableBundle): Promise<Blob> {
  const entries = new Map([[PROJECT_ENTRY, new Blob([JSON.stringify(project)])]]);
  const arrayParts = reports.flatMap((report, index) => [index === 0 ? "[" : ",", report]);
  if (reports.length > 0) entries.set(RESULTS_ENTRY, new Blob([...arrayParts, "]"]));
  for (const [checksum, blob] of contents) entries.set(FILE_ENTRY_PREFIX + checksum, blob);
  if ([...entries.values()].reduce((sum, blob) => sum + blob.size, 0) > MAX_UNPACKED_BYTES)
    throw createSizeLimitError(MAX_UNPACKED_BYTES);
  return createZip(entries);
}

export function unpackBundle(
  archive: Uint8Array,
  analysisNames: Analysis[],
  maxBytes = MAX_UNPACKED_BYTES,
): Bundle {
  let unpackedBytes = 0;
  const isWithinLimit = ({ originalSize }: { originalSize: number }) => {
    unpackedBytes += originalSize;
    return unpackedBytes <= maxBytes;
  };
  const entries = decodeOrThrow(() => unzipSync(archive, { filter: isWithinLimit }));
  if (unpackedBytes > maxBytes) throw createSizeLimitError(maxBytes);
  const project = parseProject(parseJsonEntry(entries, PROJECT_ENTRY), analysisNames);
  const bundledFiles = project.inputs.files.filter(
    ({ checksum }) => entries[FILE_ENTRY_PREFIX + checksum],
  );
  const reports =
    RESULTS_ENTRY in entries ? parseJsonEntry(entries, RESULTS_ENTRY, parseWithoutProtoKeys) : [];
  return {
    project,
    contents: new Map(
      bundledFiles.map(({ checksum }) => [checksum, entries[FILE_ENTRY_PREFIX + checksum]]),
    ),
    reports: Array.isArray(reports) ? reports.map(Object) : [],
  };
}

function parseJsonEntry(
  entries: Unzipped,
  name: string,
  parseJson: (json: string) => unknown = JSON.parse,
): unknown {
  try {
    return parseJson(strFromU8(entries[name]));
  } catch {
    throw createDamagedError(`its ${name} cannot be read`);
  }
}

/**
 * Saved results are untrusted, and the page's chunked parser merges with `Object.assign`, for which
 * a `__proto__` key sets the prototype. A reviver is slow, so it runs only if `json` can contain
 * that key, literally or through an escape.
 */
function parseWithoutProtoKeys(json: string): unknown {
  if (!/__proto__|\\u/.test(json)) return JSON.parse(json);
  return JSON.parse(json, (key, value) => (key === "__proto__" ? undefined : value));
}

/** Opens a project file, or the project inside a report. */
export function openSavedFile(bytes: Uint8Array, analysisNames: Analysis[]): Bundle {
  if (!isReport(bytes)) return unpackBundle(bytes, analysisNames);
  const [, encoded] = strFromU8(bytes).split(ARCHIVE_LINK);
  if (!encoded)
    throw new InputError({
      found: "This web page holds no Homewater project.",
      fix: "Open a report that Homewater saved.",
    });
  return unpackBundle(
    decodeOrThrow(() => base64.decode(encoded.slice(0, encoded.indexOf('"')))),
    analysisNames,
  );
}

export function decodeOrThrow<T>(decode: () => T): T {
  try {
    return decode();
  } catch {
    throw createDamagedError("it is cut short or altered");
  }
}
