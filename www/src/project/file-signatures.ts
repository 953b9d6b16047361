// The signatures that identify a project file or a report.

export const PROJECT_EXTENSION = ".homewater";
/** An archive's first entry. */
export const PROJECT_ENTRY = "project.json";
export const ARCHIVE_URL = "data:application/x-homewater;base64,";
/** User text in a report cannot match this, because its angle brackets are escaped. */
export const ARCHIVE_LINK = `<a href="${ARCHIVE_URL}`;

const decodeText = (bytes: Uint8Array) => new TextDecoder().decode(bytes);

export const isReport = (head: Uint8Array) =>
  /^\s*<!doctype html/i.test(decodeText(head.subarray(0, 64)));

/** Whether `head`, a file's first bytes, has the signature of a project or a report. */
export const isProjectOrReport = (head: Uint8Array) =>
  isReport(head) || decodeText(head.subarray(30, 30 + PROJECT_ENTRY.length)) === PROJECT_ENTRY;
