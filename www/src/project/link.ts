// Links store all data in the URL fragment, which browsers do not send to the host.
import { base64urlnopad } from "@scure/base";
import { InputError } from "../model/errors.ts";
import type { Analysis } from "../model/request.ts";
import {
  type Bundle,
  decodeOrThrow,
  type PackableBundle,
  packBundle,
  unpackBundle,
} from "./bundle.ts";

/** Longer links break in mail and chat programs. */
export const MAX_SHARED_LINK_LENGTH = 32_000;
const MAX_OPENED_LINK_LENGTH = 2_000_000;
const MAX_UNPACKED_BYTES = 50e6;

export async function createProjectFragment(
  bundle: Omit<PackableBundle, "reports">,
): Promise<string> {
  const archive = await packBundle({ ...bundle, reports: [] });
  return `#project=${base64urlnopad.encode(new Uint8Array(await archive.arrayBuffer()))}`;
}

export function openFragment(encoded: string, analysisNames: Analysis[]): Bundle {
  if (encoded.length > MAX_OPENED_LINK_LENGTH) {
    throw new InputError({
      found: "This link is too long to be one of Homewater's.",
      fix: "Ask for the project file.",
    });
  }
  return unpackBundle(
    decodeOrThrow(() => base64urlnopad.decode(encoded)),
    analysisNames,
    MAX_UNPACKED_BYTES,
  );
}

/** A link to a project file that is hosted elsewhere, pinned to `checksum`. */
export const createHostedFragment = (url: string, checksum: string) =>
  `#${new URLSearchParams({ open: url, sha256: checksum })}`;
