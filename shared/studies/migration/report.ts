import { figure } from "../../reports/figure.ts";
import { decimal, percent, whole } from "../../reports/format.ts";
import { type Content, html } from "../../reports/html.ts";
import { caution, facts, list, page, paragraph, table } from "../../reports/page.ts";
import { credit, leftOutNote, MOST_DRAWN, notDrawnNote, numberColumn } from "../report-parts.ts";
import { clustersChart, consistencyChart, flowChart, programmesChart, stepName } from "./charts.ts";
import type { Consistency } from "./consistency.ts";
import type { MigrationFindings } from "./findings.ts";
import { migrationFinding } from "./moves.ts";
import { type Migration, type Step, type StudentRow, studentsIn } from "./shapes.ts";

const PAPER = "Detecting Learning Patterns in Tertiary Education Using K-Means Clustering";
/** With more offerings than this, each gets its main charts only. */
const MOST_IN_FULL = 4;
const MOST_PANELS = 12;
const STUDENTS_LISTED = { full: 1000, brief: 100 };
const SHOWN_UNFOLDED = 25;

export function migrationReport(findings: MigrationFindings): string {
  const { migrations, consistency, leftOut } = findings.details;
  const nameOf = ({ course, term }: { course: string; term: string }) => `${course} ${term}`;
  const students = Map.groupBy(studentsIn(findings), nameOf);
  const [isOne, inFull] = [migrations.length === 1, migrations.length <= MOST_IN_FULL];
  const offerings = migrations
    .filter(({ steps }) => steps.length > 0)
    .slice(0, MOST_DRAWN)
    .map((migration) => ({
      title: nameOf(migration),
      body: [
        !isOne && paragraph(migrationFinding([migration])),
        offeringBody(migration, students.get(nameOf(migration)) ?? [], inFull),
        consistency.filter((test) => nameOf(test) === nameOf(migration)).map((test) => consistencyBody(test, inFull)),
      ],
    }));
  return page({
    title: "Who is moving, and who is critical?",
    subtitle: isOne ? nameOf(migrations[0]!) : `${migrations.length} offerings`,
    finding: findings.finding,
    summary: [leftOutNote(leftOut), isOne ? headline(migrations[0]!) : overview(migrations)],
    sections: [...offerings, { title: "Method", body: methodBody(inFull) }],
  });
}

function headline({ counts }: Migration): Content {
  if (counts.students === 0) return null;
  const share = (count: number) => `${percent(count / counts.students)} of the class`;
  return facts([
    { label: "Students", value: whole(counts.students), detail: "at the latest assessment" },
    { label: "Critical", value: whole(counts.critical), detail: share(counts.critical) },
    { label: "Moved down", value: whole(counts.own_down), detail: share(counts.own_down) },
    { label: "Moved up", value: whole(counts.own_up), detail: share(counts.own_up) },
  ]);
}

function overview(migrations: Migration[]): Content {
  return [
    table("At each offering's latest assessment", migrations, [
      { heading: "Offering", cell: ({ course, term }) => `${course} ${term}` },
      numberColumn("Students", ({ counts }) => whole(counts.students)),
      numberColumn("Critical", ({ counts }) => whole(counts.critical)),
      numberColumn("Share critical", ({ counts }) => percent(counts.critical / counts.students)),
      numberColumn("Moved down", ({ counts }) => whole(counts.own_down)),
      numberColumn("Moved up", ({ counts }) => whole(counts.own_up)),
    ]),
    notDrawnNote(migrations.length),
  ];
}

function offeringBody(migration: Migration, students: StudentRow[], inFull: boolean): Content {
  const { steps } = migration;
  const marked = [...steps.keys()].filter((at) => steps[at]!.assessment !== null);
  const programmes = (["counts", "shares"] as const).slice(inFull ? 0 : 1).map((as) => {
    const options = programmesChart(migration, students, as);
    return options && figure(`${stepName(steps.at(-1)!)}: clusters by ${migration.programme_by}, as ${as}`, options);
  });
  return [
    steps.length > 1 &&
      figure(
        "How students moved between clusters. A band has the colour of the cluster that it leaves; grey is leaving the course.",
        flowChart(migration),
      ),
    movesNote(migration),
    migration.numbered && caution("The file has no ids, so students are numbered in its order."),
    criticalBody(students, inFull ? STUDENTS_LISTED.full : STUDENTS_LISTED.brief),
    inFull &&
      figure(
        "The clusters after each assessment. Crosses mark their centres.",
        clustersChart(migration, students, marked.slice(-MOST_PANELS)),
      ),
    (!inFull || steps.length > marked.length) &&
      figure(
        `${stepName(steps.at(-1)!)}: ${steps.at(-1)!.clusters.length} clusters`,
        clustersChart(migration, students, [steps.length - 1]),
      ),
    inFull && centresTable(migration),
    programmes,
  ];
}

function movesNote({ counts, steps }: Migration): Content {
  return (
    steps.length > 1 &&
    paragraph(
      `The clusters are redrawn each time, so their numbers can change under a student who stood still. At the latest assessment ${whole(counts.down)} got a lower number and ${whole(counts.up)} a higher one. With the clusters held still, ${whole(counts.own_down)} moved down and ${whole(counts.own_up)} up.`,
    )
  );
}

function criticalBody(students: StudentRow[], most: number): Content {
  const critical = students.filter((student) => student.critical);
  if (critical.length === 0) return paragraph("No student is critical.");
  const caption =
    critical.length > most
      ? `The ${most} with the lowest means. The JSON and Parquet list them all.`
      : "Lowest mean first";
  const isShort = critical.length <= SHOWN_UNFOLDED;
  return html`<details${isShort && " open"}><summary>Critical students: ${whole(critical.length)}</summary>${criticalTable(caption, critical.slice(0, most))}</details>`;
}

function criticalTable(caption: string, students: StudentRow[]): Content {
  return table(caption, students, [
    { heading: "Student", cell: (student) => student.student_id },
    { heading: "Why", cell: ({ critical: why }) => (why === "lowest" ? "In the lowest cluster" : "Falling") },
    numberColumn("Mean", ({ means }) => decimal(means.at(-1)!, 1)),
    numberColumn("Deviation", ({ sds }) => decimal(sds.at(-1)!, 1)),
    {
      heading: "Clusters so far",
      cell: ({ clusters }) =>
        clusters
          .slice(-MOST_PANELS)
          .map((cluster) => cluster ?? "–")
          .join(" → "),
    },
  ]);
}

function centresTable({ steps }: Migration): Content {
  const numbers = Array.from({ length: Math.max(...steps.map(({ k }) => k)) }, (_, at) => at + 1);
  return table("Each cluster's mean ± deviation, over its number of students", steps, [
    { heading: "After", cell: stepName },
    ...numbers.map((number) =>
      numberColumn<Step>(`Cluster ${number}`, ({ clusters }) => {
        const found = clusters.find(({ cluster }) => cluster === number);
        return (
          found && html`${decimal(found.mean, 1)} ± ${decimal(found.sd, 1)}<small>${whole(found.students)}</small>`
        );
      }),
    ),
    numberColumn("Silhouette", ({ silhouette }) => decimal(silhouette, 2)),
  ]);
}

function consistencyBody(test: Consistency, inFull: boolean): Content {
  const text = `${test.test} against unevenness in coursework: r = ${decimal(test.r, 2)} for the ${whole(test.students)} students who did all of it.`;
  return inFull ? figure(text, consistencyChart(test)) : paragraph(text);
}

function methodBody(inFull: boolean): Content {
  return [
    credit(PAPER),
    list([
      "After each assessment, every student has a running mean and standard deviation of their coursework marks. Missed work counts as 0. Work that is excused or may be unmarked is skipped.",
      "k-means++ with ten starts groups the students afresh each time, and the clusters are numbered from the lowest mean. A finished offering is also ranked into fewer clusters at the end of term.",
      "Clusters compare students with their classmates. In a strong class even the lowest may be passing, so read its mean before acting.",
      "A falling student is one whose mean has just dropped, and taken them into the second-lowest cluster.",

      ...(inFull ? [] : [`For every chart, choose up to ${MOST_IN_FULL} offerings with --courses and --terms.`]),
    ]),
  ];
}
