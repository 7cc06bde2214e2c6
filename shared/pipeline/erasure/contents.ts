import { withoutStudents } from "../../assembly/erasure.ts";
import type { Offering } from "../../domain/offering.ts";
import type { Contents } from "../../ingest/contents.ts";
import type { IsErased } from "../../storage/erasures.ts";

export function offeringWithout(offering: Offering, isErased: IsErased): Offering {
  return { ...offering, enrolments: offering.enrolments.filter(({ studentId }) => !isErased(studentId)) };
}

export function contentsWithout(contents: Contents, isErased: IsErased): Contents {
  return {
    ...contents,
    offerings: contents.offerings.map((offering) => offeringWithout(offering, isErased)),
    parts: contents.parts.map((part) => withoutStudents(part, isErased)),
    bundles: contents.bundles.map((bundle) => withoutStudents(bundle, isErased)),
  };
}
