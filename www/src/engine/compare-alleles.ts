// The engine tests each locus's allele coding (src/matching). This applies and words its verdicts.

import { renameAlleles } from "../formats/dataset/locus.ts";
import { getPloidy, type Locus } from "../model/dataset.ts";
import type { CodingVerdict } from "../model/engine-types.ts";
import { InputError } from "../model/errors.ts";
import { formatTruncatedList } from "../model/text-format.ts";
import { packLocusPairs } from "./matching/allele-counts.ts";
import { isCodedInBases, isCodedInDigits } from "./matching/base-codes.ts";
import type { LocusPair } from "./matching/pair-loci.ts";
import { compareCodings } from "./wasm.ts";

const COMPLEMENT: Record<string, string> = { A: "T", C: "G", G: "C", T: "A" };

/** A pair whose `sample` is recoded if the verdict is "flipped" or "shifted". */
export interface ComparedPair extends LocusPair {
  verdict: CodingVerdict["kind"];
  /** The evidence, printed after the locus's name. Unset if the verdict is "agrees". */
  detail?: string;
  /** The sample's gene copies whose allele the baseline lacks, after any recoding. */
  novelCopyCount: number;
}

/** Throws an `InputError` if the codings differ throughout. The engine must be started. */
export function compareAlleles(pairs: LocusPair[]): ComparedPair[] {
  const incompatibilities = pairs.map(describeIncompatibility);
  const isCompatible = incompatibilities.map((detail) => detail === undefined);
  const { findings, conflictIndex } = compareCodings(packLocusPairs(pairs, isCompatible));
  const describeLocus = (locusIndex: number, verdict: CodingVerdict) =>
    incompatibilities[locusIndex] ?? describeVerdict(pairs[locusIndex], verdict);
  if (conflictIndex !== null) {
    const { locusIndex, verdict } = findings[conflictIndex];
    throw new InputError({
      found: `The baseline and the sample use different allele codings, as at ${pairs[locusIndex].baseline.name} (${describeLocus(locusIndex, verdict)}).`,
      fix: "Export both with the same coding, such as bases or fragment sizes. Ranks such as 1 and 2 cannot be traced back.",
    });
  }
  const compared = pairs.map(
    ({ baseline, sample }): ComparedPair => ({
      baseline,
      sample,
      verdict: "agrees",
      novelCopyCount: 0,
    }),
  );
  for (const { locusIndex, verdict, novelCopyCount } of findings) {
    const { baseline, sample } = pairs[locusIndex];
    compared[locusIndex] = {
      baseline,
      sample: applyRecoding(sample, verdict),
      verdict: verdict.kind,
      detail: verdict.kind === "agrees" ? undefined : describeLocus(locusIndex, verdict),
      novelCopyCount,
    };
  }
  return compared;
}

function applyRecoding(locus: Locus, verdict: CodingVerdict): Locus {
  if (verdict.kind === "flipped") return renameAlleles(locus, (base) => COMPLEMENT[base]);
  if (verdict.kind !== "shifted") return locus;
  // Must give the same names as `format_size` in src/matching/shifts.rs.
  return renameAlleles(locus, (size) => String(Number((Number(size) - verdict.shift).toFixed(3))));
}

/** A difference in marker kind or alphabet, which excludes the locus at any sample size. */
function describeIncompatibility(pair: LocusPair): string | undefined {
  const { baseline, sample } = pair;
  if (baseline.alleles.length === 0 || sample.alleles.length === 0) return undefined;
  const isBand = baseline.kind === "band" || sample.kind === "band";
  if (
    getPloidy(baseline) !== getPloidy(sample) ||
    (isBand && !(isBinary(baseline) && isBinary(sample)))
  ) {
    return `${baseline.kind} in the baseline; ${sample.kind} in the sample`;
  }
  const hasMixedAlphabets = isCodedInBases(baseline)
    ? isCodedInDigits(sample)
    : isCodedInDigits(baseline) && isCodedInBases(sample);
  return hasMixedAlphabets ? describeAlleles(pair) : undefined;
}

const isBinary = ({ alleles }: Locus) => alleles.every((state) => state === "0" || state === "1");

function describeVerdict(pair: LocusPair, verdict: CodingVerdict): string {
  const shift = "shift" in verdict ? verdict.shift : null;
  if (shift === null) return describeAlleles(pair);
  return `sizes ${Math.abs(shift)} ${shift > 0 ? "higher" : "lower"} in the sample`;
}

const describeAlleles = ({ baseline, sample }: LocusPair) =>
  `${formatTruncatedList(baseline.alleles)} in the baseline; ${formatTruncatedList(sample.alleles)} in the sample`;
