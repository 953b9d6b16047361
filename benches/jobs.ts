import { join } from "node:path";
import { PROJECT_ROOT } from "../scripts/shell.ts";
import { createFlockturePeer, createRPeer, type Peer } from "./other-programs.ts";

export const DATA_DIRECTORY = join(PROJECT_ROOT, "../shared/data");

const [microbov, hgdp, chinook, chinookCatch, coastwide] = [
  "clusters/microbov.gen",
  "clusters/eHGDP.gen.gz",
  "stocks/chinook.csv.gz",
  "stocks/chinook_mix.csv.gz",
  "stocks/chinook_coastwide.csv.gz",
].map((name) => join(DATA_DIRECTORY, name));

const formatReadCsvCall = (file: string) =>
  `read.csv(${JSON.stringify(file)}, colClasses = "character")`;
const formatInferMixtureCall = (method: string) =>
  `x <- infer_mixture(${formatReadCsvCall(chinook)}, ${formatReadCsvCall(chinookCatch)}, 5, method = "${method}")`;

const chinookMixtureArgs = ["mixture", chinookCatch, "--baseline", chinook];
const rubiasSettingsArgs = [
  ...chinookMixtureArgs,
  "--closed",
  "--prior",
  "collections",
  "--chains",
  "1",
  "--sweeps",
  "2000",
];
const mixturesOnlyFlags = ["pure", "proof", "loci", "sample-sizes", "sweep", "unknown"].map(
  (test) => `--no-${test}`,
);

/**
 * `seedCount` is lower for long jobs; at 1, the one-thread and no-SIMD variants are skipped.
 * `peerKernelSeconds` is the peer's recorded time in its compiled code.
 */
export const JOBS: {
  name: string;
  args: string[];
  peer?: Peer;
  peerKernelSeconds?: number;
  seedCount?: number;
}[] = [
  {
    name: "FLOCK, microbov, k = 15",
    args: ["flock", microbov, "--k", "15"],
    peer: createFlockturePeer(microbov, 15, 3.4),
  },
  {
    name: "FLOCK, eHGDP, k = 7",
    args: ["flock", hgdp, "--k", "7"],
    peer: createFlockturePeer(hgdp, 7, 108),
    seedCount: 3,
  },
  { name: "BAPS, microbov, K ≤ 20", args: ["baps", microbov, "--max-k", "20"], seedCount: 3 },
  {
    name: "BAPS, chinook catch, with and without baseline",
    args: ["baps", chinookCatch, "--baseline", chinook],
    seedCount: 1,
  },
  {
    name: "Evidence for K, microbov",
    args: ["cluster", microbov],
    peer: createRPeer(
      "adegenet",
      `x <- snapclust.choose.k(20, read.genepop(${JSON.stringify(microbov)}, ncode = 3))`,
      50,
    ),
    seedCount: 3,
  },
  { name: "Evidence for K, eHGDP", args: ["cluster", hgdp], seedCount: 1 },
  {
    name: "Mixture, rubias's model and chain",
    args: [...rubiasSettingsArgs, "--conditional"],
    peer: createRPeer("rubias", formatInferMixtureCall("MCMC"), 6),
    peerKernelSeconds: 1.1,
  },
  {
    name: "Mixture, bias-corrected",
    args: [...rubiasSettingsArgs, "--conditional", "--bias-correct"],
    peer: createRPeer("rubias", formatInferMixtureCall("PB"), 123),
    peerKernelSeconds: 110,
    seedCount: 1,
  },
  {
    name: "Mixture, baseline updating",
    args: rubiasSettingsArgs,
    peer: createRPeer("rubias", formatInferMixtureCall("BR"), 246),
    peerKernelSeconds: 239,
    seedCount: 1,
  },
  {
    name: "Mixture, our defaults against rubias's",
    args: chinookMixtureArgs,
    peer: createRPeer("rubias", formatInferMixtureCall("MCMC"), 6),
    seedCount: 1,
  },
  {
    name: "Self-assignment, chinook",
    args: ["assign", chinook],
    peer: createRPeer("rubias", `x <- self_assign(${formatReadCsvCall(chinook)}, 5)`, 5.3),
    peerKernelSeconds: 1.3,
  },
  { name: "Self-assignment, coastwide", args: ["assign", coastwide], seedCount: 3 },
  {
    name: "50 leave-one-out mixtures of 200",
    args: ["evaluate", chinook, ...mixturesOnlyFlags, "--sweeps", "2000"],
    peer: createRPeer(
      "rubias",
      `x <- assess_reference_loo(${formatReadCsvCall(chinook)}, 5, reps = 50, mixsize = 200)`,
      12.1,
    ),
    peerKernelSeconds: 8.7,
    seedCount: 3,
  },
  { name: "Full evaluation, chinook", args: ["evaluate", chinook], seedCount: 1 },
  {
    name: "Duplicates, chinook",
    args: ["duplicates", chinook],
    peer: createRPeer(
      "rubias",
      `x <- close_matching_samples(${formatReadCsvCall(chinook)}, 5)`,
      35,
    ),
    peerKernelSeconds: 33,
  },
];
