// Compares the byte scanner with a CSV library and with string splitting.
import * as fc from "fast-check";
import papa from "papaparse";
import { expect, test } from "vitest";
import { getCell, TextRow } from "../../www/src/formats/input/row.ts";
import { readFile } from "../../www/src/formats/read.ts";
import { buildTable, decodeColumn, normalizeCell } from "../../www/src/formats/table/table.ts";
import {
  catchInputError,
  createSource,
  formatGenotypes,
  joinLines,
  readContent,
  readDataset,
} from "./files.ts";

const createTextArbitrary = (units) =>
  fc.string({ unit: fc.constantFrom(...units), maxLength: 30 });
const createRow = (line, delimiter) => TextRow.create(1, line, delimiter, () => {});

test("a scanned line has the same cells as papaparse returns", () => {
  const property = fc.property(
    createTextArbitrary(['"', ",", ",", "a", "12", " ", "é", "🐟", '"b,"']),
    (line) => {
      const row = createRow(line, ",");
      fc.pre(row !== undefined && line !== "");
      const [cells] = papa.parse(line, { delimiter: "," }).data;
      expect([row.cells, row.width, getCell(row, -1)]).toEqual([cells, cells.length, cells.at(-1)]);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("whitespace-separated cells equal a regular-expression split", () => {
  const property = fc.property(createTextArbitrary([" ", "\t", "a", "-9", ","]), (line) => {
    expect(createRow(line, " ").cells).toEqual(line.match(/\S+/g) ?? []);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a table of scanned rows decodes to the cell values, for any row count and cell length", () => {
  const cell = fc.string({ unit: fc.constantFrom("A", "C", "1", " ", "é"), maxLength: 10 });
  const rows = fc.array(fc.tuple(cell, cell, cell), { maxLength: 600, size: "max" });
  const property = fc.property(rows, (rows) => {
    const { columns } = buildTable(
      ["a", "b", "c"],
      rows.map((row) => createRow(row.join(), ",")),
    );
    columns.forEach((column, c) => {
      const values = rows.map((row) => normalizeCell(row[c]));
      expect([decodeColumn(column), column.values]).toEqual([values, [...new Set(values)]]);
    });
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test("an escaped quotation mark or a line break in a cell may occur in any row", async () => {
  const rows = ["id,pop,A,A.1", '"a","North, upper","1","2"', '"b ""2""","South\nside",2,2'];
  const dataset = await readDataset(joinLines(...rows, "c,East,1,1"));
  expect([dataset.ids, formatGenotypes(dataset)]).toEqual([
    ["a", 'b "2"', "c"],
    [["1/2", "2/2", "1/1"]],
  ]);
  expect(
    (await catchInputError(readContent(joinLines(...rows, "c,East,1,1,9")))).problem.line,
  ).toBe(5);
});

test("a row or a table that exceeds its size limit is rejected", async () => {
  const wideLine = `id${",x".repeat(2e6)}`;
  expect((await catchInputError(readContent(wideLine))).message).toContain("2 million columns");
  const rows = new Array(9000).fill({ line: 1, cells: [] });
  expect(() => buildTable(new Array(9000).fill(""), rows)).toThrow("80 million cells");
});

test("cached codes match string splitting, for quoted cells, ragged rows and over 255 short values", () => {
  const value = fc.string({ unit: fc.constantFrom(..."ACGT0123 é,"), maxLength: 4 });
  const row = fc.array(fc.tuple(value, fc.boolean()), { minLength: 1, maxLength: 4 });
  const property = fc.property(fc.array(row, { maxLength: 2000, size: "max" }), (rows) => {
    const toCsv = ([cell, isQuoted]) => (isQuoted || cell.includes(",") ? `"${cell}"` : cell);
    const textRows = rows.map((cells) => createRow(cells.map(toCsv).join(), ","));
    buildTable(["a", "b", "c"], textRows).columns.forEach((column, c) => {
      expect(decodeColumn(column)).toEqual(rows.map((cells) => normalizeCell(cells[c]?.[0])));
    });
    expect(textRows.map(({ width }) => width)).toEqual(rows.map(({ length }) => length));
  });
  fc.assert(property, { seed: 1, numRuns: 10 });
});

test("the result does not depend on where chunk boundaries fall", async () => {
  const content = "\ufeffid,pop,L1\r\na,Målselv,1/2\r\n\r\n\ufeffb,🐟,2/2\rc,Tay,1/1\nd,Tay,1/2";
  const expected = await readContent(content);
  expect(expected.preview.rows.map(({ line }) => line)).toEqual([2, 4, 5, 6]);
  for (let chunkBytes = 1; chunkBytes < 40; chunkBytes++) {
    expect(await readFile(createSource(content, "test", chunkBytes))).toEqual(expected);
  }
});

test.each(["\n", "\r\n", "\r"])(
  "text of several blocks keeps its lines, with %j",
  async (lineEnd) => {
    const ids = Array.from({ length: 3000 }, (_, i) => `${i}${"é".repeat(i === 1500 ? 1e6 : 500)}`);
    const content = ["id,L1", ...ids.map((id) => `${id},1/2`)].join(lineEnd);
    expect((await readDataset(content)).ids).toEqual(ids);
    expect((await catchInputError(readContent(`${content},extra`))).problem.line).toBe(3001);
  },
);

test("codes above 16 bits are not truncated", () => {
  const ids = Array.from({ length: 70_000 }, (_, i) => String(i));
  const rows = ids.map((id) => createRow(id, ","));
  expect(decodeColumn(buildTable(["id"], rows).columns[0])).toEqual(ids);
});
