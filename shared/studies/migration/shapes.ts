/** What the API serves and the console draws. */
import { z } from "zod";
import type { Findings } from "../study.ts";

const cluster = z.int().nullable().describe("From 1 for the lowest mean. Null for one who has left or has no mark yet");

const move = z.enum(["up", "down", "stayed"]).nullable();

const stepSchema = z.object({
  assessment: z.string().nullable().describe("The assessment just marked. Null for the ranking at the end of term"),
  k: z.int(),
  silhouette: z.number().nullable().describe("Null where it was not measured"),
  clusters: z.array(z.object({ cluster: z.int(), students: z.int(), mean: z.number(), sd: z.number() })),
  flows: z.array(z.object({ from: cluster, to: cluster, students: z.int() })).describe("From the step before"),
});

export const migrationSchema = z.object({
  course: z.string(),
  term: z.string(),
  out_of: z.number().describe("The scale of every mean and deviation"),
  programme_by: z.string().describe("What each student's `programme` is, such as their section"),
  numbered: z.boolean().describe("Whether the file had no ids, so that students are numbered in its order"),
  steps: z.array(stepSchema),
  counts: z
    .object({ students: z.int(), up: z.int(), down: z.int(), own_up: z.int(), own_down: z.int(), critical: z.int() })
    .describe("At the latest assessment"),
});

export const studentRowSchema = z.object({
  course: z.string(),
  term: z.string(),
  student_id: z.string(),
  programme: z.string().nullable(),
  means: z.array(z.number().nullable()).describe("After each assessment, as are `sds` and `clusters`"),
  sds: z.array(z.number().nullable()),
  clusters: z.array(cluster),
  final_cluster: cluster,
  move: move.describe("How the cluster's number changed at the latest assessment"),
  own_move: move.describe("The same with the clusters held still, so that only the student's own marks count"),
  critical: z
    .enum(["lowest", "falling"])
    .nullable()
    .describe("In the lowest cluster, or just dropped on a falling mean into the one above it"),
});

export type Migration = z.infer<typeof migrationSchema>;
export type Step = z.infer<typeof stepSchema>;
export type Flow = Step["flows"][number];
export type StudentRow = z.infer<typeof studentRowSchema>;

export function studentsIn({ tables }: Pick<Findings, "tables">): StudentRow[] {
  return (tables?.study_migration_students ?? []) as StudentRow[];
}
