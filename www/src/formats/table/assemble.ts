import { InputError, NoLociError } from "../../model/errors.ts";
import type { ReadOptions } from "../../model/read-options.ts";
import { formatTruncatedList } from "../../model/text-format.ts";
import { describeIndividuals } from "./individuals.ts";
import { MarkerReader } from "./marker-reader.ts";
import { collectMarkers, isMispaired } from "./markers.ts";
import { createExplicitRule, DEFAULT_RULE, inferMissingRule } from "./missing.ts";
import type { ParsedTable, Reading } from "./parsed-table.ts";
import { createChoice, createPreview } from "./preview.ts";
import { mergeRoles, parseUserRoles } from "./roles.ts";

/** Builds the dataset from a reader's table, applying `options.columns` and `options.missing`. */
export function assembleReading(parsed: ParsedTable, options: ReadOptions): Reading {
  const { format, table, getSplitter = () => undefined } = parsed;
  if (table.lines.length === 0) {
    throw new InputError({
      found: "The file holds no individuals.",
      fix: "Check that it is complete.",
    });
  }
  const headings = table.columns.map((column) => column.heading);
  const roles = mergeRoles(parsed.roles, parseUserRoles(headings, options));
  const markers = collectMarkers(table, roles, getSplitter);
  if (markers.length === 0) {
    const found = "No column looks like a locus.";
    const fix =
      "If the file holds genotypes, set the number of label columns or each column's role.";
    const values = [...headings.keys()].slice(0, 20);
    const preview = createPreview(table, roles);
    throw new NoLociError({ found, fix, question: { option: "labelColumns", values, preview } });
  }
  const hasUnnamedLoci = markers.every((marker) => !marker.name);
  markers.forEach((marker, i) => {
    marker.name ||= `locus${i + 1}`;
  });

  const individuals = describeIndividuals(table, roles);
  const missing = options.missing ?? parsed.missing;
  const allelicMarkers = markers.filter(({ role }) => role === "locus" || role === "haploid");
  const rule =
    missing !== undefined
      ? createExplicitRule(missing)
      : parsed.zeroMayBeAllele
        ? inferMissingRule(allelicMarkers)
        : DEFAULT_RULE;
  const reader = new MarkerReader(rule, individuals.ids, table.lines);
  const loci = markers.map((marker) => reader.readLocus(marker));
  const warnings = [...(parsed.warnings ?? []), ...rule.warnings];
  const mispairedNames = markers
    .filter((marker) => isMispaired(marker, rule))
    .map(({ name }) => name);
  if (mispairedNames.length > 0) {
    warnings.push(
      `The first and second alleles have no value in common at ${formatTruncatedList(mispairedNames)}. Check that the columns are paired rightly.`,
    );
  }
  const codes = missing ?? [...reader.missingCodes].filter(Boolean).sort().join(",");
  return {
    format,
    dataset: { ...individuals, loci, ...(hasUnnamedLoci && { hasUnnamedLoci }) },
    warnings,
    preview: createPreview(table, roles, [
      ...(parsed.choices ?? []),
      createChoice("missing", codes),
    ]),
  };
}
