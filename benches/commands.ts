// Measures each command's process wall time and peak resident memory on the simulated cases.
// Usage: npm run bench -- commands [--only PATTERN] [--timeout SECONDS] [--dist DIRECTORY]
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { PROJECT_ROOT } from "../scripts/shell.ts";
import { CASES, prepareCaseFiles } from "./cases.ts";
import { formatSeconds, printHeadings, printRow } from "./table.ts";

const { values } = parseArgs({
  options: {
    only: { type: "string", default: "" },
    timeout: { type: "string", default: "3600" },
    dist: { type: "string", default: join(PROJECT_ROOT, "dist") },
  },
});
const tempDirectory = mkdtempSync(join(tmpdir(), "homewater-"));

// Preloaded into the child process. Writes maxRSS, in kilobytes, to file descriptor 3 on exit.
const PEAK_RSS_REPORTER = `import { writeSync } from "node:fs";
process.on("exit", () => writeSync(3, process.resourceUsage().maxRSS + " "));`;

const COMMANDS = [
  "inspect",
  "convert",
  "summary",
  "duplicates",
  "assign",
  "evaluate",
  "mixture",
  "cluster",
  "flock",
  "baps",
] as const;

/** Returns the arguments of each command that applies to the case with these `files`. */
function buildCommandArgs({
  sample,
  baseline,
  truth,
}: ReturnType<typeof prepareCaseFiles>): Partial<Record<(typeof COMMANDS)[number], string[]>> {
  const inputArgs = baseline
    ? [baseline]
    : [sample, ...(sample.endsWith(".vcf") ? ["--populations", truth] : [])];
  const args = [...inputArgs, "--out", tempDirectory];
  const checks = {
    inspect: inputArgs,
    convert: [...args, "--to", "structure"],
    summary: args,
    duplicates: args,
  };
  if (!baseline) return { ...checks, cluster: args, flock: args, baps: args };
  const mixtureArgs = [sample, "--baseline", ...args];
  return { ...checks, assign: args, evaluate: args, mixture: mixtureArgs, baps: mixtureArgs };
}

function measureCommand(args: string[]) {
  const preloadFlag = `--import=data:text/javascript,${encodeURIComponent(PEAK_RSS_REPORTER)}`;
  const startTime = performance.now();
  const { status, signal, output } = spawnSync(
    process.execPath,
    [preloadFlag, join(values.dist, "cli.js"), ...args, "--threads", "2", "--seed", "1"],
    { stdio: ["ignore", "ignore", "pipe", "pipe"], timeout: 1000 * Number(values.timeout) },
  );
  if (signal === "SIGTERM") return [`over ${values.timeout}`, ""];
  if (status !== 0) return [`${output[2]}`.trim().slice(0, 100), ""];
  const peakKilobytes = Math.max(...`${output[3]}`.split(" ").map(Number));
  return [
    formatSeconds((performance.now() - startTime) / 1000),
    `${Math.round(peakKilobytes / 1000)}`,
  ];
}

printHeadings(["Case", "Command", "Seconds", "Peak MB"]);
const pattern = new RegExp(values.only);
for (const benchCase of CASES) {
  const selectedCommands = COMMANDS.filter((command) =>
    pattern.test(`${benchCase.name} ${command}`),
  );
  if (selectedCommands.length === 0) continue;
  const argsByCommand = buildCommandArgs(prepareCaseFiles(benchCase));
  for (const command of selectedCommands) {
    const args = argsByCommand[command];
    if (args) printRow([benchCase.name, command, ...measureCommand([command, ...args])]);
  }
}
rmSync(tempDirectory, { recursive: true });
