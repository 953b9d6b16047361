import type { FormatName } from "../../model/read-options.ts";
import { arlequinReader } from "./arlequin.ts";
import { bapsReader } from "./baps.ts";
import { fstatReader } from "./fstat.ts";
import { genalexReader } from "./genalex.ts";
import { genepopReader } from "./genepop.ts";
import { genetixReader } from "./genetix.ts";
import { microhapReader } from "./microhap.ts";
import { plinkReader } from "./plink.ts";
import type { Reader } from "./reader.ts";
import { structureReader } from "./structure.ts";
import { tableReader } from "./table.ts";

/** In detection order, the most specific signatures first. VCF is absent because it is streamed. */
export const READERS: Record<Exclude<FormatName, "vcf">, Reader> = {
  arlequin: arlequinReader,
  genepop: genepopReader,
  fstat: fstatReader,
  genetix: genetixReader,
  genalex: genalexReader,
  "microhap-long": microhapReader,
  plink: plinkReader,
  baps: bapsReader,
  structure: structureReader,
  table: tableReader,
};
