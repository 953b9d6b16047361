// Peer programs. Each is timed from process start to exit, if it is installed.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { captureOutput, findProgram } from "../scripts/shell.ts";
import { measureCli, measureProcess } from "./timing.ts";

export interface Peer {
  name: string;
  /** Seconds on one core with the data already loaded, from the reference data's notes. */
  recordedSeconds: number;
  /** Returns undefined if the program is not installed. */
  measureSeconds: (tempDirectory: string) => number | undefined;
}

export const createRPeer = (library: string, code: string, recordedSeconds: number): Peer => ({
  name: library,
  recordedSeconds,
  measureSeconds() {
    const isInstalled =
      captureOutput("Rscript", ["-e", `find.package("${library}")`]) !== undefined;
    return isInstalled
      ? measureProcess("Rscript", ["-e", `library(${library}); ${code}`]).seconds
      : undefined;
  },
});

const ENABLED_PARAMETERS = "NOADMIX ONEROWPERIND LABEL COMPUTEPROB RANDOMIZE";
const DISABLED_PARAMETERS =
  "POPDATA POPFLAG LOCDATA PHENOTYPE EXTRACOLS MARKERNAMES RECESSIVEALLELES MAPDISTANCES PHASED PHASEINFO LINKAGE USEPOPINFO LOCPRIOR FREQSCORR INFERLAMBDA";

/** Runs flockture for 50 runs of 20 iterations. The executable is $FLOCKTURE, or else on the PATH. */
export const createFlockturePeer = (file: string, k: number, recordedSeconds: number): Peer => ({
  name: "flockture",
  recordedSeconds,
  measureSeconds(tempDirectory) {
    const program = process.env.FLOCKTURE ?? findProgram(["flockture"]);
    if (!program) return undefined;
    const { text, individuals, loci } = measureCli(["convert", file, "--to", "rubias"]).json;
    const rows: string[] = text.trim().split("\n").slice(1);
    const structureRows = rows.map(
      (row, i) => `i${i} ${row.split(",").slice(4).join(" ").replaceAll("NA", "-9")}\n`,
    );
    writeFileSync(join(tempDirectory, "input"), structureRows.join(""));
    const settings = [
      ...ENABLED_PARAMETERS.split(" ").map((name) => `${name} 1`),
      ...DISABLED_PARAMETERS.split(" ").map((name) => `${name} 0`),
      ...Object.entries({
        MAXPOPS: k,
        NUMINDS: individuals,
        NUMLOCI: loci,
        BURNIN: 20,
        ADMBURNIN: -1,
        NUMREPS: 20 * 49,
        PLOIDY: 2,
        MISSING: -9,
        INFILE: "input",
        OUTFILE: "output",
      }).map((entry) => entry.join(" ")),
    ];
    writeFileSync(
      join(tempDirectory, "mainparams"),
      settings.map((setting) => `#define ${setting}\n`).join(""),
    );
    writeFileSync(join(tempDirectory, "extraparams"), "");
    return measureProcess(program, [], tempDirectory).seconds;
  },
});
