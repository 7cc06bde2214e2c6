/** A student's marks against the class's, and what other marks would do to the estimate. */
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ApiMark } from "../../shared/api/routes/marks.ts";
import type { ApiScore } from "../../shared/api/served.ts";
import { percent } from "../../shared/reports/format.ts";
import { useAction, useLoaded } from "../loading.ts";
import { Table } from "./frame.tsx";
import { Change, Risk } from "./risk.tsx";
import { Failure, When } from "./states.tsx";

type Estimate = Pick<ApiScore, "risk" | "band">;

/** Below this share of the class, an item is still ahead. Only the next of those is shown. */
const REACHED = 0.1;
const STATUS_WORDS = { pending: "Not marked yet", excused: "Excused", missing: "No mark" };

export function Marks({ score }: { score: ApiScore }): JSX.Element {
  const marks = useLoaded((client) => client.marks(score.student_id, score), [score.scored_at]);
  return <When loaded={marks}>{(all) => <WhatIf key={score.scored_at} score={score} marks={all} />}</When>;
}

function WhatIf({ score, marks }: { score: ApiScore; marks: ApiMark[] }): JSX.Element {
  const [estimate, setEstimate] = useState<Estimate>();
  const action = useAction();
  const isReached = (mark: ApiMark): boolean => mark.status !== "missing" || mark.class_handed_in >= REACHED;
  const next = marks.find((mark) => !isReached(mark));

  function submit(event: JSX.TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const typed = new FormData(event.currentTarget);
    const given = marks.flatMap(({ assessment, status, score: own }, at) => {
      const tried = typed.get(`mark-${at}`);
      if (tried) return { assessment, score: Number(tried) };
      return status === "scored" || status === "pending" ? { assessment, score: own } : [];
    });
    const { course, term, student_id } = score;
    action.run(async (client) =>
      setEstimate((await client.predict({ course, term, students: [{ student_id, marks: given }] }))[0]),
    );
  }

  return (
    <form onSubmit={submit} onReset={() => setEstimate(undefined)}>
      <Table
        label={`Marks in ${score.course}`}
        rows={marks.filter((mark) => isReached(mark) || mark === next)}
        columns={[
          {
            title: "Assessment",
            cell: (mark) => (
              <>
                {mark.name}
                <small>
                  {mark === next
                    ? "Still ahead"
                    : `${percent(Math.floor(100 * mark.class_handed_in) / 100)} of the class have it`}
                </small>
              </>
            ),
          },
          {
            title: "Mark",
            cell: (mark) =>
              mark.status === "scored"
                ? `${mark.score}${mark.max ? ` / ${mark.max}` : ""}`
                : mark === next
                  ? "–"
                  : STATUS_WORDS[mark.status],
          },
          { title: "Against the class", cell: (mark) => <AgainstClass mark={mark} /> },
          {
            title: "What if",
            cell: (mark) => (
              <input
                type="number"
                name={`mark-${marks.indexOf(mark)}`}
                aria-label={`What if ${mark.name} were`}
                min={0}
                max={mark.max ? Math.max(mark.max, mark.score ?? 0) : undefined}
                step="any"
              />
            ),
          },
        ]}
      />
      <div class="tools">
        <button type="submit">Try these marks</button>
        <button type="reset">Clear</button>
      </div>
      <Failure error={action.error} />
      <div aria-live="polite">
        {estimate && (
          <p class="finding">
            Students with those marks are put at <Risk score={estimate} /> <Change by={estimate.risk - score.risk} />.
            That is an association, not a promise, and nothing was saved.
          </p>
        )}
      </div>
    </form>
  );
}

/** The bar is the middle half of the class, and the dot is the student. */
function AgainstClass({ mark: { class_quartiles: quartiles, score, max } }: { mark: ApiMark }): JSX.Element | null {
  if (quartiles === null) return null;
  const [lower, median, upper] = quartiles.map((value) => Math.round(value * 10) / 10) as [number, number, number];
  const top = Math.max(max ?? 0, upper, score ?? 0) || 1;
  const at = (value: number): string => `${(100 * Math.max(0, value)) / top}%`;
  return (
    <>
      <svg class="against" aria-hidden="true">
        <line x2="100%" y1="50%" y2="50%" stroke="#c3cad4" stroke-width="2" />
        <line x1={at(lower)} x2={at(upper)} y1="50%" y2="50%" stroke="#9cc3ea" stroke-width="10" />
        {score !== null && <circle cx={at(score)} cy="50%" r="5" fill="#17212e" stroke="#fff" />}
      </svg>
      <small>
        Middle half {lower} to {upper}, median {median}
      </small>
    </>
  );
}
