import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { type ApiStudentScore, type Client, type Erasure, RefusedError } from "../../shared/api/client.ts";
import type { ApiScore } from "../../shared/api/served.ts";
import { counted } from "../../shared/reports/counted.ts";
import { riskText } from "../../shared/reports/format.ts";
import { useSigned } from "../context.ts";
import { offeringLink } from "../links.ts";
import { useLoaded } from "../loading.ts";
import { nameIn } from "../names.ts";
import { Chart } from "../parts/chart.tsx";
import { Erase } from "../parts/erase.tsx";
import { FollowUps } from "../parts/follow-ups.tsx";
import { Card, Page } from "../parts/frame.tsx";
import { Marks } from "../parts/marks.tsx";
import { Change, freshness, Reasons, Risk } from "../parts/risk.tsx";
import { Empty, Notice, When } from "../parts/states.tsx";
import { date } from "../words.ts";

type Props = { id: string; course: string; term: string };
type History = { scores: ApiStudentScore[]; isRowNumber: boolean };

export function Student({ id, course, term }: Props): JSX.Element {
  const { me, names } = useSigned();
  const [erasure, setErasure] = useState<Erasure>();
  const history = useLoaded((client) => readHistory(client, { id, course, term }), []);
  const name = history.value?.isRowNumber === false ? nameIn(names, id) : undefined;
  if (erasure)
    return (
      <Page title={erasure.found ? "Erased" : "Not found"}>
        <div class="card">
          <Empty title={erasure.found ? "This student's data has been erased" : "No stored data held this id"}>
            {erasure.other_case && (
              <p>A class lists the id in another letter case. If it is the same student, erase that too.</p>
            )}
          </Empty>
        </div>
      </Page>
    );
  return (
    <Page title={name ?? `${history.value?.isRowNumber ? "Row" : "Student"} ${id}`} tab="Student" about={name && id}>
      <When loaded={history}>
        {({ scores, isRowNumber }) => (
          <div class="columns">
            <div>
              {scores.length === 0 && (
                <div class="card">
                  <Empty title="No score has been served for this id" />
                </div>
              )}
              {latestOf(scores).map((latest) =>
                latest.current ? (
                  <Course key={offeringLink(latest)} score={latest} />
                ) : (
                  <PastCourse key={offeringLink(latest)} score={latest} />
                ),
              )}
            </div>
            <div>
              {isRowNumber ? (
                <Notice title="A row number.">
                  This gradebook has no id column, so there is no history or follow-up for its students.
                </Notice>
              ) : (
                <>
                  {scores.length > 0 && <Trend scores={scores} />}
                  {scores.length > 0 && <FollowUps id={id} />}
                  {me.role === "admin" && <Erase id={id} onErased={setErasure} />}
                </>
              )}
            </div>
          </div>
        )}
      </When>
    </Page>
  );
}

async function readHistory(client: Client, { id, course, term }: Props): Promise<History> {
  const name = { course, term };
  if (course === "" || !(await client.offering(name)).numbered)
    return { scores: withoutUndone(await client.studentScores(id).catch(noneIfAbsent)), isRowNumber: false };
  const scores = (await client.offeringScores(name)).filter(({ student_id }) => student_id === id);
  if (scores.length === 0) throw new RefusedError(404, "This gradebook has no such row.");
  return { scores: scores.map((score) => ({ ...score, current: true })), isRowNumber: true };
}

/** A student who is only in past terms has never been scored, and can still be erased. */
function noneIfAbsent(error: Error): [] {
  if (error instanceof RefusedError && error.status === 404) return [];
  throw error;
}

/** History keeps what an undone upload served, which can be dated later than the score that now stands. */
function withoutUndone(newestFirst: ApiStudentScore[]): ApiStudentScore[] {
  return [...Map.groupBy(newestFirst, offeringLink).values()].flatMap((own) =>
    own.slice(
      Math.max(
        0,
        own.findIndex(({ current }) => current),
      ),
    ),
  );
}

/** Each offering's last score: current ones first, and the highest risk first among them. */
function latestOf(scores: ApiStudentScore[]): ApiStudentScore[] {
  const latest = [...Map.groupBy(scores, offeringLink).values()].map((newestFirst) => newestFirst[0]!);
  return latest.sort((a, b) => Number(b.current) - Number(a.current) || b.risk - a.risk);
}

function PastCourse({ score: { course, term, band, risk, data_as_of } }: { score: ApiScore }): JSX.Element {
  return (
    <Card title={course} about={term} tools={<span class="pill">No longer scored</span>}>
      <p class="quiet">
        They have left, or the course is over.
        {band !== "unknown" && ` Their last risk was ${riskText(risk)}, on ${date(data_as_of)}.`}
      </p>
    </Card>
  );
}

function Course({ score }: { score: ApiScore }): JSX.Element {
  const { course, term, band, p_fail, p_withdraw, evidence_count, calibrated, stale } = score;
  return (
    <Card
      title={course}
      about={
        <>
          <a href={offeringLink(score)}>{term} class</a> · {stale && "Stale · "}
          {freshness(score)}
        </>
      }
      tools={
        <div>
          <Change by={score.risk_change} /> <Risk score={score} />
        </div>
      }
    >
      <Reasons reasons={score.reasons} />
      <p class="finding">
        {band === "unknown"
          ? "There are no marks or activity to go on yet."
          : `This rests on ${counted(evidence_count, "piece")} of work.`}
        {band !== "unknown" &&
          p_fail !== null &&
          ` The chance of failing is ${riskText(p_fail)}, and of withdrawing ${riskText(p_withdraw!)}.`}
        {!calibrated && " It is not calibrated for this institution."}
        {score.next_step && ` ${score.next_step}.`}
      </p>
      <Marks score={score} />
    </Card>
  );
}

function Trend({ scores }: { scores: ApiScore[] }): JSX.Element {
  const known = scores.filter(({ band }) => band !== "unknown");
  const said = known
    .toReversed()
    .map(({ course, data_as_of, risk }) => `${course} on ${date(data_as_of)}: ${riskText(risk)}`);
  return (
    <Card title="Risk over time">
      {new Set(known.map(({ data_as_of }) => data_as_of)).size < 2 ? (
        <Empty title="A trend needs two exports" />
      ) : (
        <Chart
          label={said.join(". ")}
          inputs={[scores]}
          describe={async () => (await import("../../shared/reports/student-charts.ts")).riskOverTime(known)}
        />
      )}
    </Card>
  );
}
