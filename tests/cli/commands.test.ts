import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  createTempDirectory,
  createTempFile,
  omitTiming,
  runCli,
  runCliJson,
  simulateFiles,
} from "../support/cli.ts";

const islands = simulateFiles("--example", "four-islands");
const salmon = simulateFiles("--example", "baltic-salmon");
const salmonArgs = [salmon.catch, "--baseline", salmon.baseline];
const readLines = (path) => readFileSync(path, "utf8").trim().split("\n");

describe("every analysis", () => {
  const commands = [
    ["summary", islands.sample],
    ["duplicates", islands.sample],
    ["cluster", islands.sample],
    ["flock", islands.sample],
    ["baps", ...salmonArgs],
    ["mixture", ...salmonArgs],
    ["assign", salmon.baseline],
    ["evaluate", salmon.baseline, "--replicates", 5],
  ];

  test.each(commands)("%s output is byte-identical on 1 and 3 threads", (...args) => {
    const [oneThread, threeThreads] = [1, 3].map((threadCount) =>
      runCliJson(...args, "--seed", 5, "--threads", threadCount),
    );
    expect(JSON.stringify(omitTiming(threeThreads))).toBe(JSON.stringify(omitTiming(oneThread)));
    expect(threeThreads.timing).toEqual({ threads: 3, engineSeconds: expect.any(Number) });
    expect(threeThreads.provenance).toMatchObject({
      seed: 5,
      version: expect.any(String),
      settings: expect.any(Object),
    });
    expect(threeThreads.provenance.inputs[0].checksum).toMatch(/^[0-9a-f]{64}$/);
  });

  test.each(commands)("%s prints a summary, writes its tables and has help", (...args) => {
    const outputDirectory = createTempDirectory();
    const { status, stdout } = runCli(...args, "--out", outputDirectory);
    expect(status).toBe(0);
    expect(stdout).toMatch(/Seed \d+/);
    expect(stdout).not.toMatch(/undefined|NaN|null/);
    expect(JSON.parse(readFileSync(join(outputDirectory, "result.json"), "utf8")).analysis).toBe(
      args[0],
    );
    expect(runCli(args[0], "--help").stdout).toMatch(/Defaults:\n {2}--/);
  });
});

test("an automatically generated seed reproduces the run", () => {
  const first = runCliJson("flock", islands.sample, "--k", 6);
  expect(
    omitTiming(runCliJson("flock", islands.sample, "--k", 6, "--seed", first.provenance.seed)),
  ).toEqual(omitTiming(first));
});

test("flock and cluster recover the four island populations", () => {
  for (const command of ["flock", "cluster"]) {
    const result = runCliJson(command, islands.sample, "--labels", islands.truth, "--seed", 1);
    expect([result.verdict.k, result.truth.correct]).toEqual([4, 1]);
  }
});

test("flock accepts codominant loci, bands and traits in one file", () => {
  const formatRow = (i) =>
    i < 8
      ? `a${i},east,101,10${1 + (i % 2)},1,1,0,spotted`
      : `b${i},west,105,10${5 + (i % 2)},0,0,1,plain`;
  const file = createTempFile(
    "mixed.csv",
    ["id,pop,L,L.1,b1,b2,b3,skin", ...Array.from({ length: 16 }, (_, i) => formatRow(i))].join(
      "\n",
    ),
  );
  const result = runCliJson("flock", file, "--columns", "5-7=band,skin=trait", "--k", 2);
  expect(result.locusNames).toEqual(["L", "b1", "b2", "b3", "skin"]);
  expect(result.byK[0].allocation.sites.counts).toEqual([
    [8, 0],
    [0, 8],
  ]);
});

test("baps flags baseline sources and assigns each sampling unit to one source", () => {
  const files = simulateFiles("--example", "baltic-salmon", "--unit-size", 5);
  const result = runCliJson(
    "baps",
    files.catch,
    "--baseline",
    files.baseline,
    "--labels",
    files.truth,
    "--units",
    "unit",
    "--max-k",
    6,
  );
  expect(result.sources.map(({ inBaseline }) => inBaseline)).toEqual([
    true,
    true,
    true,
    true,
    false,
  ]);
  expect([result.k, result.units.length, result.assignment.length]).toEqual([5, 60, 300]);
  expect(
    result.units.every(({ members, source }) =>
      members.every((i) => result.assignment[i] === source),
    ),
  ).toBe(true);
});

test("a Genepop catch is one mixture of individuals unless --units pop or --strata pop is set", () => {
  const convertToGenepop = (path) =>
    createTempFile("data.gen", runCli("convert", path, "--to", "genepop").stdout);
  const args = [convertToGenepop(islands.sample), "--baseline", convertToGenepop(islands.sample)];
  const getMixtureSizes = (...flags) =>
    runCliJson("mixture", ...args, "--closed", "--conditional", ...flags).mixtures.map(
      ({ size, units }) => [size, units],
    );
  expect(getMixtureSizes()).toEqual([[120, 120]]);
  expect(getMixtureSizes("--units", "pop")).toEqual([[120, 4]]);
  expect(getMixtureSizes("--strata", "pop")).toEqual(Array(4).fill([30, 30]));
});

test("one file with reference and mixture rows supplies the baseline and the catch", () => {
  const combinedFile = createTempFile(
    "both.csv",
    [...readLines(salmon.baseline), ...readLines(salmon.catch).slice(1)].join("\n"),
  );
  expect(runCliJson("mixture", combinedFile, "--seed", 1).mixtures).toEqual(
    runCliJson("mixture", ...salmonArgs, "--seed", 1).mixtures,
  );
});

test("a catch's file name does not change its estimate", () => {
  const text = runCli("convert", islands.sample, "--to", "genepop").stdout;
  const [first, second] = ["june.gen", "copy.gen"].map(
    (name) =>
      runCliJson(
        "mixture",
        createTempFile(name, text),
        "--baseline",
        islands.sample,
        "--sweeps",
        200,
        "--seed",
        1,
      ).mixtures[0],
  );
  expect({ ...second, name: "june" }).toEqual(first);
});

test("posterior means sum to 1 with reporting groups from --groups", () => {
  const groupMapFile = createTempFile(
    "groups.txt",
    "Tornionjoki\tNorth\nSimojoki\tNorth\nIijoki\tNorth\nOulujoki\tSouth\n",
  );
  const [{ groups, unknown }] = runCliJson(
    "mixture",
    ...salmonArgs,
    "--groups",
    groupMapFile,
  ).mixtures;
  expect(groups.map(({ name }) => name)).toEqual(["North", "South"]);
  expect(groups[0].mean + groups[1].mean + unknown.mean).toBeCloseTo(1, 6);
});

test("run appends a stratum to a saved season and leaves earlier estimates unchanged", () => {
  const [header, ...rows] = readLines(salmon.catch);
  const writeWeekFile = (weekNumber) =>
    createTempFile(
      `week${weekNumber}.csv`,
      [
        header,
        ...rows
          .filter((_, i) => i % 2 === weekNumber % 2)
          .map((row) => row.replace(",catch,", `,week${weekNumber},`)),
      ].join("\n"),
    );
  const projectPath = join(createTempDirectory(), "season.homewater");
  const first = runCliJson(
    "mixture",
    writeWeekFile(1),
    "--baseline",
    salmon.baseline,
    "--harvests",
    "week1=1000",
    "--save",
    projectPath,
  );
  const second = runCliJson(
    "run",
    projectPath,
    writeWeekFile(2),
    "--harvests",
    "week2=3000:0.1",
    "--save",
    projectPath,
  );
  expect(second.mixtures.map(({ name }) => name)).toEqual(["week1", "week2"]);
  expect(second.mixtures[0]).toEqual(first.mixtures[0]);
  expect(second.season.harvest).toBe(4000);
  expect(omitTiming(runCliJson("run", projectPath))).toEqual(omitTiming(second));
});

test("filters are off by default, and record each removal in the ledger", () => {
  const [header, firstRow, ...otherRows] = readLines(islands.sample);
  const untypedRow = `empty,site1${",NA".repeat(20)}`;
  const file = createTempFile(
    "copies.csv",
    [header, firstRow, firstRow.replace("ind1", "copy"), untypedRow, ...otherRows].join("\n"),
  );
  const unfiltered = runCliJson("flock", file, "--k", 4);
  expect([unfiltered.ids.length, unfiltered.ledger, unfiltered.byK[0].assignment[2]]).toEqual([
    122,
    [],
    null,
  ]);
  const { ids, ledger } = runCliJson(
    "summary",
    file,
    "--remove-duplicates",
    "--min-individual-call-rate",
    0.8,
    "--remove-loci",
    "msat2",
  );
  expect(ids).toHaveLength(120);
  expect(ledger.map(({ name, reason }) => `${name}: ${reason}`)).toEqual([
    "Msat2: Removed by name",
    "empty: Call rate 0.000",
    "copy: Matches ind1 at 20 of 20 loci",
  ]);
  expect(runCliJson("duplicates", file).pairs).toMatchObject([
    { firstId: "ind1", secondId: "copy" },
  ]);
});

test("--one-snp-per-tag retains one SNP per RAD locus", () => {
  const { sample } = simulateFiles(
    "--marker",
    "snp",
    "--loci",
    30,
    "--snps-per-tag",
    3,
    "--seed",
    1,
  );
  expect(runCliJson("summary", sample, "--one-snp-per-tag").loci).toHaveLength(10);
});

test("inspect reads simulated AFLP bands, and the VCF written for a large SNP simulation", () => {
  expect(runCliJson("inspect", simulateFiles("--example", "aflp-bands").sample)).toMatchObject({
    format: "aflp",
    individuals: 120,
    loci: 200,
  });
  const { directory, truth } = simulateFiles(
    "--marker",
    "snp",
    "--loci",
    20_001,
    "--individuals",
    1000,
    "--seed",
    1,
  );
  expect(
    runCliJson("inspect", join(directory, "simulated-sample.vcf"), "--labels", truth),
  ).toMatchObject({
    individuals: 1000,
    loci: 20_001,
    populations: 4,
  });
});

test("cluster writes Q tables whose rows sum to 1", () => {
  const outputDirectory = createTempDirectory();
  runCliJson("cluster", islands.sample, "--out", outputDirectory);
  const rows = readLines(join(outputDirectory, "q/ancestry.4.Q")).map((row) =>
    row.split(" ").map(Number),
  );
  expect(rows).toHaveLength(readLines(join(outputDirectory, "q/individuals.txt")).length);
  // Each of the four values is rounded to four decimals.
  for (const row of rows)
    expect(Math.abs(row.reduce((a, b) => a + b) - 1)).toBeLessThanOrEqual(4 * 0.00005);
  expect(existsSync(join(outputDirectory, "summary.xlsx"))).toBe(true);
});

test.each([
  [["flock", "no-such-file.gen"], "no-such-file.gen: There is no such file"],
  [
    [
      "flock",
      createTempFile("short.gen", "t\nA\nB\nPop\nx , 0101 0101\ny , 0101\nz , 0101 0101\n"),
    ],
    "short.gen, line 6",
  ],
  [["flock", islands.sample, "--k", 1], "k is 1"],
  [["flock", islands.sample, "--k", "two"], "Give a whole number"],
  [["flock", islands.sample, "--threads", 0], "from 1 to 64"],
  [["baps", ...salmonArgs, "--max-k", 3], "the baseline has 4 stocks"],
  [["baps", ...salmonArgs, "--units", "boat"], 'no label column "boat"'],
  [["mixture", islands.sample], "There is no baseline"],
  [["summary", islands.sample, "--min-minor-allele-frequency", 2], "from 0 to 0.5"],
  [
    ["inspect", createTempFile("open.csv", "id,a,b,c\nx,1,2,3\ny,2,3,1\nz,3,1,2\n")],
    "Answer with one of: --layout",
  ],
  [["run", islands.sample], "damaged"],
  [["simulate", "--example", "nonesuch"], "Choose from baltic-salmon"],
  [["nonesuch"], "unknown command"],
])("invalid input %# exits with status 2 and reports the cause", (args, expectedMessage) => {
  const { status, stdout, stderr } = runCli(...args);
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toContain(expectedMessage);
});

test("simulated microhaplotypes are strings of bases, and round-trip with every allele", () => {
  const { sample } = simulateFiles(
    "--marker",
    "microhaplotype",
    "--alleles",
    6,
    "--evenness",
    50,
    "--fst",
    0,
    "--seed",
    1,
  );
  expect(readFileSync(sample, "utf8")).toMatch(/^ind1,site1,[ACGT]{3}\/[ACGT]{3},/m);
  expect(runCliJson("inspect", sample)).toMatchObject({ loci: 20, alleles: 120 });
});
