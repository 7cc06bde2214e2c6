import { z } from "zod";

import { names, seed } from "../options.ts";

const count = z.int().min(2).max(8);

export const migrationOptions = z.strictObject({
  clusters: count.default(5).describe("clusters during the term"),
  finalClusters: count.default(3).describe("clusters at its end"),
  chooseK: z.boolean().default(false).describe("choose both numbers by silhouette instead"),
  // No protected attribute is offered, since any reader may list a report's students with this beside each.
  by: z
    .enum(["section", "education", "attempts"])
    .optional()
    .describe("what stands for the programme (default: section, or else education)"),
  tests: names.optional().describe("assessments to set against consistency (default: exams and the final mark)"),
  keepLeavers: z.boolean().default(false).describe("go on counting zeros for students who have left"),
  seed,
});

export type MigrationOptions = z.infer<typeof migrationOptions>;
