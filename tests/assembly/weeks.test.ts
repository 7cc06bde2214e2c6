import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { assemble } from "../../shared/assembly/assemble.ts";
import { buildBags, cohortNow } from "../../shared/bags/bags.ts";
import { readContents } from "../../shared/ingest/contents.ts";
import { filesAt } from "../../shared/ingest/files.ts";
import { canvas, canvasName, classOf, folderOf, read, rulesIn } from "../helpers/gradebooks.ts";

const on = (day, time?) => `Fall 2026/${canvasName(`2026-10-${day}`, "BIO", time)}`;
const started = { termStarts: { "Fall 2026": "2026-10-01" } };
const enrolled = (offering) => cohortNow(buildBags(offering)).bags.map(({ studentId }) => studentId);
const ids = (students) => students.map(({ id }) => id).sort();
const inSection = (name, students) => students.filter(({ section }) => section === name);
const ten = classOf(10, 1);

/** Each file as an upload of its own. */
async function uploaded(files, confirmed = false) {
  const uploads = Object.entries(files).map(async ([name, rows], at) => {
    const { parts } = await readContents(await filesAt([folderOf({ [name]: rows })]), {});
    return parts.map((part) => ({ ...part, receivedAt: `2026-11-0${at + 1}`, upload: `u${at}`, confirmed }));
  });
  return (await Promise.all(uploads)).flat();
}

test("columns take the order in which they filled, and say whether they still do", async () => {
  const week = (marks) => canvas(ten.map((student, at) => ({ ...student, marks: marks(at) })));

  const { offerings } = await read({
    [on("05")]: week(() => [null, null, 5, null]),
    [on("12")]: week((at) => [at < 5 ? 6 : null, null, 5, null]),
    [on("19")]: week(() => [6, null, 5, 7]),
  });

  expect(offerings).toMatchObject([{ orderedBy: "exports" }]);
  expect(offerings[0].assessments.map(({ name, filling }) => [name, filling])).toEqual([
    ["Quiz 3", false],
    ["Quiz 1", true],
    ["Quiz 4", true],
    ["Quiz 2", false],
  ]);
  expect(offerings[0].enrolments[0].marks.map(({ score }) => score)).toEqual([5, 6, 7]);
});

test.each([{}, started])("a student who is absent has left, and returns if listed again (%j)", async (options) => {
  const absent = { [on("05")]: canvas(ten), [on("12")]: canvas(ten.slice(1)) };

  const [left] = (await read(absent, options)).offerings;
  const [back] = (await read({ ...absent, [on("19")]: canvas(ten) }, options)).offerings;

  expect(enrolled(left)).toEqual(ids(ten.slice(1)));
  expect(left.enrolments[0]).toMatchObject({ leftDay: options === started ? 11 : null, marks: [{ score: 2 }] });
  expect(enrolled(back)).toEqual(ids(ten));
});

test("a correction on the same day leaves no trace of what it corrects", async () => {
  const wrong = canvas([...classOf(10, 3), { id: "stranger", marks: [1] }]);
  const right = { [on("05")]: canvas(ten), [on("12", "1100")]: canvas(classOf(10, 2)) };

  const corrected = assemble(await uploaded({ ...right, [on("12", "0900")]: wrong }));

  expect(corrected.made.offering).toEqual(assemble(await uploaded(right)).made.offering);
});

describe("sections", () => {
  test("of one day make one class, and work set for one is no gap in the other", async () => {
    const files = {
      [on("05")]: canvas(inSection("A", ten), 1),
      [on("05", "0916")]: canvas(inSection("B", classOf(10, 2)), 2),
    };

    for (const offering of [(await read(files)).offerings[0], assemble(await uploaded(files)).made.offering]) {
      expect(enrolled(offering)).toEqual(ids(ten));
      expect(offering.enrolments[0].marks.map(({ status }) => status)).toEqual(["scored", "excused"]);
    }
  });

  test("are held when one follows the whole class on the same day", async () => {
    const files = { [on("05")]: canvas(ten), [on("05", "1000")]: canvas(inSection("A", ten)) };

    expect(assemble(await uploaded(files)).findings).toMatchObject([{ rule: "held" }]);
  });

  test("that arrive one by one are held until the class is whole", async () => {
    const first = { [on("05")]: canvas(ten), [on("12")]: canvas(inSection("A", ten)) };

    expect(assemble(await uploaded(first)).findings).toMatchObject([{ rule: "held", uploads: ["u1"] }]);
    const whole = assemble(await uploaded({ ...first, [on("12", "1000")]: canvas(inSection("B", ten)) }));
    expect(whole).toMatchObject({ findings: [], made: { dataAsOf: "2026-10-12T10:00:00.000Z" } });
  });
});

describe("a week is held, until it is confirmed, if it", () => {
  const twenty = classOf(20, 1).map((student, at) => ({ ...student, section: at < 2 ? "A and Lab" : "A" }));
  const byEmail = [["Email", "Quiz 1"], ...twenty.map(({ id }) => [`${id}@example.edu`, 5])];
  test.each([
    ["loses over a fifth of the class", canvas(twenty.slice(0, 15)), 15],
    ["loses a whole section", canvas(twenty.slice(2)), 18],
    ["changes its id column", byEmail, 20],
  ])("%s", async (_, rows, remaining) => {
    const files = { [on("05")]: canvas(twenty), [on("12")]: rows };

    const held = assemble(await uploaded(files));
    const confirmed = assemble(await uploaded(files, true));

    expect(held).toMatchObject({ findings: [{ rule: "held" }], made: { upload: "u0" } });
    expect(enrolled(held.made.offering)).toEqual(ids(twenty));
    expect(confirmed).toMatchObject({ findings: [], made: { upload: "u1" } });
    expect(enrolled(confirmed.made.offering)).toHaveLength(remaining);
  });

  test("but not if it loses just a fifth", async () => {
    expect(
      rulesIn((await read({ [on("05")]: canvas(twenty), [on("12")]: canvas(twenty.slice(0, 16)) })).report),
    ).toEqual([]);
  });
});

test("row numbers join nothing: not an earlier week, and not a roster", async () => {
  const { offerings } = await read({
    [on("05")]: "Quiz 1,Quiz 2\n1,\n2,\n3,\n4,\n5,\n6,\n",
    [on("12")]: "Quiz 1,Quiz 2\n2,7\n3,7\n4,7\n5,7\n6,7\n",
    "roster.csv": "id,gender\n1,F\n",
  });

  expect(offerings).toMatchObject([{ numbered: true, orderedBy: "columns" }]);
  expect(offerings[0].enrolments.map(({ studentId, attributes }) => [studentId, attributes.gender])).toEqual(
    ["1", "2", "3", "4", "5"].map((id) => [id, null]),
  );
});

test("the order of parts changes nothing, and nor does a repeat", async () => {
  const parts = await uploaded({
    [on("05")]: canvas(ten),
    [on("12")]: canvas(inSection("A", classOf(10, 2))),
    [on("19")]: canvas(classOf(10, 3).slice(1)),
    [on("19", "1400")]: canvas(classOf(10, 4).slice(1)),
    "roster.csv": "id,gender\ns1,F\n",
    "calendar.csv": "term,start,end\nFall 2026,2026-09-07,2026-12-18\n",
  });
  const expected = assemble(parts);
  const orders = fc.shuffledSubarray(parts, { minLength: parts.length });

  await fc.assert(
    fc.property(orders, fc.subarray(parts), (order, repeats) => {
      expect(assemble(order)).toEqual(expected);
      expect(assemble([...repeats, ...order]).made).toEqual(expected.made);
    }),
    { seed: 1, numRuns: 50 },
  );
});
