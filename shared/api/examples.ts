/** Made-up examples for the OpenAPI document. A test checks each against its schema. */

const OFFERING = { course: "BIO101", term: "Fall 2026" };
const STUDENT = { institution: "default", ...OFFERING, student_id: "00417" };
const AT = "2026-11-23T09:00:00.000Z";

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
    Change: { change: "removed", ...STUDENT },
    Problem: { type: "about:blank", title: "Forbidden", status: 403, detail: "This needs the admin role." },
    Key: { id: "key-3f9a1c07be52", name: "Student records", role: "reader", created_at: AT, revoked_at: null },
  },
};
