import { z } from "zod";

/** The command line's options, `earlymark.json` and the body of `POST /uploads` all take this shape. */
export const exportOptions = z.strictObject({
  /** A day counted from the start of the running term, or an ISO date. */
  asOf: z.union([z.int(), z.iso.date()]).optional(),
  /** Treats this finished term as running at `asOf`, hiding its outcomes, its later events and all later terms. */
  replay: z.string().min(1).optional(),
  /** Day 0 of each term, by name. Needed when a name does not place its term in the calendar. */
  termStarts: z.record(z.string(), z.iso.date()).optional(),
  seed: z.int().min(0).max(0xffff_ffff).optional(),
  /** Also trains the attention network, where that is not the default. */
  deep: z.boolean().optional(),
});

export type ExportOptions = z.infer<typeof exportOptions>;
