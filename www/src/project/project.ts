// The saved project format. docs/projects.md describes it, and every later release must
// open it: to change it, increment FORMAT_VERSION and migrate in `parseProject`.
import * as v from "valibot";
import { type Appearance, DEFAULT_APPEARANCE, type View } from "../model/appearance.ts";
import type { Recipe } from "../model/engine-types.ts";
import { InputError } from "../model/errors.ts";
import type { Inputs } from "../model/inputs.ts";
import type { Analysis } from "../model/request.ts";

export const PROJECT_FORMAT = "homewater-project";
export const FORMAT_VERSION = 1;

export const QUESTION_NAMES = ["populations", "stocks", "baseline"] as const;
export type Question = (typeof QUESTION_NAMES)[number];

export interface Project {
  format: typeof PROJECT_FORMAT;
  version: typeof FORMAT_VERSION;
  inputs: Inputs;
  /** Regenerates the simulated files in `inputs`. */
  simulation?: { recipe: Recipe; seed: number; title?: string };
  /** Download URLs, by checksum. */
  hosted: Record<string, string>;
  question: Question;
  /** The question's secondary analyses that are disabled. */
  skipped: Analysis[];
  /** Only the values that differ from the defaults. The engine validates them. */
  settings: Partial<Record<Analysis, Record<string, unknown>>>;
  seed: number;
  shown?: Analysis;
  views: Partial<Record<Analysis, View>>;
  appearance: Appearance;
  /** For an exercise: hides the simulation's true populations. */
  hideTruth?: boolean;
}

export const createProject = (inputs: Partial<Inputs>, seed: number): Project => ({
  format: PROJECT_FORMAT,
  version: FORMAT_VERSION,
  inputs: { files: [], design: {}, filters: {}, ...inputs },
  hosted: {},
  question: "populations",
  skipped: [],
  settings: {},
  seed,
  views: {},
  appearance: DEFAULT_APPEARANCE,
});

const textSchema = v.string();
const textListSchema = v.array(textSchema);
const uint32Schema = v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(2 ** 32 - 1));
const checksumSchema = v.pipe(textSchema, v.regex(/^[0-9a-f]{64}$/));
const uncheckedRecordSchema = v.record(textSchema, v.unknown());
const createPartialSchema = <Entries extends v.ObjectEntries>(entries: Entries) =>
  v.partial(v.strictObject(entries));

const editSchema = v.variant("kind", [
  v.strictObject({
    kind: v.picklist(["rename", "reporting-group"]),
    population: textSchema,
    value: textSchema,
  }),
  v.strictObject({
    kind: v.literal("label"),
    population: textSchema,
    heading: textSchema,
    value: textSchema,
  }),
]);

const fileSchema = v.strictObject({
  name: textSchema,
  checksum: checksumSchema,
  role: v.picklist(["sample", "baseline", "labels"]),
  options: uncheckedRecordSchema,
  edits: v.array(editSchema),
  labels: v.optional(v.picklist(["sample", "baseline"])),
  gives: v.optional(v.picklist(["population", "reporting-group"])),
});

const createSchema = (analysisSchema: v.PicklistSchema<Analysis[], undefined>) =>
  v.strictObject({
    format: v.literal(PROJECT_FORMAT),
    version: v.literal(FORMAT_VERSION),
    inputs: v.strictObject({
      files: v.array(fileSchema),
      design: createPartialSchema({
        units: textSchema,
        strata: textSchema,
        byPosition: v.boolean(),
      }),
      filters: createPartialSchema({
        minIndividualCallRate: v.number(),
        minLocusCallRate: v.number(),
        minMinorAlleleFrequency: v.number(),
        removeDuplicates: v.boolean(),
        oneSnpPerTag: v.boolean(),
        removeIndividuals: textListSchema,
        removeLoci: textListSchema,
      }),
      within: v.optional(v.strictObject({ name: textSchema, individuals: v.array(uint32Schema) })),
    }),
    simulation: v.optional(
      v.strictObject({
        recipe: uncheckedRecordSchema,
        seed: uint32Schema,
        title: v.optional(textSchema),
      }),
    ),
    hosted: v.record(checksumSchema, v.pipe(textSchema, v.url(), v.regex(/^https?:/))),
    question: v.picklist(QUESTION_NAMES),
    skipped: v.array(analysisSchema),
    settings: v.record(analysisSchema, uncheckedRecordSchema),
    seed: uint32Schema,
    shown: v.optional(analysisSchema),
    views: v.record(analysisSchema, v.record(textSchema, textSchema)),
    appearance: v.strictObject({
      names: v.record(textSchema, textSchema),
      colours: v.record(textSchema, v.pipe(textSchema, v.hexColor())),
      order: textListSchema,
    }),
    hideTruth: v.optional(v.boolean()),
  });

export function parseProject(saved: unknown, analysisNames: Analysis[]): Project {
  if (
    v.is(
      v.object({
        format: v.literal(PROJECT_FORMAT),
        version: v.pipe(v.number(), v.gtValue(FORMAT_VERSION)),
      }),
      saved,
    )
  ) {
    throw new InputError({
      found: `This was saved by a newer Homewater, in format ${saved.version}; this one reads up to format ${FORMAT_VERSION}.`,
      fix: "Open it in the latest release.",
    });
  }
  const parsed = v.safeParse(createSchema(v.picklist(analysisNames)), saved);
  if (parsed.success) return parsed.output;
  throw createDamagedError(`its ${v.getDotPath(parsed.issues[0]) ?? "description"} is not valid`);
}

export const createDamagedError = (reason: string) =>
  new InputError({
    found: `This link or project is damaged: ${reason}.`,
    fix: "Ask for a fresh copy.",
  });
