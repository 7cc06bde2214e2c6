import { z } from "zod";
import { name, names, seed } from "../options.ts";

export const surveyOptions = z.strictObject({
  target: name.optional().describe("the column to predict (default: the one about repeats or attempts)"),
  items: names.optional().describe("the columns to predict it from (default: those of numbers, less identifiers)"),
  whatIf: names.max(10).optional().describe("items to chart what-if curves for (default: the one that matters most)"),
  train: z.int().min(20).optional().describe("rows to train on (default: 4,000, or 8 in 11 of a smaller table)"),
  test: z.int().min(10).optional().describe("rows to test on (default: 1,500, or the rest of a smaller table)"),
  seed,
});

export type SurveyOptions = z.infer<typeof surveyOptions>;
