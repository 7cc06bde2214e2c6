import { z } from "zod";
import { names } from "../options.ts";

export const firstUnitOptions = z.strictObject({
  marks: names.optional().describe("the assessments that make up the first unit (default: the first one)"),
  kernel: z.enum(["linear", "polynomial", "rbf", "sigmoid"]).default("linear").describe("the SVM's kernel"),
  cost: z.number().positive().max(100).default(1).describe("the SVM's C"),
  priors: z.enum(["observed", "equal"]).default("observed").describe("the priors of discriminant analysis"),
});

export type FirstUnitOptions = z.infer<typeof firstUnitOptions>;
