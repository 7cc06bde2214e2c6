import { readOfferings } from "../../shared/assembly/read.ts";
import type { Offering } from "../../shared/domain/offering.ts";
import { measuresOf } from "../../shared/stats/confusion.ts";
import { mean } from "../../shared/stats/summary.ts";
import { type Course, courseOf, studentsByCourse } from "../../shared/studies/mil/course.ts";
import { crossValidate } from "../../shared/studies/mil/cross-validation.ts";
import type { AnyLearner } from "../../shared/studies/mil/learners.ts";
import { type Layout, layOut } from "../../shared/studies/mil/representations.ts";

export type Measured = { accuracy: number; seconds: number };

export async function readCourses(path: string): Promise<{ offerings: Offering[]; courses: Course[] }> {
  const offerings = await readOfferings([path]);
  return { offerings, courses: studentsByCourse(offerings).map((course) => courseOf(...course)) };
}

/** Mean accuracy over the courses, and the CPU time of the whole process, with its compiler and collector. */
export async function measure(courses: Course[], layout: Layout, learner: AnyLearner): Promise<Measured> {
  const start = process.cpuUsage();
  const accuracies: number[] = [];
  for (const course of courses) {
    const confusions = await crossValidate(layout, layOut(course, layout).data, learner, 1);
    accuracies.push(measuresOf(confusions[layout]!).accuracy!);
  }
  const { user, system } = process.cpuUsage(start);
  return { accuracy: mean(accuracies), seconds: (user + system) / 1e6 };
}
