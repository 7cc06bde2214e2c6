/** How a score is shown, wherever it appears. */
import type { JSX } from "preact";
import type { ApiOffering } from "../../shared/api/routes/offerings.ts";
import type { ApiScore } from "../../shared/api/served.ts";
import type { Band } from "../../shared/domain/score.ts";
import { counted } from "../../shared/reports/counted.ts";
import { riskText, whole } from "../../shared/reports/format.ts";
import { studentLink } from "../links.ts";
import type { Listed, Naming } from "../names.ts";
import { age, date } from "../words.ts";
import { Notice } from "./states.tsx";

export const BANDS_BY_NEED: Band[] = ["high", "medium", "low", "unknown"];
const SIGNS: Record<Band, string> = { high: "▲", medium: "◆", low: "●", unknown: "?" };

export function Risk({ score: { risk, band } }: { score: Pick<ApiScore, "risk" | "band"> }): JSX.Element {
  return (
    <span class={`pill ${band}`}>
      <span aria-hidden="true">{SIGNS[band]} </span>
      {band === "unknown" ? "Too early" : `${riskText(risk)} ${band}`}
    </span>
  );
}

export function Change({ by }: { by: number | null }): JSX.Element | null {
  if (by === null) return null;
  const points = Math.round(by * 100);
  if (Math.abs(points) < 2) return <span class="change quiet">steady</span>;
  return (
    <span class={`change ${points > 0 ? "up" : "down"}`}>
      {points > 0 ? "up" : "down"} {Math.abs(points)} pts
    </span>
  );
}

export function Reasons({ reasons }: { reasons: string[] }): JSX.Element | null {
  return reasons.length === 0 ? null : (
    <ul class="reasons">
      {reasons.map((reason) => (
        <li key={reason}>{reason}</li>
      ))}
    </ul>
  );
}

export function Who({ score, naming }: { score: Listed; naming: Naming }): JSX.Element {
  const name = naming.nameOf(score);
  return (
    <>
      <a href={studentLink(score)}>{naming.isRow(score) ? `Row ${score.student_id}` : (name ?? score.student_id)}</a>
      {name && <small>{score.student_id}</small>}
    </>
  );
}

/** For lists that mix offerings, where a notice cannot say which rows it means. */
export function Staleness({ score }: { score: ApiScore }): JSX.Element | null {
  return score.stale ? <span class="change quiet">stale, from {date(score.data_as_of)}</span> : null;
}

export function Bands({ bands }: { bands: Record<Band, number> }): JSX.Element {
  const present = BANDS_BY_NEED.filter((band) => bands[band] > 0);
  return (
    <>
      <div class="bands">
        {present.map((band) => (
          <span key={band} class={band} style={{ flex: bands[band] }} />
        ))}
      </div>
      <small>
        {present.map((band) => `${whole(bands[band])} ${band === "unknown" ? "too early" : band}`).join(" · ")}
      </small>
    </>
  );
}

export function freshness({ as_of_day, data_as_of }: Pick<ApiScore, "as_of_day" | "data_as_of">): string {
  return `${as_of_day === null ? "Data from" : `Day ${as_of_day}, data from`} ${age(data_as_of)}`;
}

/** What an adviser should know before acting on these offerings' scores. */
export function Cautions({ offerings, calibrated }: { offerings: ApiOffering[]; calibrated: boolean }): JSX.Element {
  const stale = offerings.filter(({ scores }) => scores?.stale);
  const drifted = offerings.filter(({ scores }) => scores?.drift?.length);
  const named = (some: ApiOffering[]): string =>
    some.length > 3 ? counted(some.length, "offering") : some.map(({ course }) => course).join(", ");
  return (
    <>
      {!calibrated && (
        <Notice title="Starter model.">
          These scores are not calibrated for this institution. Trust their order more than their percentages until past
          terms and their outcomes are uploaded.
        </Notice>
      )}
      {stale.length > 0 && (
        <Notice title="Stale scores.">
          For {named(stale)}, the data is over two weeks old or newer data is being scored.
        </Notice>
      )}
      {drifted.length > 0 && (
        <Notice title="Unlike past terms.">
          Percentages may be off for {named(drifted)}. {offerings.length === 1 && drifted[0]!.scores!.drift!.join(" ")}
        </Notice>
      )}
    </>
  );
}
