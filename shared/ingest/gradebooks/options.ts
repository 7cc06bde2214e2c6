import { z } from "zod";

const heading = z.string().trim().min(1);

/** Overrides for what a reader would infer. Columns are named by heading, in any letter case. */
export const gradebookOptions = z.strictObject({
  /** The column of student ids. */
  id: heading.optional(),
  /** The columns that hold marks. */
  marks: z.array(heading).min(1).optional(),
  /** The maximum of every mark column whose file gives none, or of each by heading. */
  max: z.union([z.number().positive(), z.record(heading, z.number().positive())]).optional(),
  /** The column that puts students in groups, such as their section or school. It is never read as an assessment. */
  section: heading.optional(),
  /** The column of final results, in a finished gradebook. It is never read as an assessment. */
  final: heading.optional(),
  /** The lowest final mark that passes, on the scale of the `final` column. */
  passMark: z.number().optional(),
});

export type GradebookOptions = z.infer<typeof gradebookOptions>;
