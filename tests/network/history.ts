import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createRandom, randomIndex } from "../../shared/stats/random.ts";
import { scratch } from "../helpers/scratch.ts";

const ITEMS = [0, 1, 2, 3, 4, 5];
const OFFERING = "code_module,code_presentation";

/** Only a model that sees each item can follow it: the trees' columns mix the first mark with the later ones. */
export const firstMarkDecides = ({ marks }) => marks[0] < 50;
/** Every fitted model is right about everyone, so none is better. */
export const attemptsDecide = ({ attempts }) => attempts > 0;

/** An OULAD export of two finished terms and, at day 100, a running one. `fails` gives each student's outcome. */
export function exportWhere(fails, { students = 60, course = "AAA", seed = 1 } = {}) {
  const random = createRandom(seed);
  const tables = {
    courses: [`${OFFERING},module_presentation_length`],
    assessments: [`${OFFERING},id_assessment,assessment_type,date,weight`],
    studentInfo: [
      `${OFFERING},id_student,gender,region,highest_education,imd_band,age_band,num_of_prev_attempts,studied_credits,disability,final_result`,
    ],
    studentRegistration: [`${OFFERING},id_student,date_registration,date_unregistration`],
    studentAssessment: ["id_assessment,id_student,date_submitted,is_banked,score"],
  };
  for (const year of [2020, 2021, 2022]) {
    const offering = `${course},${year}J`;
    const dueDay = (item) => 10 * (item + 1);
    tables.courses.push(`${offering},250`);
    for (const item of ITEMS) tables.assessments.push(`${offering},${year}${item},TMA,${dueDay(item)},10`);
    for (let number = 0; number < students; number++) {
      const id = `${year}${number}`;
      const student = { attempts: number % 2, marks: ITEMS.map(() => randomIndex(random, 101)) };
      const result = year === 2022 ? "" : fails(student) ? "Fail" : "Pass";
      tables.studentInfo.push(
        `${offering},${id},F,North,HE Qualification,0-10%,0-35,${student.attempts},60,N,${result}`,
      );
      tables.studentRegistration.push(`${offering},${id},-20,`);
      for (const item of ITEMS) {
        tables.studentAssessment.push(`${year}${item},${id},${dueDay(item)},0,${student.marks[item]}`);
      }
    }
  }
  const folder = scratch();
  for (const [name, lines] of Object.entries(tables)) writeFileSync(join(folder, `${name}.csv`), lines.join("\n"));
  writeFileSync(join(folder, "earlymark.json"), JSON.stringify({ asOf: 100 }));
  return folder;
}
