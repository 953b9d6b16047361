import { gzipSync, strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { readFile } from "../../www/src/formats/read.ts";
import {
  catchInputError,
  createSource,
  formatGenotypes,
  readContent,
  readDataset,
  readFixture,
  TROUT,
  TROUT_FILES,
} from "./files.ts";

const mapLines = (text, transform) => text.trimEnd().split("\n").map(transform).join("\n");

const FILE_TRANSFORMS = {
  "no change": (text) => text,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "CR only": (text) => text.replaceAll("\n", "\r"),
  "no final newline": (text) => text.trimEnd(),
  "empty rows": (text) => text.replaceAll("\n", "\n\n"),
  "byte-order mark": (text) => `\ufeff${text}`,
  "UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "capital letters": (text) => text.toUpperCase(),
  gzip: (text) => gzipSync(strToU8(text)),
};

const CSV_TRANSFORMS = {
  semicolons: (text) => text.replaceAll(",", ";"),
  tabs: (text) => text.replaceAll(",", "\t"),
  "quoted cells": (text) => mapLines(text, (line) => `"${line.replaceAll(",", '","')}"`),
  "padded cells": (text) => text.replaceAll(",", " , "),
  "a title": (text) => `Trout of the east coast,,,\n,,,\n${text}`,
  "empty margins": (text) => mapLines(text, (line) => `,${line},,`),
  "a workbook": (text) => createWorkbook({ Notes: "Typed in 2019", Fish: text }),
};

function createWorkbook(sheets) {
  const names = Object.keys(sheets);
  const formatCell = (text, c, r) => {
    const address = `r="${String.fromCharCode(65 + c)}${r + 1}"`;
    return /^\d+$/.test(text)
      ? `<c ${address}><v>${text}</v></c>`
      : text && `<c ${address} t="inlineStr"><is><t>${text}</t></is></c>`;
  };
  const formatRow = (line, r) =>
    `<row r="${r + 1}">${line
      .split(",")
      .map((text, c) => formatCell(text, c, r))
      .join("")}</row>`;
  const type = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const mapSheets = (formatEntry) => names.map(formatEntry).join("");
  const files = {
    "xl/workbook.xml": `<workbook xmlns:r="${type}"><sheets>${mapSheets((name, i) => `<sheet name="${name}" sheetId="${i + 1}" r:id="r${i}"/>`)}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${mapSheets((_, i) => `<Relationship Id="r${i}" Type="${type}/worksheet" Target="worksheets/sheet${i}.xml"/>`)}</Relationships>`,
  };
  names.forEach((name, i) => {
    files[`xl/worksheets/sheet${i}.xml`] =
      `<worksheet><sheetData>${mapLines(sheets[name], formatRow)}</sheetData></worksheet>`;
  });
  return zipSync(
    Object.fromEntries(Object.entries(files).map(([path, xml]) => [path, strToU8(xml)])),
  );
}

describe.each(TROUT_FILES)("%s", (name, format) => {
  const transforms = Object.entries({
    ...FILE_TRANSFORMS,
    ...(name.endsWith(".csv") && CSV_TRANSFORMS),
  });
  test.each(transforms)("reads the same with %s", async (_, transform) => {
    const reading = await readContent(transform(readFixture(name)));
    expect(reading.format.replace("-xlsx", "")).toBe(format);
    expect(formatGenotypes(reading.dataset)).toEqual(TROUT);
    expect([...reading.dataset.populations.index]).toEqual([0, 0, 0, 1, 1]);
    expect(structuredClone(reading)).toEqual(reading);
  });
});

test.each(Object.entries(FILE_TRANSFORMS))(
  "a VCF reads the same with %s, in chunks of any size",
  async (_, transform) => {
    const { dataset } = await readFile(
      createSource(transform(readFixture("snps.vcf")), "snps.vcf", 3),
    );
    expect(formatGenotypes(dataset)).toEqual([
      ["C/T", "C/C", ""],
      ["C/G", "A", ""],
      ["A", "G", ""],
    ]);
  },
);

test("every member of a gzip file is read", async () => {
  const members = readFixture("snps.vcf")
    .split(/(?<=\n)/)
    .map((line) => gzipSync(strToU8(line)));
  expect((await readDataset(Buffer.concat(members))).loci).toHaveLength(3);
});

test("a truncated gzip file is rejected", async () => {
  const compressed = gzipSync(strToU8(readFixture("trout.gen")));
  expect((await catchInputError(readContent(compressed.subarray(0, -20)))).message).toMatch(
    /cut short/,
  );
});

test("a workbook lists its sheets, and the sheet option selects one", async () => {
  const workbook = createWorkbook({ All: readFixture("trout-genalex.csv"), Few: "id,L1\na,1/2" });
  const { preview } = await readContent(workbook);
  expect(preview.choices).toContainEqual({
    option: "sheet",
    value: "All",
    alternatives: ["All", "Few"],
  });
  expect((await readDataset(workbook, { sheet: "Few" })).ids).toEqual(["a"]);
  expect((await catchInputError(readContent(workbook, { sheet: "None" }))).message).toMatch(
    /All, Few/,
  );
});

test("text that is not UTF-8 is reported, and read once its encoding is given", async () => {
  const bytes = Buffer.from("id,pop,L1\na,Målselv,1/2\n", "latin1");
  expect((await readContent(bytes)).warnings[0]).toMatch(/Line 2 .* not UTF-8/);
  expect((await readDataset(bytes, { encoding: "windows-1252" })).populations.names).toEqual([
    "Målselv",
  ]);
});

test("one name in two Unicode forms is one population, and two letter cases are reported", async () => {
  const { dataset, warnings } = await readContent(
    "id,pop,L1\na,Né,1/2\nb,Ne\u0301,1/1\nc,NÉ,2/2\n",
  );
  expect(dataset.populations.names).toEqual(["Né", "NÉ"]);
  expect(warnings.join()).toMatch(/differ only in letter case/);
});

test.each([
  ['<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>', "15 million cells"],
  ['<row r="999999999"></row>', "not an xlsx workbook"],
])("a workbook that ends in %s is rejected before its grid is allocated", async (row, message) => {
  const files = unzipSync(createWorkbook({ Fish: readFixture("trout-rubias.csv") }));
  const name = "xl/worksheets/sheet0.xml";
  files[name] = strToU8(strFromU8(files[name]).replace("</sheetData>", `${row}</sheetData>`));
  expect((await catchInputError(readContent(zipSync(files)))).message).toContain(message);
});
