/** Habits of people who keep their own tables. */
import { expect, test } from "vitest";
import { nameOfFile } from "../../shared/ingest/gradebooks/file-name.ts";
import { canvas, classOf, read, rulesIn } from "../helpers/gradebooks.ts";

const readTable = (text, options = {}) => read({ "class.csv": text }, options);
const offeringIn = async (text, options = {}) => (await readTable(text, options)).offerings[0];
const scoresIn = ({ enrolments }) => enrolments.map(({ marks }) => marks.map(({ score }) => score));

test("a column that is filled with zeros until it is reached is as if it were blank", async () => {
  const table = (unreached) =>
    ["id,HW 1 /10,HW 2 /10", `keen,9,8`, ...Array.from({ length: 9 }, (_, at) => `s${at},${at},${unreached}`)].join(
      "\n",
    );

  const { offerings, report } = await readTable(table(0));

  expect(offerings).toEqual((await readTable(table(""))).offerings);
  expect(scoresIn(offerings[0]).slice(0, 2)).toEqual([[9, 8], [0]]);
  expect(rulesIn(report)).toEqual(["zeroed-column"]);
});

test("a remark beside a mark leaves the mark, and Y and N are work done and not done", async () => {
  const offering = await offeringIn("id,Essay /100,HW 1 /1\na,62*,Y\nb,58 (late),N\nc,0 late,y\nd,85% (B+),n\n");

  expect(scoresIn(offering)).toEqual([
    [62, 1],
    [58, 0],
    [0, 1],
    [85, 0],
  ]);
});

test("a leaver who is kept in the table has left", async () => {
  const { enrolments } = await offeringIn("id,Status,Test 1\na,Active,70\nb,Withdrawn,40\nc,dropped,\nd,,55\n");

  expect(enrolments.map(({ outcome }) => outcome)).toEqual([null, "withdrawn", "withdrawn", null]);
});

test("the heading of a second group is no student", async () => {
  const { enrolments } = await offeringIn("ID,Name,Quiz 1\ns1,Al,9\ns2,Bo,5\n\nGroup B,,\nID,Name,Quiz 1\ns3,Cy,7\n");

  expect(enrolments.map(({ studentId }) => studentId)).toEqual(["s1", "s2", "s3"]);
});

test.each([
  ["id,Essay 1,Essay 2,Grade so far", ["Essay 1", "Essay 2"]],
  ["Leerlingnummer,Toets 1,Leeftijd,Gemiddelde", ["Toets 1"]],
  ["Matricola,Prova 1,Età,Assenze", ["Prova 1"]],
  ["id,Quiz 1,Ålder,年齢", ["Quiz 1"]],
])("the marks under %s are %j", async (header, names) => {
  const { assessments } = await offeringIn(`${header}\na1,7,19,12\na2,4,24,9\na3,9,18,15\n`);

  expect(assessments.map(({ name }) => name)).toEqual(names);
});

test.each([
  ["Maths 12.10.2026.csv", "Maths", "2026-10-12"],
  ["Year 9 Oct 12, 2026.xlsx", "Year 9", "2026-10-12"],
  ["Maths_3rd_March_2026.csv", "Maths", "2026-03-03"],
  ["English 9 Grades 10-13-2026.csv", "English 9", undefined],
  ["Maths 5 Oct.csv", "Maths", undefined],
  ["Maths v2.csv", "Maths", undefined],
  ["BIO101_final_grades_corrected.csv", "BIO101", undefined],
  ["MAR 101.csv", "MAR 101", undefined],
  ["BIO-101-01.csv", "BIO-101-01", undefined],
])("next week's %s lands on %s", (name, course, date) => {
  const named = nameOfFile(name);

  expect([named.course, named.exportedAt?.slice(0, 10)]).toEqual([course, date]);
});

test("of weeks that are sent together with no stamps, the one with the most work is the latest", async () => {
  const weeks = { "Maths 12 Oct.csv": canvas(classOf(6, 1)), "Maths 2 Nov.csv": canvas(classOf(6, 3)) };

  expect((await read(weeks)).offerings.map(scoresIn)).toEqual([classOf(6, 3).map(({ marks }) => marks)]);
});

test("a class roster with marks in it is a gradebook", async () => {
  const { offerings } = await read({ "class roster.csv": "Student ID,Gender,Quiz 1\na,F,3\nb,M,8\n" });

  expect(offerings.map(scoresIn)).toEqual([[[3], [8]]]);
});

test("extra credit does not turn fractions into marks out of 5", async () => {
  expect((await offeringIn("id,Quiz 1\na,0.85\nb,1.05\n")).assessments).toMatchObject([{ max: 1 }]);
});

test.each([
  ["sideways", "Assessment,Out of,Al Ng,Bo Li\nQuiz 1,10,9,3\nQuiz 2,10,8,2\nEssay,50,41,20\n"],
  ["bad-id", canvas([...classOf(2, 1), { id: "..", marks: [5] }])],
  ["lower-is-better", "Matrikelnummer;Klausur 1\n1001;1,0\n1002;2,3\n1003;4,0\n"],
])("a table whose scores would be of no use is refused as %s", async (rule, text) => {
  const { offerings, report } = await readTable(text);

  expect([offerings, rulesIn(report)]).toEqual([[], [rule]]);
});

test("grade points, on which higher is better, are marks", async () => {
  expect(scoresIn(await offeringIn("id,Essay 1\na,3.7\nb,2.3\nc,4.0\n"))).toEqual([[3.7], [2.3], [4]]);
});
