// Compares the scoring kernel's rate of vector adds with this machine's peak rate, on one thread.
// Usage: npm run bench -- kernel
import { loadKernelExports } from "./kernel-exports.ts";
import { printHeadings, printRow } from "./table.ts";

const kernels = await loadKernelExports();

/** Billions of adds per second in the fastest trial. The first trials also trigger optimisation. */
function measureRate(name: string, ...args: number[]) {
  const kernel = kernels[name];
  const rates = Array.from({ length: 40 }, () => {
    const startMs = performance.now();
    return kernel(...args) / (performance.now() - startMs) / 1e6;
  });
  return Math.max(...rates);
}

const peakRate = measureRate("add_in_registers", 1_000_000);
printHeadings(["Loop", "Billion vector adds a second", "Share of peak"]);
printRow(["Adds alone", peakRate.toFixed(1), "100%"]);
for (const [marker, genotypeCount] of Object.entries({ SNPs: 3, "loci of 8 alleles": 36 })) {
  for (const clusterCount of [4, 8, 32, 96]) {
    const rate = measureRate("score_individuals", 300, clusterCount, genotypeCount);
    const share = `${Math.round((100 * rate) / peakRate)}%`;
    printRow([`${clusterCount} clusters, ${marker}`, rate.toFixed(1), share]);
  }
}
