// Any file content must give a valid dataset or an input error that names the file.
import assert from "node:assert/strict";
import { gzipSync, strToU8 } from "fflate";
import writeWorkbook from "write-excel-file/universal";
import { READ_OPTIONS } from "../../www/src/formats/input/options.ts";
import { joinSideTable, readAnyFile } from "../../www/src/formats/side-table.ts";
import { NO_ALLELE } from "../../www/src/model/dataset.ts";
import { InputError } from "../../www/src/model/errors.ts";
import {
  createSource,
  joinLines,
  readDataset,
  readFixture,
  TROUT_FILES,
} from "../formats/files.ts";
import { createArchiveMutator, mutateBytes, mutateText } from "./mutation.ts";

const OPTION_VARIANTS = READ_OPTIONS.filter(
  ({ type, values }) => values || type === "count",
).flatMap(({ key, type, values = [0, 1, 2, 50] }) =>
  values.flatMap((value) =>
    type === "roles"
      ? ["1", "3", "2-"].map((column) => ({ [key]: { [column]: value } }))
      : { [key]: value },
  ),
);

const trout = await readDataset(readFixture("trout.gen"));

async function checkFile(content, { drawInteger, drawItem, drawArray }) {
  const options = Object.assign(
    {},
    ...drawArray(drawInteger(2) * 2, () => drawItem(OPTION_VARIANTS)),
  );
  let dataset = trout;
  try {
    const source = createSource(content, "mutated", drawItem([Infinity, 100]));
    const { reading, table } = await readAnyFile(source, options);
    dataset = (reading ?? joinSideTable(trout, table)).dataset;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    assert.equal(error.problem.file, "mutated");
    assert.doesNotMatch(error.message, /undefined|NaN/);
    return false;
  }
  assert.ok(dataset.ids.length > 0 && dataset.loci.length > 0);
  for (const { alleles, genotypes, calls } of dataset.loci) {
    assert.equal(calls.length, dataset.ids.length);
    assert.ok(calls.every((call) => call < genotypes.length / 2));
    assert.ok(genotypes.every((allele) => allele === NO_ALLELE || allele < alleles.length));
  }
  return true;
}

const NAMES = [...TROUT_FILES.map(([name]) => name), "trout.baps", "trout.map", "snps.vcf"];
const TEXTS = {
  ...Object.fromEntries(NAMES.map((name) => [name, readFixture(name)])),
  "GT-seq": joinLines(
    "Sample,Raw Reads,On-Target Reads,%GT,IFI,Ots_1,Ots_2,Ots_3,Ots_SEXY",
    "a,1000,900,100,0.2,AA,CT,-A,XY",
    "b,1200,800,75,0.4,AG,00,--,XX",
  ),
  bands: joinLines("id;site;b83;b97;b120;b121", "a;N;1;0;1;?", "b;N;0;0;1;1", "c;S;1;1;0;0"),
  "side table": joinLines(
    "id,population,repunit",
    ...trout.ids.map((id, i) => `${id},p${i >> 1},g`),
  ),
};

const cells = TEXTS["trout-genalex.csv"].split("\n").map((line) => line.split(","));
const workbook = new Uint8Array(await (await writeWorkbook(cells).toBlob()).arrayBuffer());
const mutateWorkbook = createArchiveMutator(workbook);
const gzipped = ["trout.gen", "snps.vcf"].map((name) =>
  gzipSync(strToU8(TEXTS[name]), { mtime: 0 }),
);

/** Each target returns whether its input was accepted. */
export const FILE_TARGETS = {
  ...Object.fromEntries(
    Object.entries(TEXTS).map(([name, text]) => [
      name,
      (random) => checkFile(mutateText(text, random), random),
    ]),
  ),
  xlsx: (random) => checkFile(mutateWorkbook(random), random),
  gzip: (random) => checkFile(mutateBytes(random.drawItem(gzipped), random), random),
};
