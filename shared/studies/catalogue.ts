/** The studies and their options. This loads none of their code, so the API and `--help` start quickly. */
import type { z } from "zod";
import { cohortsOptions } from "./cohorts/options.ts";
import { firstUnitOptions } from "./first-unit/options.ts";
import { migrationOptions } from "./migration/options.ts";
import { milOptions } from "./mil/options.ts";
import { surveyOptions } from "./survey/options.ts";

type Entry = { summary: string; options: z.ZodObject; reads: "offerings" | "table" };

export const STUDIES = {
  mil: {
    summary: "Which representation of coursework best tells who passes, over 25 learners",
    options: milOptions,
    reads: "offerings",
  },
  "first-unit": {
    summary: "How well the first unit's mark predicts failing, and the cut-off that it implies",
    options: firstUnitOptions,
    reads: "offerings",
  },
  migration: {
    summary: "Groups of students after each assessment, who moved, and the critical students",
    options: migrationOptions,
    reads: "offerings",
  },
  cohorts: {
    summary: "Whether coursework relates to final results in the same way in two cohorts",
    options: cohortsOptions,
    reads: "offerings",
  },
  survey: {
    summary: "Whether a questionnaire's answers predict a class, and which items matter",
    options: surveyOptions,
    reads: "table",
  },
} as const satisfies Record<string, Entry>;

export type StudyName = keyof typeof STUDIES;

export const STUDY_NAMES = Object.keys(STUDIES) as StudyName[];
