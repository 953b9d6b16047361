import { expect, test } from "vitest";
import { selectIndividuals } from "../../www/src/formats/dataset/subset.ts";
import { getLabels } from "../../www/src/model/grouping.ts";
import {
  catchInputError,
  formatGenotypes,
  joinLines,
  readContent,
  readDataset,
  readFixture,
  TROUT,
} from "./files.ts";

const summarizeLoci = ({ loci }) => loci.map(({ name, kind }) => `${name} ${kind}`);

test.each([
  "Om7-2,,Om7-25,",
  "Om7-2,Om7-2,Om7-25,Om7-25",
  "Om7-2,Om7-2.1,Om7-25,Om7-25.1",
  "Om7-2.1,Om7-2.2,Om7-25.1,Om7-25.2",
  "Om7-2_1,Om7-2_2,Om7-25_1,Om7-25_2",
  "Om7-2a,Om7-2b,Om7-25a,Om7-25b",
  "Om7-2 Allele 1,Om7-2 Allele 2,Om7-25 Allele 1,Om7-25 Allele 2",
])("the headings %s name two loci", async (headings) => {
  const dataset = await readDataset(
    joinLines(`id,lat,long,${headings}`, "a,56,3,098,100,7,9", "b,57,4,100,98.0,0,0"),
  );
  expect(summarizeLoci(dataset)).toEqual(["Om7-2 codominant", "Om7-25 codominant"]);
  expect(formatGenotypes(dataset)).toEqual([
    ["98/100", "98/100"],
    ["7/9", ""],
  ]);
});

test.each([
  [
    ["GA", "--", "00"],
    ["A/G", "-/-", ""],
  ],
  [
    ["g:a", "T:-", "0:0"],
    ["A/G", "-/T", ""],
  ],
  [
    ["AG", "NN", "NA"],
    ["A/G", "", ""],
  ],
  [
    ["120.2/124", "./.", "NA:NA"],
    ["120.2/124", "", ""],
  ],
  [
    ["120124", "98102", "0"],
    ["120/124", "98/102", ""],
  ],
])("the cells %j are the genotypes %j", async (cells, expected) => {
  const rows = cells.map((cell, i) => `f${i},${cell},${cell},${cell}`);
  expect(formatGenotypes(await readDataset(joinLines("id,L.1,L.2,L.3", ...rows)))).toEqual([
    expected,
    expected,
    expected,
  ]);
});

test("GT-seq statistics are labels, a failed locus is retained, and a sex marker is reported", async () => {
  const { format, dataset, warnings } = await readContent(
    joinLines(
      "Sample,Raw Reads,%GT,IFI,S1,Ots_SEXY,S2",
      "a,9000,97.1,0.2,AG,XY,00,",
      "b,8000,91.0,0.4,GG,XX,00,",
    ),
  );
  expect(format).toBe("gtseq");
  expect(dataset.loci.map(({ name }) => name)).toEqual(["S1", "Ots_SEXY", "S2"]);
  expect(warnings).toEqual([expect.stringMatching(/Ots_SEXY looks like a sex marker/)]);
});

test("a numeric column before bands is a label, and band names are not paired", async () => {
  const text = joinLines(
    "id,pop,plot,b_1,b_2,e83,e83.1,e90",
    "a,P,1,0,1,1,0,1",
    "b,P,7,1,NA,1,1,0",
    "c,Q,2,0,0,1,0,1",
  );
  const { format, dataset } = await readContent(text);
  expect(format).toBe("aflp");
  expect(summarizeLoci(dataset)).toEqual([
    "b_1 band",
    "b_2 band",
    "e83 band",
    "e83.1 band",
    "e90 band",
  ]);
  expect((await catchInputError(readContent(text.replace("a,P,1,0", "a,P,1,x")))).message).toMatch(
    /a at b_1 holds "x"/,
  );
});

test("single codes may be dosages or haploid alleles, so layout is requested", async () => {
  const text = joinLines("id,s1,s2,s3,s4", "a,0,1,0,1", "b,2,0,1,NA");
  expect((await catchInputError(readContent(text))).problem.question.option).toBe("layout");
  expect(formatGenotypes(await readDataset(text, { layout: "dosage" }))[0]).toEqual(["1/1", "2/2"]);
  expect(summarizeLoci(await readDataset(text, { layout: "haploid" }))[0]).toBe("s1 haploid");
});

test("loci, haploid loci, bands and traits mix in one table", async () => {
  const text = joinLines(
    "id,L1,L1.1,mt,b1,b2,b3,colour",
    "a,100,102,3,0,1,1,dark red",
    "b,102,102,5,1,1,0,NA",
  );
  const { question } = (await catchInputError(readContent(text))).problem;
  expect(question).toMatchObject({
    option: "columns",
    column: "4",
    values: expect.arrayContaining(["haploid"]),
  });
  expect((await readContent(text, { columns: { 4: "haploid" } })).warnings[0]).toMatch(
    /labels, not markers: colour/,
  );
  const dataset = await readDataset(text, {
    columns: { mt: "haploid", "5-": "band", colour: "trait" },
  });
  expect(summarizeLoci(dataset)).toEqual([
    "L1 codominant",
    "mt haploid",
    "b1 band",
    "b2 band",
    "b3 band",
    "colour trait",
  ]);
  expect(formatGenotypes(dataset).at(-1)).toEqual(["dark red", ""]);
});

test("a table of traits is read once its layout is given", async () => {
  const dataset = await readDataset(joinLines("id,site,colour,spots", "a,S,red,0", "b,S,grey,2"), {
    layout: "trait",
  });
  expect(formatGenotypes(dataset)).toEqual([
    ["red", "grey"],
    ["0", "2"],
  ]);
});

test("R's row names are ids", async () => {
  const dataset = await readDataset(
    joinLines('"pop" "L1" "L2"', '"fish 1" "Tay" "1/2" "3/3"', '"fish 2" "Tay" "2/2" NA'),
  );
  expect(dataset.ids).toEqual(["fish 1", "fish 2"]);
  expect(dataset.populations.names).toEqual(["Tay"]);
});

test("a first row of genotypes is not parsed as a header", async () => {
  const dataset = await readDataset(readFixture("trout-one-column.csv").replace(/.*\n/, ""));
  expect(formatGenotypes(dataset)).toEqual(TROUT);
});

test("mispaired columns are reported", async () => {
  const rows = Array.from({ length: 12 }, (_, i) => `f${i},${100 + (i % 3)},${200 + (i % 2)}`);
  expect((await readContent(joinLines("id,L1,", ...rows))).warnings[0]).toMatch(
    /no value in common at L1/,
  );
});

test("any column can be the population, and the preview shows the roles", async () => {
  const { dataset, preview } = await readContent(readFixture("trout-two-column.csv"), {
    columns: { year: "population", Oki2: "ignore" },
  });
  expect(dataset.populations.names).toEqual(["2019"]);
  expect(preview.columns.map(({ role }) => role).join(" ")).toBe(
    "id label population locus locus locus locus ignore ignore",
  );
  expect(preview.rows[0]).toMatchObject({ line: 2, cells: expect.arrayContaining(["t1", "140"]) });
  expect(preview.choices).toContainEqual(
    expect.objectContaining({ option: "layout", value: "two-column" }),
  );
});

const RUBIAS = joinLines(
  "indiv,collection,known_collection,sample_type,repunit,S1,S1.1,mt,mt.1",
  "a,Tay,NA,reference,East,A,G,hapA,NA",
  "b,haul,Dee,mixture,NA,G,G,hapB,NA",
  "c,haul,Tay,mixture,NA,G,T,NA,NA",
);

test("rubias columns are found by name, and an empty second column makes a locus haploid", async () => {
  const dataset = await readDataset(RUBIAS);
  expect(summarizeLoci(dataset)).toEqual(["S1 codominant", "mt haploid"]);
  expect(dataset.isReference).toEqual([true, false, false]);
  expect(getLabels(dataset.labels.get("known_collection"))).toEqual(["", "Dee", "Tay"]);
});

test("a rubias locus with one column is rejected", async () => {
  const text = readFixture("trout-rubias.csv").replace(/,[^,]*\n/g, "\n");
  expect((await catchInputError(readContent(text))).message).toMatch(
    /locus Oki2 has one allele column/,
  );
});

test("selecting individuals removes unused labels and alleles", async () => {
  const mixture = selectIndividuals(await readDataset(RUBIAS), [2, 1]);
  expect(mixture).toMatchObject({
    ids: ["c", "b"],
    isReference: [false, false],
    reportingGroups: undefined,
  });
  expect(mixture.populations.names).toEqual(["haul"]);
  expect(mixture.loci.map(({ alleles }) => alleles)).toEqual([["G", "T"], ["hapB"]]);
  expect(formatGenotypes(mixture)).toEqual([
    ["G/T", "G/G"],
    ["", "hapB"],
  ]);
});

test("bands may be named by their sizes", async () => {
  const dataset = await readDataset(
    joinLines("Plant,50,51,58,63,70", "a,0,1,1,0,1", "b,1,1,0,0,1"),
  );
  expect(summarizeLoci(dataset)).toEqual(["50 band", "51 band", "58 band", "63 band", "70 band"]);
});

test("999 is reported as a likely missing code, and can be declared one", async () => {
  const text = joinLines("id,L1,L1", "a,100,102", "b,999,999");
  expect((await readContent(text)).warnings).toEqual([
    expect.stringMatching(/999 was read as an allele/),
  ]);
  expect(formatGenotypes(await readDataset(text, { missing: "999" }))).toEqual([["100/102", ""]]);
});
