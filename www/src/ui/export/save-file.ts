const OBJECT_URL_LIFETIME_MS = 60_000;

export function saveFile(name: string, contents: Blob): void {
  // Without a MIME type, a browser may sniff the contents and append an extension to `name`.
  const href = URL.createObjectURL(contents.slice(0, undefined, "application/octet-stream"));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), OBJECT_URL_LIFETIME_MS);
}
