// The only module that fetches a URL other than the app's files.
import { signal } from "@preact/signals";
import { createCancellation, InputError } from "../../model/errors.ts";
import { createDamagedError } from "../../project/project.ts";
import { storeFile } from "./inputs.ts";

/** A cross-origin download that awaits the user's consent. */
export const pendingDownload = signal<
  { url: URL; resolveConsent(isAllowed: boolean): void } | undefined
>(undefined);

/** Fetches and stores the file at `address`. Throws if its SHA-256 differs from `checksum`. */
export async function downloadFile(address: string, checksum: string): Promise<Blob> {
  if (!URL.canParse(address, location.href)) throw createDamagedError("it has no valid address");
  const url = new URL(address, location.href);
  if (!/^https?:$/.test(url.protocol)) throw createDamagedError("it names no web address");
  const isSameOrigin = url.origin === location.origin;
  if (!isSameOrigin) {
    const isAllowed = await new Promise<boolean>((resolveConsent) => {
      pendingDownload.value = { url, resolveConsent };
    });
    pendingDownload.value = undefined;
    if (!isAllowed) throw createCancellation();
  }
  const fix = `Download ${url.href} yourself and drop it on this page.`;
  // A redirect could lead to a host that the user has not consented to.
  const response = await fetch(url, {
    credentials: "omit",
    referrerPolicy: "no-referrer",
    redirect: "error",
  }).catch(() => {
    const found = `${url.host} could not be reached, sent the request elsewhere, or does not let other sites read its files (CORS).`;
    throw new InputError({ found, fix });
  });
  if (!response.ok)
    throw new InputError({
      found: `${url.host} refused the file, with status ${response.status}.`,
      fix,
    });
  const blob = await response.blob();
  if ((await storeFile(blob)) === checksum) return blob;
  throw new InputError({
    found: `The file at ${url.host} has changed since this link was made.`,
    fix: "Ask for a new link.",
  });
}
