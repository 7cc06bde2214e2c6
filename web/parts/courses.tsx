import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ApiOffering } from "../../shared/api/client.ts";
import { nameKey } from "../../shared/domain/term.ts";
import { offeringLink } from "../links.ts";
import { Card } from "./frame.tsx";
import { Bands, freshness } from "./risk.tsx";
import { useShowMore } from "./show-more.tsx";
import { Empty } from "./states.tsx";

const FIRST_SHOWN = 8;

export function Courses({ offerings }: { offerings: ApiOffering[] }): JSX.Element {
  const [search, setSearch] = useState("");
  const byNeed = offerings
    .filter(({ course }) => nameKey(course).includes(nameKey(search)))
    .sort((a, b) => b.scores!.bands.high - a.scores!.bands.high);
  const [shown, more] = useShowMore(byNeed, FIRST_SHOWN);
  const hasSeveralTerms = new Set(offerings.map(({ term }) => term)).size > 1;
  return (
    <Card
      title="Courses"
      about="Those with most students at high risk come first."
      tools={
        offerings.length > FIRST_SHOWN && (
          <label>
            Find a course
            <input type="search" onInput={({ currentTarget }) => setSearch(currentTarget.value)} />
          </label>
        )
      }
    >
      {shown.length === 0 && <Empty title="No course matches" />}
      <ul class="list">
        {shown.map((offering) => (
          <li key={offeringLink(offering)}>
            <div class="spread">
              <a href={offeringLink(offering)}>
                <strong>{offering.course}</strong>
              </a>
              <small>
                {hasSeveralTerms && `${offering.term} · `}
                {offering.scores!.stale && "Stale · "}
                {freshness(offering)}
              </small>
            </div>
            <Bands bands={offering.scores!.bands} />
          </li>
        ))}
      </ul>
      {more}
    </Card>
  );
}
