import { z } from "zod";
import { name, seed } from "../options.ts";

const rising = (count: number) =>
  z
    .array(z.number())
    .length(count)
    .refine(
      (marks) => marks.every((mark, at) => at === 0 || mark > marks[at - 1]!),
      "Each must be above the one before",
    );

export const cohortsOptions = z.strictObject({
  sections: z.array(name).length(2).optional().describe("compare these two sections"),
  grades: rising(6).optional().describe("the lowest final marks of grades 5 to 10 (default: six equal passing bands)"),
  categories: rising(3)
    .optional()
    .describe("the lowest satisfactory, good and excellent marks (default: grades 5, 7 and 9)"),
  epochs: z.int().min(1).max(100_000).default(5000).describe("the autoencoder's epochs, up to 65,000 steps"),
  sample: z.int().min(20).max(3000).default(1000).describe("the most students of a cohort that t-SNE maps"),
  seed,
});

export type CohortsOptions = z.infer<typeof cohortsOptions>;
