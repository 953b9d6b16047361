import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { getCalledAlleles } from "../../www/src/formats/dataset/locus.ts";
import { readFile } from "../../www/src/formats/read.ts";
import { InputError } from "../../www/src/model/errors.ts";
import { repositoryRoot } from "../support/cli.ts";

export function createSource(content, name = "test", chunkBytes = Infinity) {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  async function* readChunks() {
    for (let offset = 0; offset < bytes.length; offset += chunkBytes)
      yield bytes.subarray(offset, offset + chunkBytes);
  }
  return { name, size: bytes.length, readChunks };
}

export const loadSource = (path) => createSource(readFileSync(path), basename(path));
export const readFixture = (name) =>
  readFileSync(join(repositoryRoot, "tests/fixtures/formats", name), "utf8");
export const joinLines = (...rows) => `${rows.join("\n")}\n`;
export const readContent = (content, options = {}) => readFile(createSource(content), options);
export const readDataset = async (content, options = {}) =>
  (await readContent(content, options)).dataset;

/** Each individual's genotype at a locus, as text such as 140/144. */
export function formatLocusGenotypes(locus) {
  const called = getCalledAlleles(locus);
  return Array.from(locus.calls, (call) => called[call].join("/"));
}

export const formatGenotypes = ({ loci }) => loci.map(formatLocusGenotypes);

/** Returns the InputError that `action` throws or rejects with, and fails if there is none. */
export async function catchInputError(action) {
  try {
    await (typeof action === "function" ? action() : action);
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
  throw new Error("Expected action to throw an InputError");
}

/** The fixtures that contain the same five trout, with their formats. */
export const TROUT_FILES = [
  ["trout.gen", "genepop"],
  ["trout.dat", "fstat"],
  ["trout.gtx", "genetix"],
  ["trout.arp", "arlequin"],
  ["trout-two-rows.str", "structure"],
  ["trout-one-row.str", "structure"],
  ["trout-genalex.csv", "genalex"],
  ["trout-rubias.csv", "rubias"],
  ["trout-two-column.csv", "two-column"],
  ["trout-one-column.csv", "one-column"],
  ["trout-long.csv", "microhap-long"],
  ["trout.ped", "plink"],
];

export const TROUT = [
  ["140/144", "144/148", "140/140", "148/152", "152/152"],
  ["96/102", "", "96/96", "102/104", "104/104"],
  ["210/210", "210/214", "214/218", "218/218", ""],
];
