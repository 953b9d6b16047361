// Times the WebAssembly build and the peer programs, and prints a Markdown table.
// Usage: npm run bench -- [peers] [--only PATTERN] [--max-peer-seconds SECONDS] [--no-variants]
//                         [--dist DIRECTORY]
// A peer's recorded time is used if it is not installed or that time exceeds --max-peer-seconds.
// --no-variants skips the no-SIMD build and the one-thread runs. The no-SIMD engine is compiled from
// this checkout, so pass --no-variants if --dist was built from another revision.
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { compileEngine } from "../scripts/build.ts";
import { exitWithError, PROJECT_ROOT } from "../scripts/shell.ts";
import { DATA_DIRECTORY, JOBS } from "./jobs.ts";
import { formatRatio, formatSeconds, printHeadings, printRow } from "./table.ts";
import { measureMedianTimes } from "./timing.ts";

const { values } = parseArgs({
  allowNegative: true,
  options: {
    only: { type: "string", default: "" },
    "max-peer-seconds": { type: "string", default: "Infinity" },
    variants: { type: "boolean", default: true },
    dist: { type: "string", default: join(PROJECT_ROOT, "dist") },
  },
});
const maxPeerSeconds = Number(values["max-peer-seconds"]);
if (!existsSync(DATA_DIRECTORY))
  exitWithError(`The reference data directory ${DATA_DIRECTORY} is missing.`);

/** Copies --dist, replaces its engine with one compiled without SIMD, and returns the copy's path. */
function buildWithoutSimd() {
  const [targetDirectory, dist] = ["target/no-simd", join(PROJECT_ROOT, "target/no-simd/dist")];
  const flags =
    readFileSync(join(PROJECT_ROOT, ".cargo/config.toml"), "utf8").match(/(?<=")-C[^"]+/g) ?? [];
  compileEngine(`${targetDirectory}/bindings`, {
    targetDirectory,
    env: { RUSTFLAGS: flags.join(" ").replace(",+simd128", "") },
  });
  cpSync(values.dist, dist, { recursive: true });
  cpSync(
    join(PROJECT_ROOT, targetDirectory, "bindings/homewater_bg.wasm"),
    join(dist, "homewater.wasm"),
  );
  return dist;
}

// Each speed-up is the variant's engine time divided by that of --dist on 2 threads.
const variants = values.variants
  ? [
      { heading: "Speed-up, 2 threads", threadCount: 1, dist: values.dist },
      { heading: "Speed-up, SIMD", threadCount: 2, dist: buildWithoutSimd() },
    ]
  : [];
const tempDirectory = mkdtempSync(join(tmpdir(), "homewater-"));
console.log(`\nSeconds on 2 threads of ${cpus()[0].model}, Node ${process.versions.node}.`);
printHeadings([
  "Job",
  "Process",
  "Engine",
  "Peer",
  "Speed-up, process",
  "Speed-up, engine against peer kernel",
  ...variants.map(({ heading }) => heading),
]);
const selectedJobs = JOBS.filter(({ name }) => new RegExp(values.only, "i").test(name));
for (const { name, args, peer, peerKernelSeconds, seedCount } of selectedJobs) {
  const { processSeconds, engineSeconds } = measureMedianTimes(args, 2, seedCount, values.dist);
  const variantSpeedUps = variants.map(({ threadCount, dist }) => {
    if (seedCount === 1) return "";
    const variantTimes = measureMedianTimes(args, threadCount, seedCount, dist);
    return formatRatio(variantTimes.engineSeconds / engineSeconds);
  });
  const measuredSeconds =
    peer && peer.recordedSeconds <= maxPeerSeconds ? peer.measureSeconds(tempDirectory) : undefined;
  const peerSeconds = measuredSeconds ?? peer?.recordedSeconds;
  const peerSuffix = measuredSeconds ? "" : " (recorded)";
  printRow([
    name,
    formatSeconds(processSeconds),
    formatSeconds(engineSeconds),
    peerSeconds ? `${peer?.name} ${formatSeconds(peerSeconds)}${peerSuffix}` : "",
    peerSeconds ? formatRatio(peerSeconds / processSeconds) : "",
    peerKernelSeconds ? formatRatio(peerKernelSeconds / engineSeconds) : "",
    ...variantSpeedUps,
  ]);
}
rmSync(tempDirectory, { recursive: true });
