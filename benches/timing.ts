import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { exitWithError, PROJECT_ROOT } from "../scripts/shell.ts";

// Node parses NODE_EXTRA_CA_CERTS at start-up, which takes longer than some jobs. No job uses TLS.
delete process.env.NODE_EXTRA_CA_CERTS;

export function measureProcess(program: string, args: string[], cwd?: string) {
  const startTime = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, maxBuffer: 2 ** 30 });
  const seconds = (performance.now() - startTime) / 1000;
  if (status !== 0) exitWithError(`${program} ${args.join(" ")} failed:\n${stderr}`);
  return { seconds, stdout };
}

/** Runs `dist`/cli.js with --json. Returns the process wall time and the parsed output. */
export function measureCli(args: string[], dist = join(PROJECT_ROOT, "dist")) {
  const { seconds, stdout } = measureProcess(process.execPath, [
    join(dist, "cli.js"),
    ...args,
    "--json",
  ]);
  return { seconds, json: JSON.parse(stdout.toString()) };
}

/** Median process and engine times over seeds 1 to `seedCount`. */
export function measureMedianTimes(
  args: string[],
  threadCount: number,
  seedCount = 7,
  dist?: string,
) {
  const runs: { seconds: number; engineSeconds: number }[] = [];
  for (let seed = 1; seed <= seedCount; seed++) {
    const { seconds, json } = measureCli(
      [...args, "--threads", `${threadCount}`, "--seed", `${seed}`],
      dist,
    );
    runs.push({ seconds, engineSeconds: json.timing.engineSeconds });
  }
  const computeMedian = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];
  return {
    processSeconds: computeMedian(runs.map(({ seconds }) => seconds)),
    engineSeconds: computeMedian(runs.map(({ engineSeconds }) => engineSeconds)),
  };
}
