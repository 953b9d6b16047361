// Runs each target on many inputs, in a worker with a timeout and a memory limit.
// Usage: npm run fuzz -- [--inputs N] [--from SEED] [--only PATTERN]
import { parseArgs } from "node:util";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { createRandom } from "./mutation.ts";

const TIMEOUT_SECONDS = 5;
const MAX_MEGABYTES = 1000;

if (isMainThread) {
  const defaults = { inputs: "100000", from: "0", only: "" };
  const options = Object.fromEntries(
    Object.entries(defaults).map(([name, value]) => [name, { type: "string", default: value }]),
  );
  const seed = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(new URL(import.meta.url), {
    workerData: { ...parseArgs({ options }).values, seed },
    resourceLimits: { maxOldGenerationSizeMb: MAX_MEGABYTES / 2 },
  });
  let [target, lastSeed, startTime] = ["", -1, Date.now()];
  const abortRun = (reason) => {
    console.error(`${target}, seed ${seed[0]}: ${reason}`);
    process.kill(process.pid, "SIGKILL");
  };
  worker.on("message", (name) => ([target, startTime] = [name, Date.now()]));
  worker.on("error", (error) => abortRun(error.stack));
  worker.on("exit", (code) => (process.exitCode = code));
  setInterval(() => {
    if (seed[0] !== lastSeed) [lastSeed, startTime] = [seed[0], Date.now()];
    if (Date.now() - startTime > 1000 * TIMEOUT_SECONDS)
      abortRun(`timeout of ${TIMEOUT_SECONDS} s exceeded`);
    if (process.memoryUsage.rss() > 1e6 * MAX_MEGABYTES)
      abortRun(`memory limit of ${MAX_MEGABYTES} MB exceeded`);
  }, 100).unref();
} else {
  const { inputs, from, only, seed } = workerData;
  const { FILE_TARGETS } = await import("./file-targets.ts");
  const { PROJECT_TARGETS } = await import("./project-targets.ts");
  for (const [name, target] of Object.entries({ ...FILE_TARGETS, ...PROJECT_TARGETS })) {
    if (!new RegExp(only).test(name)) continue;
    parentPort.postMessage(name);
    const failureSites = new Set();
    let acceptedCount = 0;
    for (seed[0] = Number(from); seed[0] < Number(from) + Number(inputs); seed[0]++) {
      acceptedCount += await target(createRandom(seed[0])).catch((error) => {
        const callSite = error.stack
          .match(/\n +at .*/g)
          ?.slice(0, 2)
          .join("");
        if (!failureSites.has(callSite))
          console.log(`${name}, seed ${seed[0]}: ${error.message.slice(0, 400)}${callSite}`);
        failureSites.add(callSite);
        process.exitCode = 1;
        return false;
      });
    }
    console.log(
      `${name}: ${inputs} inputs, ${acceptedCount} accepted, ${failureSites.size} distinct failures`,
    );
  }
}
