// Times each specialised predictive kernel and categorical sampler beside its shared definition,
// as WebAssembly on one thread.
// Usage: npm run bench -- predictive
import { loadKernelExports } from "./kernel-exports.ts";
import { printHeadings, printRow } from "./table.ts";

const CLUSTER_COUNTS = [4, 16, 64];
const TRIAL_COUNT = 25;
const MIN_TRIAL_MS = 5;

const kernels = await loadKernelExports();

/** Nanoseconds per operation in the fastest trial, less the set-up time. */
function measureNanoseconds(name: string, k: number) {
  const run = kernels[name];
  const measureMs = (repeatCount: number, trialCount: number) => {
    const durations = Array.from({ length: trialCount }, () => {
      const start = performance.now();
      run(repeatCount, k);
      return performance.now() - start;
    });
    return Math.min(...durations);
  };
  measureMs(1, 3);
  const setUpMs = measureMs(0, TRIAL_COUNT);
  let repeatCount = 1;
  while (measureMs(repeatCount, 3) < setUpMs + MIN_TRIAL_MS) repeatCount *= 2;
  return (1e6 * (measureMs(repeatCount, TRIAL_COUNT) - setUpMs)) / run(repeatCount, k);
}

function printComparison(heading: string, exportNames: Record<string, string>) {
  printHeadings([heading, ...CLUSTER_COUNTS.map((k) => `k = ${k}: ns (speed-up)`)]);
  const definitionTimes: Map<number, number> = new Map();
  for (const [label, name] of Object.entries(exportNames)) {
    const cells = CLUSTER_COUNTS.map((k) => {
      const time = measureNanoseconds(name, k);
      if (!definitionTimes.has(k)) definitionTimes.set(k, time);
      return `${time.toFixed(0)} (${((definitionTimes.get(k) ?? time) / time).toFixed(1)}×)`;
    });
    printRow([label, ...cells]);
  }
}

printComparison("One individual at 100 loci, in k clusters", {
  "Shared definition": "score_by_definition",
  "Mixture product": "score_by_product",
  "BAPS tables": "score_by_baps_tables",
  "Cluster chain": "score_by_cluster_chain",
});
printComparison("One draw from k categories", {
  "Shared definition": "draw_by_definition",
  "Running sums": "draw_cumulative",
  "Normalised f32": "draw_normalised",
  "Integer thresholds": "draw_by_thresholds",
  "SIMD product": "draw_product",
});
