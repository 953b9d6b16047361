import { describe, expect, test } from "vitest";
import { countDataset } from "../../www/src/formats/dataset/counts.ts";
import { readFile } from "../../www/src/formats/read.ts";
import { getLabels } from "../../www/src/model/grouping.ts";
import {
  catchInputError,
  createSource,
  formatGenotypes,
  joinLines,
  readContent,
  readDataset,
  readFixture,
  TROUT,
} from "./files.ts";

const getKinds = ({ loci }) => loci.map(({ kind }) => kind);
const getLocusNames = ({ loci }) => loci.map(({ name }) => name);

test.each([
  ["trout.gen", " 000000 210214", " 210214", 7, /t2 has 2 genotypes for 3 loci/],
  ["trout.gen", "096096", "96096", 8, /t3 at Ssa85 .* leading zero/],
  ["trout.gen", "096096", "09x096", 8, /"09x096"/],
  ["trout.gen", "t2 ,", "t2", 7, /no comma/],
  ["trout.gen", "Invented trout\n", "", 5, /names 2 loci, but individuals have 3/],
  ["trout.dat", " 000000 210214", " 210214", 6, /2 genotypes for 3 loci/],
  ["trout.dat", "2 3 218", "2 4 218", 5, /after 3 locus names/],
  ["trout.gtx", "Tay\n3", "Tay\n4", 14, /an individual with 3 genotypes/],
  ["trout.arp", "SampleSize=3", "SampleSize=4", 11, /Tay announces 4 individuals and holds 3/],
  ["trout.arp", "t3 1 140 96", "t3 1 140", 17, /t3 has 2 alleles/],
  ["trout-two-rows.str", "t2\t1\t148\t-9\t214\n", "", 4, /t2 has one row/],
  ["trout-two-rows.str", "148\t-9\t214", "148\t214", 5, /t2 has 2 alleles for 3 loci/],
  ["trout-genalex.csv", "3,5,2", "3,6,2", 1, /6 samples, but the file has 5/],
  ["trout-genalex.csv", "3,5,2", "2,5,2", 1, /says 2 loci/],
  [
    "trout-rubias.csv",
    "East,Tay,t3",
    "West,Tay,t3",
    4,
    /Tay is in two reporting units, East and West/,
  ],
  ["trout-rubias.csv", "reference,East,Dee,d1", "refrence,East,Dee,d1", 5, /"refrence"/],
  ["trout-rubias.csv", "140,140,96,96,", "140,96,96,", 4, /9 cells for 10 columns/],
  ["trout-rubias.csv", "140,140,", "140,140,140,", 4, /beyond the table's 10 columns/],
  ["trout-rubias.csv", "140,140,", "140,fail,", 4, /t3 at Ssa14 holds "fail"/],
  ["trout-rubias.csv", ",t3,", ',"t3,', 4, /quotation mark/],
  ["trout-one-column.csv", "96/96", "04-Mar", 4, /t3 at Ssa85 holds a date/],
  ["trout-one-column.csv", "96/96", "96", 4, /not a genotype of two alleles/],
  ["trout-long.csv", "t1,Tay,Ssa85", "t1,Tay,Ssa14", 3, /second, different genotype/],
  ["trout.ped", "140 140", "140", 3, /t3 has 11 columns/],
  ["snps.vcf", "1|1:8", "1|2:8", 3, /t2 has allele 2/],
  ["snps.vcf", "2/0", "2/0/1", 4, /t1 has the call "2\/0\/1"/],
  ["snps.vcf", "\t./1", "", 4, /2 genotypes for 3 samples/],
  ["snps.vcf", "GT:DP", "DP", 3, /no GT field/],
])(
  "%s with %j changed to %j is rejected at line %i",
  async (name, from, to, line, expectedMessage) => {
    const error = await catchInputError(
      readFile(createSource(readFixture(name).replace(from, to), name)),
    );
    expect(error.problem).toMatchObject({
      file: name,
      line,
      found: expect.stringMatching(expectedMessage),
    });
  },
);

describe("Genepop", () => {
  test("width and ploidy belong to the locus, and a half call keeps its copy", async () => {
    const dataset = await readDataset(
      joinLines("", "big one, small, mt", "POP", "a, 098102 0700 05", "b, 102102", "0203 00"),
    );
    expect(getLocusNames(dataset)).toEqual(["big one", "small", "mt"]);
    expect(getKinds(dataset)).toEqual(["codominant", "codominant", "haploid"]);
    expect(formatGenotypes(dataset)).toEqual([
      ["98/102", "102/102"],
      ["7", "2/3"],
      ["5", ""],
    ]);
    expect(countDataset(dataset)).toEqual({
      individuals: 2,
      loci: 3,
      populations: 1,
      alleles: 5,
      missingGenotypes: 2,
    });
  });

  test.each([
    [
      ["Pop", "Tay_A1", "Tay_A2", "Pop", "Dee_B1", "Dee_C1"],
      ["Tay", "Dee"],
    ],
    [
      ["Pop", "tay1", "tay2", "Pop", "dee10", "dee11"],
      ["tay", "dee"],
    ],
    [
      ["Pop", "f1", "f2", "Pop", "f3", "f4"],
      ["f2", "f4"],
    ],
    [
      ["Pop", "1", "2", "Pop", "1", "2"],
      ["2", "2_2"],
    ],
    [
      ["Pop Upper Tay", "1", "2", "POP2", "x1", "x2"],
      ["Upper Tay", "x"],
    ],
  ])("the blocks %j are named %j", async (rows, expected) => {
    const body = rows.map((row) => (/^pop/i.test(row) ? row : `${row}, 0101`));
    expect((await readDataset(joinLines("title", "L1", ...body))).populations.names).toEqual(
      expected,
    );
  });
});

describe("STRUCTURE", () => {
  const readWithoutHeader = (name) => readFixture(name).replace(/.*\n/, "");

  test("without locus names, labelColumns and then layout are requested", async () => {
    const text = readWithoutHeader("trout-one-row.str");
    const { question } = (await catchInputError(readContent(text))).problem;
    expect(question).toMatchObject({
      option: "labelColumns",
      values: expect.arrayContaining([1, 2]),
    });
    expect(question.preview.rows[0].cells.slice(0, 3)).toEqual(["t1", "1", "140"]);
    expect(
      (await catchInputError(readContent(text, { labelColumns: 2 }))).problem.question.option,
    ).toBe("layout");
    const dataset = await readDataset(text, { labelColumns: 2, layout: "two-column" });
    expect(formatGenotypes(dataset)).toEqual(TROUT);
    expect(dataset.hasUnnamedLoci).toBe(true);
  });

  test("named populations and a heterozygous first locus need no options", async () => {
    const text = readWithoutHeader("trout-two-rows.str")
      .replaceAll("\t1\t", "\tUpper Tay\t")
      .replaceAll("\t2\t", "\tDee\t");
    const dataset = await readDataset(text);
    expect(dataset.populations.names).toEqual(["Upper Tay", "Dee"]);
    expect(formatGenotypes(dataset)).toEqual(TROUT);
  });

  test("a title is not parsed as the locus names", async () => {
    const text = `Trout\n${readWithoutHeader("trout-two-rows.str")}`;
    expect((await catchInputError(readContent(text))).problem.question).toMatchObject({
      option: "headerLine",
      values: [1, 0],
    });
    expect(formatGenotypes(await readDataset(text, { headerLine: 0, labelColumns: 2 }))).toEqual(
      TROUT,
    );
  });

  test("a row of map distances is skipped", async () => {
    const { dataset, warnings } = await readContent(
      readFixture("trout-two-rows.str").replace("\n", "\n-1 0.5 -1\n"),
    );
    expect(formatGenotypes(dataset)).toEqual(TROUT);
    expect(warnings[0]).toMatch(/Line 2/);
  });

  test("0 is an allele if the file also uses -9, and missing otherwise", async () => {
    const text = (last) =>
      joinLines("L1 L2", "a 0 1", "a 0 4", `b 0 ${last}`, `b ${last === 4 ? 0 : 3} ${last}`);
    expect(formatGenotypes(await readDataset(text(-9)))).toEqual([
      ["0/0", "0/3"],
      ["1/4", ""],
    ]);
    expect(formatGenotypes(await readDataset(text(4)))).toEqual([
      ["", ""],
      ["1/4", "4/4"],
    ]);
    expect(formatGenotypes(await readDataset(text(4), { missing: "4" }))).toEqual([
      ["0/0", "0/0"],
      ["1", ""],
    ]);
  });
});

test("BAPS requests rowsPerIndividual if consecutive rows share a number", async () => {
  const text = readFixture("trout.baps");
  expect((await catchInputError(readContent(text))).problem.question.option).toBe(
    "rowsPerIndividual",
  );
  expect(formatGenotypes(await readDataset(text, { rowsPerIndividual: 2 }))).toEqual(TROUT);
  expect(countDataset(await readDataset(text, { rowsPerIndividual: 1 }))).toMatchObject({
    individuals: 10,
    populations: 5,
  });
});

test("FSTAT genotypes may lack their leading zeros", async () => {
  const dataset = await readDataset(joinLines("1 2 12 2", "L1", "mt", "1 312 4", "1 0 11"));
  expect(formatGenotypes(dataset)).toEqual([
    ["3/12", ""],
    ["4", "11"],
  ]);
  expect(getKinds(dataset)).toEqual(["codominant", "haploid"]);
});

test("Arlequin counts expand to individuals, and its groups are reporting groups", async () => {
  const text = readFixture("trout.arp")
    .replace("SampleSize=3", "SampleSize=4 # one twice")
    .replace("t1 1", "t1 2");
  const dataset = await readDataset(
    text + joinLines("[[Structure]]", "Group={", '"Tay"', "}", 'Group={"Dee"}'),
  );
  expect(dataset.ids).toEqual(["t1", "t1", "t2", "t3", "d1", "d2"]);
  expect([...dataset.reportingGroups.index]).toEqual([0, 0, 0, 0, 1, 1]);
});

test("in binary GenAlEx 0 is an absent band, and coordinates are labels", async () => {
  const dataset = await readDataset(
    joinLines("2,2,1,2", "t,,,P", "Sample,Pop,b1,b2,,X,Y", "04,P,0,1,,3.5,9", "4,P,-1,0,,2.5,8"),
  );
  expect(dataset.ids).toEqual(["04", "4"]);
  expect(getKinds(dataset)).toEqual(["band", "band"]);
  expect(formatGenotypes(dataset)).toEqual([
    ["0", ""],
    ["1", "0"],
  ]);
  expect(getLabels(dataset.labels.get("X"))).toEqual(["3.5", "2.5"]);
});

describe("VCF", () => {
  test("sites are named by ID or position, and progress reaches 1", async () => {
    const fractions = [];
    const { dataset } = await readFile(
      createSource(readFixture("snps.vcf"), "snps.vcf", 64),
      {},
      (fraction) => fractions.push(fraction),
    );
    expect(getLocusNames(dataset)).toEqual(["chr1:40", "rs7", "chrM:12"]);
    expect(getKinds(dataset)).toEqual(["codominant", "codominant", "haploid"]);
    expect(fractions.length).toBeGreaterThan(2);
    expect(fractions.at(-1)).toBe(1);
  });

  test("a file that exceeds the genotype limit is rejected early", async () => {
    const header = `#CHROM${"\t.".repeat(8)}${"\ts".repeat(10_000)}\n`;
    const site = new TextEncoder().encode(`1\t1\t.\tA\tC\t.\t.\t.\tGT${"\t0/1".repeat(10_000)}\n`);
    let siteCount = 0;
    async function* readChunks() {
      yield new TextEncoder().encode(header);
      while (siteCount++ < 100_000) yield site;
    }
    const error = await catchInputError(
      readFile({ name: "huge.vcf", size: 100_000 * site.length, readChunks }),
    );
    expect(error.message).toMatch(/limit of 250 million genotypes/);
    expect(siteCount).toBeLessThan(1000);
  });
});

test("options are checked, and one that does not apply is reported", async () => {
  const text = readFixture("trout.gen");
  expect((await catchInputError(readContent(text, { layout: "wide" }))).message).toMatch(
    /two-column/,
  );
  expect((await catchInputError(readContent(text, { colour: "red" }))).message).toMatch(
    /no reading option colour/,
  );
  expect(
    (await catchInputError(readContent(text, { columns: { Nope: "ignore" } }))).message,
  ).toMatch(/no column "Nope"/);
  expect((await readContent(text, { sheet: "One" })).warnings).toEqual([
    expect.stringMatching(/do not apply.*Sheet/),
  ]);
  expect(getLocusNames(await readDataset(text, { columns: { Ssa85: "ignore" } }))).toEqual([
    "Ssa14",
    "Oki2",
  ]);
});

test.each([
  ["structure", "id pop L1 L2\na 1 100 102 90 92\nb 2 100 100 90 90"],
  ["structure", "Label,Pop,Loc,L1,L2\na,P,3,100,90\na,P,3,102,92\nb,Q,4,100,90\nb,Q,4,100,90"],
  ["structure", "\tSNP_1\tSNP_2\na\t100\t90\na\t102\t92\nb\t100\t90\nb\t100\t90"],
  [
    "two-column",
    "Fish\tRiver\tL1\t\tL2\t\na\tUpper Tay\t100\t102\t90\t92\nb\tDee\t100\t100\t90\t90",
  ],
  [
    "genalex",
    "2,2,1,2\nt,,,P\n,,L1a,L1b,L2a,L2b,X,Y\n1,P,100,102,90,92,1.5,2\n2,P,100,100,90,90,2.5,3",
  ],
  [
    "one-column",
    "id,Time,Prov,Lake,L1,L2\na,10:30,north,Big,100-102,90 92\nb,11:15,north,Big,100-100,90 90",
  ],
  ["genepop", 'title,,\nL1,,\nL2,,\nPop,,\n"Tay, upper ,",100102,9092\n"b ,",100100,9090'],
])("%s is detected in %j", async (format, text) => {
  const reading = await readContent(text);
  expect(reading.format).toBe(format);
  expect(formatGenotypes(reading.dataset)).toEqual([
    ["100/102", "100/100"],
    ["90/92", "90/90"],
  ]);
});

test("a ped file may have one genotype per cell", async () => {
  const dataset = await readDataset(joinLines("F a 0 0 1 -9 AG CC TT", "F b 0 0 1 -9 AA 00 CT"));
  expect(formatGenotypes(dataset)).toEqual([
    ["A/G", "A/A"],
    ["C/C", ""],
    ["T/T", "C/T"],
  ]);
});
