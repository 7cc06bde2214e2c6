/** What a stored fixture is asked, both by the release that writes it and by every later one. */
import type { Local } from "../../cli/runtime/local.ts";
import { runSql } from "../../cli/runtime/sql.ts";
import type { Client } from "../../shared/api/client.ts";
import type { CardedModel } from "../../shared/audit/card.ts";

const TABLES = ["scores", "score_history", "enrolments", "bags", "metrics", "follow_ups", "study_migration"];

/** Only facts: a later release may add fields and reword sentences, and `stale` depends on the day. */
export async function answersOf(local: Local, client: Client) {
  const status = await client.status();
  const scores = (await client.scores()).map(({ stale: _, ...score }) => score);
  const model = await client.call<CardedModel>("GET", `/models/${status.model_id}`);
  const counts = TABLES.map((table) => `(select count(*) from ${table}) as ${table}`);
  return {
    scores,
    history: (await client.studentScores(scores[0]!.student_id)).map(({ data_as_of, risk }) => ({ data_as_of, risk })),
    uploads: status.uploads.map(({ id, state }) => ({ id, state })),
    failures: status.failures,
    model: {
      id: model.id,
      pinned: model.pinned,
      recipe: model.recipe,
      candidates: model.candidates,
      evaluation: model.card.evaluation,
    },
    followUps: await client.followUps(),
    reports: (await client.reports()).map(({ id, study, state, finding }) => ({ id, study, state, finding })),
    rows: (await runSql(local, `select ${counts}`)).rows,
    riskiest: (await runSql(local, "select student_id, course, risk from scores order by risk desc, 1, 2 limit 5"))
      .rows,
  };
}
