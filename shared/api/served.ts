/** Scores as the API serves them. */
import { z } from "@hono/zod-openapi";
import { BANDS, type Score } from "../domain/score.ts";
import { offeringId } from "../storage/keys.ts";
import type { OfferingRecord } from "../storage/records.ts";
import type { Store } from "../storage/store.ts";
import { ApiError } from "./problem.ts";

/** Exports are weekly, so this is two missed in a row. */
const STALE_AFTER_MS = 14 * 86_400_000;

const probability = z.number().min(0).max(1);

export const estimateSchema = z.object({
  student_id: z.string(),
  as_of_day: z.int().nullable().describe("Days from the course's start"),
  risk: probability.describe("The probability of failing or withdrawing"),
  p_fail: probability.nullable(),
  p_withdraw: probability.nullable(),
  band: z.enum(BANDS),
  evidence_count: z.int(),
  calibrated: z.boolean().describe("Whether the model was fitted on this institution's outcomes"),
  reasons: z.array(z.string()),
  next_step: z.string().nullable().describe("What handing in the next item goes with: an association, not a promise"),
  next_step_risk: probability.nullable(),
  model_id: z.string(),
});

export const scoreSchema = z
  .object({
    institution: z.string(),
    course: z.string(),
    term: z.string(),
    ...estimateSchema.shape,
    data_as_of: z.iso.datetime(),
    scored_at: z.iso.datetime(),
    risk_change: z.number().nullable().describe("Since the previous as-of that was served, by one model on both dates"),
    drift: z.boolean().nullable().describe("The offering is unlike the training data; null when that cannot be told"),
    stale: z.boolean().describe("The data is over 14 days old, or newer data has arrived"),
  })
  .openapi("Score");

export type ApiScore = Score & { stale: boolean };

export function isStale({ revision, scores }: OfferingRecord, scoreSet: string): boolean {
  if (scores?.id !== scoreSet || scores.revision !== revision?.id) return true;
  return Date.now() - Date.parse(scores.dataAsOf) > STALE_AFTER_MS;
}

/** By its name or its alias. */
export async function findOffering(store: Store, course: string, term: string): Promise<OfferingRecord> {
  const offering = await store.records.offerings.get(offeringId({ course, term }));
  if (!offering?.revision) throw new ApiError(404, "There is no such offering. GET /v1/offerings lists them.");
  return offering;
}
