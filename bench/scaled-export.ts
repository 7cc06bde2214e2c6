import { writeSyntheticExport } from "../shared/synthetic/export.ts";
import { scratch } from "./timing.ts";

/** Four terms of this many students, some in two courses, make OULAD's 32,593 enrolments. */
const STUDENTS = 6270;

export async function exportAt(times: number): Promise<string> {
  const folder = scratch();
  await writeSyntheticExport(folder, { students: STUDENTS * times, seed: 79 });
  return folder;
}
