import type { ColumnRole } from "../../model/read-options.ts";
import { normalizeName } from "../dataset/names.ts";

/** Patterns of the normalised headings for each role, in descending priority. */
const ROLE_HEADINGS: [ColumnRole, RegExp[]][] = [
  [
    "id",
    [
      /^indiv$/,
      /^(ind|indiv|individual|sample|fish|specimen|isolate|animal)s?(id|name)$/,
      /^(id|iid|ind|individual|sample|fish|specimen|isolate|animal)s?(code|no|number)?$/,
      /^name$/,
    ],
  ],
  [
    "population",
    [
      /^collection$/,
      /^(pop|population|collection)s?(id|name|code)?$/,
      /^(site|locality|location|breed|colony|stock|group|fid)(id|name|code)?$/,
    ],
  ],
  ["reporting-group", [/^rep(orting)?(unit|group)s?$/]],
  ["sample-type", [/^sampletype$/]],
];

/** Rejects the headings of loci, which are the majority, in one test. */
const ANY_ROLE_HEADING = new RegExp(
  ROLE_HEADINGS.flatMap(([, patterns]) => patterns.map(({ source }) => source)).join("|"),
);

const READ_STATISTIC = /^(rawreads|ontargetreads|ontarget|gt|ifi)$/;
const LABEL =
  /^(lat|latitude|lon|long|longitude|[xy]|easting|northing|utm[xyen]?|elevation|altitude|depth|sex|age|year|month|day|season|length|weight|subpop|subpopulation|region|state|country|species|strat(um|a)|label|order|plate|well|notes?|comments?|remarks?|loc|locdata|popdata|popflag|flag|phenotype|pat|mat|.*date|.*time)$/;

export const isReadStatistic = (heading: string) => READ_STATISTIC.test(normalizeName(heading));

/** Whether `heading` conventionally names a column that is not a locus. */
export function isLabelHeading(heading: string): boolean {
  const name = normalizeName(heading);
  return LABEL.test(name) || READ_STATISTIC.test(name) || ANY_ROLE_HEADING.test(name);
}

/** The roles implied by `headings` alone. Each role is assigned to at most one column. */
export function inferRolesFromHeadings(headings: string[]): (ColumnRole | undefined)[] {
  const names = headings.map(normalizeName);
  const candidates = [...names.keys()].filter((c) => ANY_ROLE_HEADING.test(names[c]));
  const roles = new Array<ColumnRole | undefined>(headings.length).fill(undefined);
  for (const [role, patterns] of ROLE_HEADINGS) {
    const columns = patterns.map((pattern) => candidates.find((c) => pattern.test(names[c])));
    const column = columns.find((c) => c !== undefined);
    if (column !== undefined) roles[column] = role;
  }
  return roles;
}

/**
 * Whether `heading` names a key column, such as the id or population, with which a header starts.
 */
export const isKeyHeading = (heading: string) =>
  inferRolesFromHeadings([heading])[0] !== undefined || /^label$/i.test(heading);

const SUFFIX_PAIRS: [RegExp, RegExp][] = [
  [/[ ._-]*\(?(allele|(?<![a-z])a)[ ._-]?1\)?$/i, /[ ._-]*\(?(allele|(?<![a-z])a)[ ._-]?2\)?$/i],
  [/[ ._-]1$/, /[ ._-]2$/],
  [/[ ._-]?a$/i, /[ ._-]?b$/i],
];

export interface HeadingPair {
  locus: string;
  /** False for suffixes such as _1 and _2, which two separate markers could also have. */
  isCertain: boolean;
}

/** The locus that the adjacent headings `first` and `second` both name, if any. */
export function pairHeadings(first: string, second: string): HeadingPair | undefined {
  if (!first) return undefined;
  const [lowerFirst, lowerSecond] = [first.toLowerCase(), second.toLowerCase()];
  // R, readxl and pandas each generate a different name for a blank heading.
  if (/^(|\.\.\.\d+|unnamed: \d+|x(\.\d+)?)$/.test(lowerSecond) || lowerSecond === lowerFirst)
    return { locus: first, isCertain: true };
  if (
    lowerSecond.startsWith(lowerFirst) &&
    /^[ ._-]([12]|b)$|^b$/.test(lowerSecond.slice(lowerFirst.length))
  ) {
    return { locus: first, isCertain: lowerSecond.endsWith(".1") };
  }
  for (const [firstSuffix, secondSuffix] of SUFFIX_PAIRS) {
    if (!firstSuffix.test(first) || !secondSuffix.test(second)) continue;
    const locus = first.replace(firstSuffix, "");
    if (locus && locus.toLowerCase() === lowerSecond.replace(secondSuffix, ""))
      return { locus, isCertain: false };
  }
}

/** Whether `third` follows `second` in a series, as in band_1, band_2, band_3. */
export const isSeriesContinuation = (second: string, third = "") =>
  second.slice(0, -1) === third.slice(0, -1) &&
  /^(23|bc)$/i.test(second.slice(-1) + third.slice(-1));
