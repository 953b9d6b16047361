// Simulated inputs, from classroom scale to ten times laboratory scale.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT_ROOT } from "../scripts/shell.ts";
import { measureCli } from "./timing.ts";

export interface Case {
  name: string;
  /** Arguments of `homewater simulate`. */
  simulateFlags: string;
  /** Strata to which the catch's rows are assigned round-robin. */
  stratumCount?: number;
}

export const CASES: Case[] = [
  { name: "small", simulateFlags: "--populations 3 --individuals 90 --loci 12" },
  {
    name: "medium",
    simulateFlags:
      "--marker snp --loci 180 --populations 60 --groups 12 --fst 0.02 --baseline-sizes 90 --individuals 800",
    stratumCount: 4,
  },
  {
    name: "baseline",
    simulateFlags:
      "--marker microhaplotype --alleles 8 --evenness 0.4 --loci 300 --populations 300 --groups 30 --fst 0.015 --group-fst 0.04 --baseline-sizes 167 --individuals 10000 --random-counts",
    stratumCount: 20,
  },
  {
    name: "snps",
    simulateFlags: "--marker snp --loci 100000 --populations 6 --fst 0.01 --individuals 1000",
  },
  {
    name: "individuals",
    simulateFlags: "--alleles 14 --loci 20 --populations 30 --individuals 20000",
  },
];

/**
 * Simulates a case unless it is cached in target/cases. Returns the paths of its sample or catch,
 * its baseline (if any) and its table of true populations.
 */
export function prepareCaseFiles({ name, simulateFlags, stratumCount }: Case) {
  const directory = join(PROJECT_ROOT, "target/cases", name);
  const findFile = (pattern: RegExp) =>
    readdirSync(directory)
      .filter((file) => pattern.test(file))
      .map((file) => join(directory, file))[0];
  if (!existsSync(directory)) {
    const flags = [...simulateFlags.split(" "), "--missing", "0.02", "--seed", "1"];
    measureCli(["simulate", ...flags, "--out", directory]);
    let rowIndex = 0;
    const getNextStratumCell = () => `,week${(rowIndex++ % (stratumCount ?? 1)) + 1},`;
    const catchPath = findFile(/catch/);
    if (catchPath)
      writeFileSync(
        catchPath,
        readFileSync(catchPath, "utf8").replaceAll(",catch,", getNextStratumCell),
      );
  }
  return {
    sample: findFile(/sample|catch/),
    baseline: findFile(/baseline/),
    truth: findFile(/truth/),
  };
}
