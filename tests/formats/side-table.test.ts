import { expect, test } from "vitest";
import {
  applyLabelEdits,
  joinSideTable,
  readAnyFile,
  readSideTable,
} from "../../www/src/formats/side-table.ts";
import { getLabels } from "../../www/src/model/grouping.ts";
import { catchInputError, createSource, joinLines, readDataset, readFixture } from "./files.ts";

async function joinText(name, text, options = {}) {
  const { kind, table } = await readAnyFile(createSource(text, "side.txt"));
  expect(kind).toBe("side-table");
  return joinSideTable(await readDataset(readFixture(name)), table, options);
}

test("a genotype file is distinguished from a side table", async () => {
  expect((await readAnyFile(createSource(readFixture("trout.gen")))).kind).toBe("genotypes");
});

test.each([
  joinLines("d1 Dee", "x9 Esk", "t1 Tay", "t2 Tay"),
  joinLines("t1\tTay\t2019", "t2\tTay\t2019", "d1\tDee\t2020"),
  joinLines("Year;Population;Sample", "2019;Tay;t1", "2019;Tay;t2", "2020;Dee;d1"),
  joinLines("Fisk,Elv", "t1,Tay", "t2,Tay", "d1,Dee"),
])("%j gives individuals their populations", async (text) => {
  const { dataset, joinedBy, warnings } = await joinText("snps.vcf", text);
  expect([joinedBy, warnings]).toEqual(["id", []]);
  expect(getLabels(dataset.populations)).toEqual(["Tay", "Tay", "Dee"]);
  expect(dataset.populations.names).toHaveLength(2);
});

test("individuals absent from the table are listed in a warning", async () => {
  const { dataset, warnings } = await joinText("snps.vcf", joinLines("t1 Tay", "d1 Dee"));
  expect([...dataset.populations.index]).toEqual([0, -1, 1]);
  expect(warnings).toEqual(["side.txt does not list 1 individual: t2."]);
});

test.each([
  joinLines("Tay South", "Dee North"),
  joinLines("collection,latitude,repunit", "Dee,57.1,North", "Tay,56.4,South"),
  joinLines("population,group", "Dee,North", "Tay,South"),
])("%j gives populations their reporting groups", async (text) => {
  const { dataset, joinedBy } = await joinText("trout-one-column.csv", text);
  expect(joinedBy).toBe("population");
  expect(getLabels(dataset.reportingGroups)).toEqual(["South", "South", "South", "North", "North"]);
});

test("other columns become labels, unless `gives` is reporting-group", async () => {
  const text = joinLines("pop,Region", "Tay,South", "Dee,North");
  const { dataset } = await joinText("trout-one-column.csv", text);
  expect(dataset.reportingGroups).toBeUndefined();
  expect(dataset.labels.get("Region").names).toEqual(["South", "North"]);
  const grouped = await joinText("trout-one-column.csv", text, { gives: "reporting-group" });
  expect(grouped.dataset.reportingGroups.names).toEqual(["South", "North"]);
});

test("the columns option sets a column's role", async () => {
  const table = await readSideTable(
    createSource(joinLines("id,a,b", "t1,x,P", "t2,y,P", "d1,z,Q")),
    {
      columns: { b: "population" },
    },
  );
  expect(
    joinSideTable(await readDataset(readFixture("snps.vcf")), table).dataset.populations.names,
  ).toEqual(["P", "Q"]);
});

test.each([
  [joinLines("t1 Tay", "t2 Tay", "t1 Dee"), /line 3: t1 is listed twice/],
  [joinLines("x1 Tay", "x2 Tay"), /No column of this table names/],
  [joinLines("id,pop,repunit", "t1,Tay,S", "t2,Tay,N"), /line 3: .*two reporting units/],
  [joinLines("1 a 0 10", "1 b 0 20"), /lists 2 loci, but the genotype file has 3/],
])("%j is rejected", async (text, expectedMessage) => {
  expect((await catchInputError(joinText("snps.vcf", text))).message).toMatch(expectedMessage);
});

test("a PLINK map names the loci of its ped file", async () => {
  const { dataset } = await joinText("trout.ped", readFixture("trout.map"));
  expect(dataset.loci.map(({ name }) => name)).toEqual(["Ssa14", "Ssa85", "Oki2"]);
  expect(dataset.hasUnnamedLoci).toBe(false);
});

test("edits rename, group and label populations, without mutating the original", async () => {
  const original = structuredClone(await readDataset(readFixture("trout-rubias.csv")));
  const edited = applyLabelEdits(original, [
    { kind: "rename", population: "Dee", value: "Upper Dee" },
    { kind: "reporting-group", population: "Upper Dee", value: "North" },
    { kind: "label", population: "Tay", heading: "site", value: "weir" },
  ]);
  expect(edited.labels.get("collection").names).toEqual(["Tay", "Upper Dee"]);
  expect(edited.populations.names).toEqual(["Tay", "Upper Dee"]);
  expect(edited.reportingGroups.names).toEqual(["East", "North"]);
  expect([...edited.labels.get("site").index]).toEqual([0, 0, 0, -1, -1]);
  expect(original.populations.names).toEqual(["Tay", "Dee"]);
  const merge = [{ kind: "rename", population: "Upper Dee", value: "Tay" }];
  expect((await catchInputError(() => applyLabelEdits(edited, merge))).message).toMatch(
    /two reporting units/,
  );
});
