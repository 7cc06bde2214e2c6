import { describe, expect, it } from "vitest";
import { folderOf, sample } from "../helpers/gradebooks.ts";
import { openPipeline } from "../helpers/pipeline.ts";

const AWKWARD = [
  "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (1),Quiz (2),Bonus (3),Essay (4),Late bonus (5)",
  "    Points Possible,,,,,10.00,10.00,0.00,20.00,0.00",
  ...["7,8,2,15", "EX,3,,9", "12,10,5,22", "2,,0,", "6,EX,,EX", ",,,", "9,9,1,18"].map(
    (marks, at) => `Somebody,${at + 1},s${at},login${at},A,${marks},`,
  ),
].join("\n");

describe("what-if", async () => {
  const pipeline = openPipeline();
  const client = await pipeline.client("reader");
  await pipeline.run(folderOf({ "art.csv": AWKWARD }));
  const predict = (marks) =>
    client.predict({ course: "art", term: "current", students: [{ student_id: "s0", marks }] });

  it("gives the published estimate for unchanged marks, whatever the gradebook", async () => {
    const samples = ["blackboard.xls", "brightspace.csv", "canvas.csv", "gradescope.csv", "oneroster-1.2.zip"];
    await pipeline.run(samples.map(sample));
    const scores = await client.scores();
    expect(new Set(scores.map(({ course }) => course)).size).toBeGreaterThanOrEqual(5);

    for (const score of scores) {
      const { course, term, student_id } = score;
      const marks = (await client.marks(student_id, score))
        .filter(({ status }) => status === "scored" || status === "pending")
        .map(({ assessment, score }) => ({ assessment, score }));
      const [fresh] = await client.predict({ course, term, students: [{ student_id, marks }] });
      expect(score).toMatchObject(fresh);
    }
  });

  it("takes a mark for extra credit that nobody has yet, and none above a maximum", async () => {
    expect(await predict([{ assessment: "Late bonus", score: 3 }])).toHaveLength(1);
    await expect(predict([{ assessment: "Essay", score: 23 }])).rejects.toThrow(/above 22/);
  });
});
