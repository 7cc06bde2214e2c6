/** What users do in a schedule, and what must hold during it and after it. */
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { submitExport } from "../../cli/runtime/submit.ts";
import { filesAt } from "../../shared/ingest/files.ts";
import { requestErasure } from "../../shared/pipeline/erasure/requests.ts";
import { pinModel, unpinModel } from "../../shared/pipeline/registry.ts";
import { createRandom, randomNormal } from "../../shared/stats/random.ts";
import { storeOf } from "../../shared/storage/store.ts";

export const INSTITUTION = "default";
export const ERASED = ["erase-one", "erase-two"];

const as = (work) => (platform) => work(storeOf(platform, INSTITUTION));

function classOf(seed, size) {
  const random = createRandom(seed);
  const ids = [...ERASED, ...Array.from({ length: size - ERASED.length }, (_, at) => `s${seed}-${at}`)];
  return ids.map((id) => {
    const ability = randomNormal(random);
    return {
      id,
      marks: [0, 1, 2, 3].map(() =>
        Math.max(0, Math.min(100, Math.round(50 + 15 * ability + 8 * randomNormal(random)))),
      ),
    };
  });
}

const gradebook = (students, items, header = ["Essay 1", "Essay 2", "Essay 3", "Final"]) =>
  [["Student ID", ...header.slice(0, items)], ...students.map(({ id, marks }) => [id, ...marks.slice(0, items)])].join(
    "\n",
  );

function oulad(students) {
  const rows = (header, rowsOf) => [header, ...students.flatMap(rowsOf)].join("\n");
  const key = "code_module,code_presentation";
  return {
    "courses.csv": `${key},module_presentation_length\nLAW,2026J,200`,
    "assessments.csv": `${key},id_assessment,assessment_type,date,weight\nLAW,2026J,1,TMA,10,50\nLAW,2026J,2,TMA,24,50`,
    "studentInfo.csv": rows(`${key},id_student,final_result`, ({ id }) => `LAW,2026J,${id},`),
    "studentRegistration.csv": rows(
      `${key},id_student,date_registration,date_unregistration`,
      ({ id }) => `LAW,2026J,${id},-9,`,
    ),
    "studentAssessment.csv": rows("id_assessment,id_student,date_submitted,score", ({ id, marks }) => [
      `1,${id},9,${marks[0]}`,
      `2,${id},23,${marks[1]}`,
    ]),
  };
}

/** Writes the exports once, and gives a few sets of competing actions over them. */
export async function scenariosIn(folder) {
  async function upload(name, files, options) {
    for (const [file, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name, file)), { recursive: true });
      writeFileSync(join(folder, name, file), text);
    }
    const found = await filesAt([join(folder, name)]);
    return (world) =>
      world.act(
        `upload ${name}`,
        as((store) => submitExport(store, found, { options, synthetic: false })),
      );
  }
  const maths = classOf(1, 12);
  const finished = { max: 100, final: "Final", passMark: 50 };
  const history = await upload("a", { "Fall 2024/maths.csv": gradebook(classOf(2, 56), 4) }, finished);
  const moreHistory = await upload("b", { "Fall 2025/maths.csv": gradebook(classOf(3, 10), 4) }, finished);
  const week = (at, students) =>
    upload(`week${at}`, { "maths.csv": gradebook(students, at) }, { max: 100, asOf: `2026-10-0${at}` });
  const weeks = [await week(1, maths), await week(2, maths), await week(3, maths.slice(0, -1))];
  const days = [
    await upload("c", oulad(classOf(4, 8)), { asOf: 15 }),
    await upload("d", oulad(classOf(4, 8)), { asOf: 30 }),
  ];
  const [eraseOne, eraseTwo] = ERASED.map(
    (id) => (world) =>
      world.act(
        `erase ${id}`,
        as((store) => requestErasure(store, id)),
      ),
  );
  const pin = (world) =>
    world.act(
      "pin",
      as((store) => pinModel(store, "starter")),
    );
  const pinAndUnpin = (world) => world.act("unpin", as(unpinModel), { after: pin(world) });

  return [
    [history, ...weeks, pinAndUnpin],
    [history, moreHistory, weeks[0], ...days],
    [...weeks, ...days, eraseOne, eraseTwo],
    [history, weeks[0], days[1], eraseOne, pin],
    [history, weeks[1], days[0], eraseTwo],
  ];
}
