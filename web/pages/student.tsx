import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { type Client, RefusedError } from "../../shared/api/client.ts";
import type { ApiScore } from "../../shared/api/served.ts";
import { counted } from "../../shared/reports/counted.ts";
import { riskText } from "../../shared/reports/format.ts";
import { useSigned } from "../context.ts";
import { offeringLink } from "../links.ts";
import { useLoaded } from "../loading.ts";
import { Chart } from "../parts/chart.tsx";
import { Erase } from "../parts/erase.tsx";
import { FollowUps } from "../parts/follow-ups.tsx";
import { Card, Page } from "../parts/frame.tsx";
import { Marks } from "../parts/marks.tsx";
import { Change, freshness, Reasons, Risk } from "../parts/risk.tsx";
import { Empty, Notice, When } from "../parts/states.tsx";
import { date } from "../words.ts";

type Props = { id: string; course: string; term: string };
type History = { scores: ApiScore[]; isRowNumber: boolean };

export function Student({ id, course, term }: Props): JSX.Element {
  const { me, names } = useSigned();
  const [isErased, setErased] = useState(false);
  const history = useLoaded((client) => readHistory(client, { id, course, term }), []);
  if (isErased)
    return (
      <Page title="Erased">
        <div class="card">
          <Empty title="This student's data has been erased" />
        </div>
      </Page>
    );
  return (
    <Page title={names.get(id) ?? `Student ${id}`} tab="Student" about={names.has(id) && id}>
      <When loaded={history}>
        {({ scores, isRowNumber }) => (
          <div class="columns">
            <div>
              {latestOf(scores).map((latest) => (
                <Course key={offeringLink(latest)} score={latest} />
              ))}
            </div>
            <div>
              {isRowNumber ? (
                <Notice title="A row number.">
                  This gradebook has no id column, so there is no history or follow-up for its students.
                </Notice>
              ) : (
                <>
                  <Trend scores={scores} />
                  <FollowUps id={id} />
                  {me.role === "admin" && <Erase id={id} onErased={() => setErased(true)} />}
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
    return { scores: await client.studentScores(id), isRowNumber: false };
  const scores = (await client.offeringScores(name)).filter(({ student_id }) => student_id === id);
  if (scores.length === 0) throw new RefusedError(404, "This gradebook has no such row.");
  return { scores, isRowNumber: true };
}

/** Each offering's last score: current ones first, and the highest risk first among them. */
function latestOf(scores: ApiScore[]): ApiScore[] {
  const latest = [...Map.groupBy(scores, offeringLink).values()].map((newestFirst) => newestFirst[0]!);
  return latest.sort((a, b) => Number(a.stale) - Number(b.stale) || b.risk - a.risk);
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
