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
import { linkTo } from "../links.ts";
import { useLoaded } from "../loading.ts";
import { type Naming, namingFor } from "../names.ts";
import { CapacityFinding, CapacityInput, useCapacity } from "../parts/capacity.tsx";
import { Courses } from "../parts/courses.tsx";
import { Card, Figures, Page, Table } from "../parts/frame.tsx";
import { BANDS_BY_NEED, Cautions, Change, Risk, Staleness, Who } from "../parts/risk.tsx";
import { Empty, When } from "../parts/states.tsx";
import { age, FOLLOW_UP_WORDS } from "../words.ts";

const MOVERS_SHOWN = 6;

export function Overview(): JSX.Element {
  const offerings = useLoaded((client) => client.offerings(), []);
  return (
    <Page
      title="Who needs help this week"
      about="Risk is the chance of failing or withdrawing from a course."
      tools={<FindStudent />}
    >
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

/** The only way to a student who has left, since no list holds them. */
function FindStudent(): JSX.Element {
  function submit(event: JSX.TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    location.assign(linkTo("student", { id: String(new FormData(event.currentTarget).get("student")).trim() }));
  }
  return (
    <form class="tools" onSubmit={submit}>
      <label>
        Student id
        <input name="student" required pattern=".*\S.*" autocomplete="off" />
      </label>
      <button type="submit">Find</button>
    </form>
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
  const naming = namingFor(useSigned().names, offerings);
  const capacity = useCapacity();
  const movers = useLoaded((client) => client.movers(MOVERS_SHOWN), []);
  const inBand = (band: Band): number => offerings.reduce((sum, { scores }) => sum + scores!.bands[band], 0);
  const total = BANDS_BY_NEED.reduce((sum, band) => sum + inBand(band), 0);
  const ages = offerings.map(({ data_as_of }) => data_as_of).sort();
  const contacts = capacity.contacts.value;
  const save = (): Promise<void> =>
    downloadCsv(
      "contacts",
      contacts!.items.flatMap(({ scores }) => scores.map((score) => ({ name: naming.nameOf(score), ...score }))),
    );

  return (
    <>
      <Cautions offerings={offerings} calibrated={contacts?.calibrated ?? true} />
      <Figures
        figures={[
          [
            "At high risk",
            whole(inBand("high")),
            `${percent(inBand("high") / (total || 1))} of ${counted(total, "enrolment")}`,
          ],
          [
            "At medium risk",
            whole(inBand("medium")),
            `${percent(inBand("medium") / (total || 1))} of ${counted(total, "enrolment")}`,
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
          <When loaded={capacity.contacts}>{(list) => <Contacts contacts={list} naming={naming} />}</When>
        </Card>
        <div>
          <Courses offerings={offerings} />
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
                            <Who score={score} naming={naming} />
                          </div>
                          <div>
                            <Change by={score.risk_change} /> <Risk score={score} />
                          </div>
                        </div>
                        <small>{[score.course, score.reasons[0]].filter(Boolean).join(": ")}</small>
                        <Staleness score={score} />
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

function Contacts({ contacts, naming }: { contacts: ApiContacts; naming: Naming }): JSX.Element {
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
                  <Who score={person.scores[0]!} naming={naming} />
                  {!naming.isRow(person.scores[0]!) && lastOf(person)}
                </>
              ),
            },
            {
              title: "Risk, and the main reason",
              wide: true,
              cell: ({ scores }) =>
                scores.map((score) => (
                  <div class="pair" key={`${score.course} ${score.term}`}>
                    <Risk score={score} /> {score.course} <Change by={score.risk_change} /> <Staleness score={score} />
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
