import type { StudyName } from "./catalogue.ts";
import type { AnyStudy } from "./study.ts";

const LOADERS: Record<StudyName, () => Promise<AnyStudy>> = {
  mil: async () => (await import("./mil/study.ts")).milStudy,
  "first-unit": async () => (await import("./first-unit/study.ts")).firstUnitStudy,
  migration: async () => (await import("./migration/study.ts")).migrationStudy,
  cohorts: async () => (await import("./cohorts/study.ts")).cohortsStudy,
  survey: async () => (await import("./survey/study.ts")).surveyStudy,
};

export function loadStudy(name: StudyName): Promise<AnyStudy> {
  return LOADERS[name]();
}
