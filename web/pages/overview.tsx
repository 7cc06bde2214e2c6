import type { JSX } from "preact";
import { allows } from "../../shared/api/access.ts";
import type { ApiContacts } from "../../shared/api/routes/contacts.ts";
import type { ApiOffering } from "../../shared/api/routes/offerings.ts";
import type { Band } from "../../shared/domain/score.ts";
import { counted } from "../../shared/reports/counted.ts";
import { percent, whole } from "../../shared/reports/format.ts";
import type { FollowUp } from "../../shared/storage/follow-ups.ts";
import { useSigned } from "../context.ts";
import { downloadCsv } from "../download.ts";
import { linkTo, offeringLink } from "../links.ts";
import { useLoaded } from "../loading.ts";
import { CapacityFinding, CapacityInput, useCapacity } from "../parts/capacity.tsx";
import { Card, Figures, Page, Table } from "../parts/frame.tsx";
import { BANDS_BY_NEED, Bands, Cautions, Change, freshness, Risk, Who } from "../parts/risk.tsx";
import { useShowMore } from "../parts/show-more.tsx";
import { Empty, When } from "../parts/states.tsx";
import { age, FOLLOW_UP_WORDS } from "../words.ts";

const MOVERS_SHOWN = 6;

export function Overview(): JSX.Element {
  const offerings = useLoaded((client) => client.offerings(), []);
  return (
    <Page title="Who needs help this week" about="Risk is the chance of failing or withdrawing from a course.">
      <When loaded={offerings}>
        {(all) =>
          all.some(({ scores }) => scores) ? (
            <Scored offerings={all.filter(({ scores }) => scores)} />
          ) : (
            <Unscored held={all.length} />
          )
        }
      </When>
    </Page>
  );
}

function Unscored({ held }: { held: number }): JSX.Element {
  const mayUpload = allows(useSigned().me.role, "uploader");
  return (
    <div class="card">
      <Empty title="No course is being scored yet">
        <p>
          {held > 0 && `There is data for ${counted(held, "offering")}, but none is running and scored. `}Scores appear
          once a gradebook for this term is uploaded.
        </p>
        {mayUpload && (
          <a class="button primary" href={linkTo("upload")}>
            Upload a gradebook
          </a>
        )}
      </Empty>
    </div>
  );
}

function Scored({ offerings }: { offerings: ApiOffering[] }): JSX.Element {
  const { names } = useSigned();
  const capacity = useCapacity();
  const movers = useLoaded((client) => client.movers(MOVERS_SHOWN), []);
  const inBand = (band: Band): number => offerings.reduce((sum, { scores }) => sum + scores!.bands[band], 0);
  const total = BANDS_BY_NEED.reduce((sum, band) => sum + inBand(band), 0);
  const ages = offerings.map(({ data_as_of }) => data_as_of).sort();
  const contacts = capacity.contacts.value;
  const save = (): Promise<void> =>
    downloadCsv(
      "contacts",
      contacts!.items.flatMap(({ scores }) => scores.map((score) => ({ name: names.get(score.student_id), ...score }))),
    );

  return (
    <>
      <Cautions offerings={offerings} calibrated={contacts?.calibrated ?? true} />
      <Figures
        figures={[
          [
            "At high risk",
            whole(inBand("high")),
            `${percent(inBand("high") / total)} of ${counted(total, "enrolment")}`,
          ],
          [
            "At medium risk",
            whole(inBand("medium")),
            `${percent(inBand("medium") / total)} of ${counted(total, "enrolment")}`,
          ],
          [
            "Risk rose sharply",
            movers.value?.compared ? whole(movers.value.rose) : "–",
            movers.value?.compared ? `and fell for ${whole(movers.value.fell)}` : "needs two exports",
          ],
          ["Oldest data", age(ages[0]!), `across ${counted(offerings.length, "offering")}`],
        ]}
      />
      <div class="columns">
        <Card
          title="Contact first"
          about="Each student once, across their courses."
          tools={
            <>
              <CapacityInput {...capacity} />
              <button type="button" disabled={!contacts?.items.length} onClick={save}>
                Download CSV
              </button>
            </>
          }
        >
          <When loaded={capacity.contacts}>{(list) => <Contacts contacts={list} />}</When>
        </Card>
        <div>
          <Offerings offerings={offerings} />
          <Card title="What changed" about="The largest rises since each course's previous export.">
            <When loaded={movers}>
              {({ items, compared }) =>
                items.length === 0 ? (
                  <Empty
                    title={compared === 0 ? "There is no earlier export to compare with" : "Nobody's risk rose sharply"}
                  />
                ) : (
                  <ul class="list">
                    {items.map((score, at) => (
                      <li key={at}>
                        <div class="spread">
                          <div>
                            <Who score={score} />
                          </div>
                          <div>
                            <Change by={score.risk_change} /> <Risk score={score} />
                          </div>
                        </div>
                        <small>{[score.course, score.reasons[0]].filter(Boolean).join(": ")}</small>
                      </li>
                    ))}
                  </ul>
                )
              }
            </When>
          </Card>
        </div>
      </div>
    </>
  );
}

function Contacts({ contacts }: { contacts: ApiContacts }): JSX.Element {
  const logged = useLoaded((client) => client.followUps(), []);
  const latest = new Map<string, FollowUp>(logged.value?.toReversed().map((each) => [each.student_id, each]));
  const lastOf = ({ student_id }: { student_id: string }): JSX.Element | null => {
    const last = latest.get(student_id);
    return last ? (
      <small>
        {FOLLOW_UP_WORDS[last.kind]} {age(last.created_at)}
      </small>
    ) : null;
  };
  return (
    <>
      <CapacityFinding contacts={contacts} />
      {contacts.items.length > 0 && (
        <Table
          label="Students to contact"
          rows={contacts.items}
          columns={[
            {
              title: "Student",
              cell: (person) => (
                <>
                  <Who score={person.scores[0]!} />
                  {lastOf(person)}
                </>
              ),
            },
            {
              title: "Risk, and the main reason",
              wide: true,
              cell: ({ scores }) =>
                scores.map((score) => (
                  <div class="pair" key={`${score.course} ${score.term}`}>
                    <Risk score={score} /> {score.course} <Change by={score.risk_change} />
                    {score.band !== "low" && <div class="quiet">{score.reasons[0]}</div>}
                  </div>
                )),
            },
          ]}
        />
      )}
    </>
  );
}

function Offerings({ offerings }: { offerings: ApiOffering[] }): JSX.Element {
  const byNeed = offerings.toSorted((a, b) => b.scores!.bands.high - a.scores!.bands.high);
  const [shown, more] = useShowMore(byNeed, 8);
  return (
    <Card title="Courses" about="Those with most students at high risk come first.">
      <ul class="list">
        {shown.map((offering) => (
          <li key={offeringLink(offering)}>
            <div class="spread">
              <a href={offeringLink(offering)}>
                <strong>{offering.course}</strong>
              </a>
              <small>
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
