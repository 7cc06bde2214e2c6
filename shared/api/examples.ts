/** Made-up examples for the OpenAPI document. A test checks each against its schema. */

const OFFERING = { course: "BIO101", term: "Fall 2026" };
const STUDENT = { institution: "default", ...OFFERING, student_id: "00417" };
const AT = "2026-11-23T09:00:00.000Z";

const ESTIMATE = {
  student_id: "00417",
  as_of_day: 56,
  risk: 0.64,
  p_fail: 0.41,
  p_withdraw: 0.23,
  band: "high",
  evidence_count: 3,
  calibrated: true,
  reasons: ["Did not hand in Essay 2, which 91% of the class did"],
  next_step: "Similar students who have handed in Essay 2 have a risk of 38% rather than 64%",
  next_step_risk: 0.38,
  model_id: "9c1e5b07a3d2f648",
};
const SCORE = { ...STUDENT, ...ESTIMATE, data_as_of: AT, scored_at: AT, risk_change: 0.21, drift: false, stale: false };

export const EXAMPLES: Record<"requests" | "schemas", Record<string, unknown>> = {
  requests: {
    "post /v1/uploads": { files: [{ name: "Fall 2026/BIO101.csv", size: 18_204 }], options: { asOf: "2026-11-23" } },
    "post /v1/predictions": {
      ...OFFERING,
      students: [{ student_id: "00417", marks: [{ assessment: "Essay 1", score: 41, submitted_day: 20 }] }],
    },
    "post /v1/studies": { study: "first-unit" },
    "post /v1/students/{id}/follow-ups": { kind: "contacted", note: "Agreed a new date for the essay.", ...OFFERING },
  },
  schemas: {
    Score: SCORE,
    StudentScore: { ...SCORE, current: true },
    Prediction: ESTIMATE,
    Movers: { compared: 180, rose: 1, fell: 4, items: [SCORE] },
    Offering: {
      ...OFFERING,
      course_alias: "BIO101",
      term_alias: "Fall-2026-5d0c2a9e71b4",
      source: "live",
      state: "running",
      term_start: "2026-09-28",
      as_of_day: 56,
      data_as_of: AT,
      enrolments: 184,
      numbered: false,
      scores: {
        model_id: ESTIMATE.model_id,
        bands: { low: 119, medium: 30, high: 31, unknown: 0 },
        stale: false,
        drift: [],
      },
    },
    Mark: {
      assessment: "3071",
      name: "Essay 1",
      max: 50,
      due_day: 21,
      status: "scored",
      score: 24,
      submitted_day: 20,
      class_handed_in: 0.94,
      class_quartiles: [28, 33, 39],
    },
    FollowUp: {
      id: "7be2-20261123",
      ...STUDENT,
      kind: "contacted",
      note: null,
      author: "key-3f9a1c07be52",
      created_at: AT,
    },
    Erasure: { state: "done", found: true, other_case: false },
    Caller: { id: "key-3f9a1c07be52", institution: "default", role: "reader", source: "live" },
    AuditEntry: { at: AT, actor: "key-3f9a1c07be52", role: "reader", action: "GET /v1/contacts", students: 50 },
    Change: { change: "removed", ...STUDENT },
    Problem: { type: "about:blank", title: "Forbidden", status: 403, detail: "This needs the admin role." },
    Key: { id: "key-3f9a1c07be52", name: "Student records", role: "reader", created_at: AT, revoked_at: null },
  },
};
