import { z } from "zod";
import { gradebookOptions } from "./gradebooks/options.ts";
import { LIMITS } from "./limits.ts";

export const SIDE_FILES = ["calendar", "schedule", "activity", "outcomes", "roster"] as const;

const name = z
  .string()
  .trim()
  .min(1)
  .refine((text) => new TextEncoder().encode(text).length <= LIMITS.nameBytes, `At most ${LIMITS.nameBytes} bytes`)
  .refine((text) => !/\p{Cc}/u.test(text), "No control characters");

const fileOptions = z.strictObject({
  ...gradebookOptions.shape,
  course: name.optional(),
  term: name.optional(),
  /** What the file is, where its headings do not make that plain. */
  kind: z.enum(["gradebook", ...SIDE_FILES]).optional(),
});

/** The command line's options, `earlymark.json` and the body of `POST /uploads` all take this shape. */
export const exportOptions = z.strictObject({
  ...fileOptions.omit({ kind: true }).shape,
  /** A day counted from the start of the running term, or an ISO date. */
  asOf: z.union([z.int().min(-LIMITS.days).max(LIMITS.days), z.iso.date()]).optional(),
  /** Treats this finished term as running at `asOf`, hiding its outcomes, its later events and all later terms. */
  replay: z.string().min(1).optional(),
  /** Day 0 of each term, by name. Needed when a name does not place its term in the calendar. */
  termStarts: z.record(z.string(), z.iso.date()).optional(),
  /** The last day of each term, by name. */
  termEnds: z.record(z.string(), z.iso.date()).optional(),
  /** Options for single files, by name or by a pattern with `*`. They override those for the whole export. */
  files: z.record(z.string(), fileOptions).optional(),
  /** From what this export's files say to what is meant. A grade of `none` is left out of training. */
  mappings: z
    .strictObject({
      courses: z.record(z.string(), name).optional(),
      terms: z.record(z.string(), name).optional(),
      grades: z.record(z.string(), z.enum(["pass", "distinction", "fail", "withdrawn", "none"])).optional(),
    })
    .optional(),
  seed: z.int().min(0).max(0xffff_ffff).optional(),
  /** Also trains the attention network, where that is not the default. */
  deep: z.boolean().optional(),
});

export type ExportOptions = z.infer<typeof exportOptions>;
export type FileOptions = z.infer<typeof fileOptions>;
