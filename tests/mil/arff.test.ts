import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { InputError } from "../../shared/domain/errors.ts";
import { readArff, writeArff } from "../../shared/studies/arff.ts";
import { courseFromArff } from "../../shared/studies/mil/arff-course.ts";
import { arffExportOf } from "../../shared/studies/mil/export.ts";
import { milStudy } from "../../shared/studies/mil/study.ts";
import { course, filesSource, study } from "./helpers.ts";

const WEKA = "/usr/share/java/weka.jar";
const AWKWARD = [
  "O'Neil",
  'say "hi"',
  "a,b",
  "100%",
  "?",
  "{x}",
  "back\\slash",
  "two\nlines",
  "tab\there",
  "@data",
  "Zoë",
  " ",
];

describe("writing ARFF", () => {
  const awkward = course(30, { course: "../it's 100%\n@data" });
  for (const [at, text] of AWKWARD.entries()) awkward.enrolments[at + 11].studentId = text;

  it("keeps any text as it was, inside a bag too", async () => {
    const text = fc.oneof(fc.constantFrom(...AWKWARD), fc.string({ unit: "binary" }), fc.string());
    await fc.assert(
      fc.property(text, text, fc.double({ noNaN: true, noDefaultInfinity: true }), (name, value, number) => {
        const inner = [
          { name, type: "nominal", values: [value] },
          { name: "n", type: "numeric" },
        ];
        const arff = {
          relation: name,
          attributes: [
            { name, type: "relational", attributes: inner },
            { name: "s", type: "string" },
          ],
          rows: [
            [
              [
                [value, number + 0],
                [null, null],
              ],
              value,
            ],
          ],
        };
        expect(readArff(writeArff(arff))).toEqual(arff);
      }),
      { seed: 1 },
    );
  });

  it("gives the paper's attributes, with ? for work not handed in", () => {
    const [mil, flat] = arffExportOf([course(20)]).files;
    expect([mil.name, flat.name]).toEqual(["ZZZ-mil.arff", "ZZZ-flat.arff"]);
    expect(mil.text).toMatch(/\n's1 in 2020J','TMA,10,1,\d+,0\\nCMA,10,2,\d+,0',pass\n/);
    expect(flat.text).toContain("@attribute 2-assignment_score numeric");
    expect(flat.text).toContain(`@data\n${"?,".repeat(10)}no_pass\n`);
    expect([mil, flat].map(({ text }) => readArff(text).rows.length)).toEqual([18, 20]);
  });

  it("keeps every file inside the folder, and apart where names ignore case", () => {
    const { files } = arffExportOf([awkward, course(20, { course: "bio" }), course(20, { course: "BIO" })]);
    expect(new Set(files.map(({ name }) => name.toLowerCase())).size).toBe(6);
    for (const { name } of files) expect(name).toMatch(/^\w[\w-]*\.arff$/);
  });

  it("refuses an export with no finished term", () => {
    expect(() => arffExportOf([course(20, { state: "running" })])).toThrow(/ZZZ in 2020J has no final results/);
  });

  it.skipIf(!existsSync(WEKA))("writes files that Weka reads and writes back the same", () => {
    for (const { text } of arffExportOf([awkward]).files) {
      const words = ["-Dfile.encoding=UTF-8", "-cp", WEKA, "weka.filters.AllFilter"];
      const echoed = execFileSync("java", words, { input: text, encoding: "utf8" });
      expect(readArff(echoed).rows).toEqual(readArff(text).rows);
    }
  });
});

describe("studying ARFF", () => {
  const header = (label) => `@relation r
@attribute id string
@attribute bag relational
@attribute size numeric
@attribute note string
@attribute colour {red,green,blue}
@end bag
@attribute class ${label}
@data
`;
  const rows = Array.from({ length: 30 }, (_, at) => `b${at},"${at % 3},x,red\\n?,y,blue",${"abc"[at % 3]}`).join("\n");
  const threeClasses = header("{a,b,c}") + rows;

  it("reads numbers and nominal values, passes over text, and drops a bag with no class", () => {
    const read = courseFromArff("r", readArff(`${header("{0,1}")}a,"2,x,green\\n?,y,?",1\nb,?,0\nc,"1,x,red",?`));
    expect(read.names).toEqual({ columns: ["size", "colour=red", "colour=green", "colour=blue"], classes: ["0", "1"] });
    expect([[...read.labels], [...read.bags.offsets]]).toEqual([
      [1, 0],
      [0, 2, 2],
    ]);
    expect([...read.bags.instances.values]).toEqual([2, 0, 1, 0, ...Array(4).fill(Number.NaN)]);
  });

  it("tells the class named from the rest, and reports it", async () => {
    const findings = await study(filesSource({ "shapes.ARFF": threeClasses }), { positive: "c" });
    expect(findings.results).toContainEqual(
      expect.objectContaining({
        course: "shapes",
        learner: "J48",
        representation: "simplemi",
        accuracy: 1,
        baseline: 2 / 3,
      }),
    );
    expect(await milStudy.report(findings)).toContain("100.0% of bags");
  });

  it("chooses among files by course, and refuses to choose by term", async () => {
    const source = filesSource({ "one-mil.arff": threeClasses, "two-mil.arff": threeClasses });
    const chosen = (selection) => study({ ...source, selection }, { positive: "c", learners: ["ZeroR"] });

    expect((await chosen({ courses: ["TWO"] })).details.courses).toMatchObject([{ course: "two" }]);
    await expect(chosen({ terms: ["2014J"] })).rejects.toThrow(/has no terms/);
  });

  it.each([
    [threeClasses, {}, /x\.arff: .*--positive: a, b, c/],
    [threeClasses, { positive: "a", asOf: 3 }, /no days/],
    [threeClasses, { positive: "a", representations: ["flat"] }, /no flat representation/],
    [`${header("numeric")}a,"1,x,red",1`, {}, /must be the class/],
    [`${header("{a,b}")}a,"1e99,x,red",a`, {}, /size has a value beyond/],
    ["@relation r\n@attribute a numeric\n@data\n1", {}, /x\.arff has no relational attribute/],
    ["a,b\n1,2", {}, /x\.arff: An ARFF file starts with @relation/],
  ])("refuses what it cannot study (%#)", async (text, options, reason) => {
    const error = await study(filesSource({ "x.arff": text }), options).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(reason);
  });
});
