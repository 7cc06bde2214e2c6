import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { ApiOffering, ApiScore, OfferingName } from "../../shared/api/client.ts";
import { counted } from "../../shared/reports/counted.ts";
import { percent, whole } from "../../shared/reports/format.ts";
import { useSigned } from "../context.ts";
import { downloadCsv } from "../download.ts";
import { useLoaded } from "../loading.ts";
import { namingFor } from "../names.ts";
import { CapacityFinding, CapacityInput, useCapacity } from "../parts/capacity.tsx";
import { Card, Figures, Page, Table } from "../parts/frame.tsx";
import { Migration } from "../parts/migration.tsx";
import { BANDS_BY_NEED, Cautions, Change, freshness, Reasons, Risk, Who } from "../parts/risk.tsx";
import { useShowMore } from "../parts/show-more.tsx";
import { Empty, When } from "../parts/states.tsx";

const BAND_TITLES = { high: "High risk", medium: "Medium risk", low: "Low risk", unknown: "Too early to say" };
const NOTABLE_RISE = 0.1;

export function Offering({ course, term }: OfferingName): JSX.Element {
  const name = { course, term };
  const offering = useLoaded((client) => client.offering(name), []);
  const scores = useLoaded((client) => client.offeringScores(name), []);
  const published = offering.value?.scores;
  const total = BANDS_BY_NEED.reduce((sum, band) => sum + (published?.bands[band] ?? 0), 0);
  return (
    <Page title={course} about={offering.value && `${term} · ${freshness(offering.value)}`}>
      <When loaded={offering}>
        {(found) =>
          !published ? (
            <div class="card">
              <Empty
                title={
                  found.state === "running"
                    ? "This offering has not been scored yet"
                    : `This offering has ${found.state}, so nobody in it is scored`
                }
              />
            </div>
          ) : (
            <>
              <Cautions offerings={[found]} calibrated={scores.value?.[0]?.calibrated ?? true} />
              <Figures
                figures={BANDS_BY_NEED.map((band) => [
                  BAND_TITLES[band],
                  whole(published.bands[band]),
                  `${percent(published.bands[band] / (total || 1))} of the class`,
                ])}
              />
              <When loaded={scores}>{(all) => <Ranked offering={found} scores={all} />}</When>
              <Migration course={course} term={term} />
            </>
          )
        }
      </When>
    </Page>
  );
}

function Ranked({ offering, scores }: { offering: ApiOffering; scores: ApiScore[] }): JSX.Element {
  const { names } = useSigned();
  const { course, term } = offering;
  const naming = namingFor(names, [offering]);
  const capacity = useCapacity({ course, term });
  const [search, setSearch] = useState("");
  const [filter, setFilter] = useState("all");
  const listed = capacity.contacts.value?.items;

  const matching = useMemo(() => {
    const sought = search.trim().toLowerCase();
    const toContact = new Set(listed?.map(({ student_id }) => student_id));
    const passes = ({ band, student_id, risk_change }: ApiScore): boolean =>
      filter === "all" ||
      filter === band ||
      (filter === "contact" && toContact.has(student_id)) ||
      (filter === "rising" && (risk_change ?? 0) >= NOTABLE_RISE);
    const mentions = (score: ApiScore): boolean =>
      [score.student_id, naming.nameOf(score) ?? "", ...score.reasons].some((text) =>
        text.toLowerCase().includes(sought),
      );
    return scores.filter((score) => passes(score) && mentions(score));
  }, [scores, names, search, filter, listed]);
  const [shown, more] = useShowMore(matching, 20);
  const save = (): Promise<void> =>
    downloadCsv(
      `${course} ${term}`,
      matching.map((score) => ({ name: naming.nameOf(score), ...score })),
    );

  return (
    <Card
      title="Students, highest risk first"
      about={<span aria-live="polite">{counted(matching.length, "student")}</span>}
      tools={
        <>
          <label>
            Search
            <input
              type="search"
              placeholder="Id, name or reason"
              onInput={({ currentTarget }) => setSearch(currentTarget.value)}
            />
          </label>
          <label>
            Show
            <select onChange={({ currentTarget }) => setFilter(currentTarget.value)}>
              <option value="all">Everyone</option>
              <option value="contact">Those we can contact</option>
              <option value="rising">Risk rose sharply</option>
              {BANDS_BY_NEED.map((band) => (
                <option key={band} value={band}>
                  {BAND_TITLES[band]}
                </option>
              ))}
            </select>
          </label>
          <CapacityInput {...capacity} />
          <button type="button" disabled={matching.length === 0} onClick={save}>
            Download CSV
          </button>
        </>
      }
    >
      <When loaded={capacity.contacts}>{(contacts) => <CapacityFinding contacts={contacts} />}</When>
      {shown.length === 0 ? (
        <Empty title="Nobody matches" />
      ) : (
        <Table
          label="Ranked students"
          rows={shown}
          columns={[
            { title: "Student", cell: (score) => <Who score={score} naming={naming} /> },
            { title: "Risk", cell: (score) => <Risk score={score} /> },
            { title: "Since last export", cell: (score) => <Change by={score.risk_change} /> },
            { title: "Reasons", wide: true, cell: (score) => <Reasons reasons={score.reasons} /> },
          ]}
        />
      )}
      {more}
    </Card>
  );
}
