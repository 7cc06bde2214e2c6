/** An offering and its bags, to and from the files of a revision. */
import { buildBags, type Cohort } from "../bags/bags.ts";
import type { Enrolment, Mark, Offering, OfferingOutline, Outcome } from "../domain/offering.ts";
import { dataKeys, digest } from "./keys.ts";
import { decodeActivity, decodeMarks, encodeActivity, encodeMarks } from "./marks-and-activity.ts";
import { encodeJson, readJson, readStored } from "./objects.ts";
import { decodeParquet, encodeParquet, type RowOf } from "./parquet.ts";
import type { Store } from "./store.ts";
import { type MARK, RESULT_TABLES } from "./tables.ts";

const ENROLMENTS = RESULT_TABLES.enrolments;
const { institution: _institution, course: _course, term: _term, ...PEOPLE } = ENROLMENTS;

type Person = Omit<Enrolment, "marks">;

/** Stores the offering unless the same content is stored already, and returns the revision's id. */
export async function writeOffering(store: Store, { enrolments, ...outline }: Offering): Promise<string> {
  const people = enrolments.map((enrolment) => enrolmentRow(store, outline, enrolment));
  const tables = [
    ["enrolments.parquet", encodeParquet(ENROLMENTS, people)],
    ["marks.parquet", encodeMarks(enrolments)],
    ["activity.parquet", encodeActivity(enrolments)],
  ] as const;
  const id = digest(store.institution, outline, ...tables.map(([, bytes]) => bytes));

  // The outline goes last, so its presence says that the rest is there.
  const outlineKey = dataKeys.revision(store.institution, id, "offering.json");
  if (await store.data.head(outlineKey)) return id;
  await Promise.all(
    tables.map(([file, bytes]) => store.data.put(dataKeys.revision(store.institution, id, file), bytes)),
  );
  await store.data.put(outlineKey, encodeJson(outline));
  return id;
}

export async function readOffering(store: Store, revision: string, { activity = true } = {}): Promise<Offering> {
  const [outline, people, marks] = await Promise.all([
    readOutline(store, revision),
    readPeople(store, revision, activity),
    readFile(store, revision, "marks.parquet", decodeMarks),
  ]);
  return { ...outline, enrolments: people.map((person, i) => Object.assign(person, { marks: marks[i] ?? [] })) };
}

/** Writes a stored revision's bags. They hold no activity, so that is not read. */
export async function writeBags(store: Store, revision: string, inHand?: Cohort): Promise<void> {
  const cohort = inHand ?? buildBags(await readOffering(store, revision, { activity: false }));
  const rows = cohort.bags.map((bag) => ({
    institution: store.institution,
    course: cohort.course,
    term: cohort.term.name,
    student_id: bag.studentId,
    as_of_day: cohort.asOfDay,
    outcome: bag.outcome,
    instance_count: bag.instances.length,
    instances: bag.instances.map((mark) => markRow(cohort, mark)),
  }));
  const key = dataKeys.revision(store.institution, revision, "bags.parquet");
  await store.data.put(key, encodeParquet(RESULT_TABLES.bags, rows));
}

/** From the flat marks, which decode several times faster than the same bags do from their nested table. */
export async function readCohort(store: Store, revision: string): Promise<Cohort> {
  return buildBags(await readOffering(store, revision));
}

export function readOutline(store: Store, revision: string): Promise<OfferingOutline> {
  return readJson(store.data, dataKeys.revision(store.institution, revision, "offering.json"));
}

function readFile<Value>(
  store: Store,
  revision: string,
  file: `${"enrolments" | "marks" | "activity"}.parquet`,
  decode: (bytes: Uint8Array) => Promise<Value>,
): Promise<Value> {
  return readStored(store.data, dataKeys.revision(store.institution, revision, file), decode);
}

/** Every file of a revision has its students in the same order. */
async function readPeople(store: Store, revision: string, withActivity = true): Promise<Person[]> {
  const [enrolments, activities] = await Promise.all([
    readFile(store, revision, "enrolments.parquet", (bytes) => decodeParquet(PEOPLE, bytes)),
    withActivity ? readFile(store, revision, "activity.parquet", decodeActivity) : [],
  ]);
  return enrolments.map((row, i) => {
    const { gender, age, disability, deprivation, region } = row;
    return {
      studentId: row.student_id!,
      registeredDay: row.registered_day,
      leftDay: row.left_day,
      outcome: row.outcome as Outcome | null,
      finalMark: row.final_mark,
      previousAttempts: row.previous_attempts,
      credits: row.credits,
      education: row.education,
      attributes: { gender, age, disability, deprivation, region },
      activity: activities[i] ?? null,
      section: row.section ?? undefined,
    };
  });
}

function enrolmentRow(store: Store, outline: OfferingOutline, person: Person): RowOf<typeof ENROLMENTS> {
  return {
    institution: store.institution,
    course: outline.course,
    term: outline.term.name,
    student_id: person.studentId,
    registered_day: person.registeredDay,
    left_day: person.leftDay,
    outcome: person.outcome,
    final_mark: person.finalMark,
    previous_attempts: person.previousAttempts,
    credits: person.credits,
    education: person.education,
    section: person.section ?? null,
    ...person.attributes,
  };
}

function markRow({ assessments }: OfferingOutline, mark: Mark): RowOf<typeof MARK> {
  const { status, score, submittedDay, banked } = mark;
  return { assessment: assessments[mark.assessment]!.id, status, score, submitted_day: submittedDay, banked };
}
