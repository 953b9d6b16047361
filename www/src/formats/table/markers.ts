import { InputError } from "../../model/errors.ts";
import type { ColumnRole } from "../../model/read-options.ts";
import { isMarker } from "../input/options.ts";
import { isNoValue, type Splitter } from "./cells.ts";
import { allocateCodes, type Codes } from "./codes.ts";
import { pairHeadings } from "./headings.ts";
import type { MissingRule, RawLocus } from "./missing.ts";
import type { Column, Table } from "./table.ts";

/** The cells of one locus, from one column, two columns or two rows. */
export interface Marker extends RawLocus {
  name: string;
  role: ColumnRole;
  /** Whether the two alleles are in separate cells. */
  isPaired: boolean;
}

export function collectMarkers(
  table: Table,
  roles: ColumnRole[],
  getSplitter: (column: number) => Splitter | undefined,
): Marker[] {
  const markers: Marker[] = [];
  for (let c = 0; c < roles.length; c++) {
    const role = roles[c];
    if (!isMarker(role)) continue;
    const column = table.columns[c];
    const { heading, values, codes } = column;
    const split = role === "locus" ? getSplitter(c) : undefined;
    if (role !== "locus" || split) {
      const genotypes = values.map(
        (cell) => (isNoValue(cell) ? undefined : split?.(cell)) ?? [cell],
      );
      markers.push({ name: heading, role, isPaired: false, genotypes, codes });
    } else if (table.secondRows) {
      markers.push({
        name: heading,
        role,
        isPaired: true,
        ...combineColumns(column, table.secondRows.columns[c]),
      });
    } else if (roles[c + 1] === "locus" && !getSplitter(c + 1)) {
      const second = table.columns[++c];
      const name = pairHeadings(heading, second.heading)?.locus ?? heading;
      markers.push({ name, role, isPaired: true, ...combineColumns(column, second) });
    } else {
      throw new InputError({
        line: table.lines[0],
        found: `The locus ${heading || `in column ${c + 1}`} has one allele column.`,
        fix: "Add its second column, or give the column the role haploid.",
      });
    }
  }
  return markers;
}

/** Pair keys below this index an array, and the others a map. */
const MAX_TABULATED_KEYS = 1 << 16;

function combineColumns(first: Column, second: Column): RawLocus {
  const radix = second.values.length;
  const codes = allocateCodes(first.codes.length);
  const tabulated = new Int32Array(Math.min(MAX_TABULATED_KEYS, first.values.length * radix));
  const genotypes = encodePairs(first.codes, second.codes, radix, tabulated, codes).map((key) => [
    first.values[Math.floor(key / radix)],
    second.values[key % radix],
  ]);
  return { genotypes, codes };
}

/** Fills `codes` with each row's index into the returned distinct keys, `first * radix + second`. */
function encodePairs(
  firsts: Codes,
  seconds: Codes,
  radix: number,
  tabulated: Int32Array,
  codes: Codes,
): number[] {
  const keys: number[] = [];
  // Both lookups hold code + 1, so that 0 means absent.
  const overflow = new Map<number, number>();
  for (let i = 0; i < codes.length; i++) {
    const key = firsts[i] * radix + seconds[i];
    if (key < MAX_TABULATED_KEYS) {
      tabulated[key] ||= keys.push(key);
      codes[i] = tabulated[key] - 1;
    } else {
      const storedCode = overflow.get(key) ?? keys.push(key);
      overflow.set(key, storedCode);
      codes[i] = storedCode - 1;
    }
  }
  return keys;
}

/** Whether two polymorphic columns share no allele, as when the pairing is off by one column. */
export function isMispaired({ isPaired, genotypes, codes }: Marker, rule: MissingRule): boolean {
  if (!isPaired || codes.length < 10) return false;
  const called = genotypes.filter((tokens) => !tokens.some(rule.isMissing));
  const [first, second] = [0, 1].map((copy) => new Set(called.map((tokens) => tokens[copy])));
  return first.size > 1 && second.size > 1 && ![...first].some((allele) => second.has(allele));
}
