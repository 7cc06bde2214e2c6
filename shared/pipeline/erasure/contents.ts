import { withoutStudents } from "../../assembly/erasure.ts";
import type { Offering } from "../../domain/offering.ts";
import type { Bundle } from "../../ingest/bundles.ts";
import type { Contents } from "../../ingest/contents.ts";
import type { Part } from "../../ingest/parts.ts";
import type { IsErased } from "../../storage/erasures.ts";

export function offeringWithout(offering: Offering, isErased: (studentId: string) => boolean): Offering {
  return { ...offering, enrolments: offering.enrolments.filter(({ studentId }) => !isErased(studentId)) };
}

export function isSideFile({ kind }: Part | Bundle): boolean {
  return kind !== "gradebook" && kind !== "bundle";
}

export function partWithout<Of extends Part | Bundle>(part: Of, isErased: IsErased): Of {
  const clean: Part | Bundle = withoutStudents(part, isSideFile(part) ? isErased.inSideFile : isErased);
  if (part.kind !== "gradebook" || clean.kind !== "gradebook") return clean as Of;
  const taken = part.students.length - clean.students.length;
  return taken === 0 ? part : { ...part, students: clean.students, erased: (part.erased ?? 0) + taken };
}

export function contentsWithout(contents: Contents, isErased: IsErased): Contents {
  const offerings = contents.offerings.map((offering) => offeringWithout(offering, isErased));
  const bundles = contents.bundles.map((bundle) => partWithout(bundle, isErased));
  const parts = contents.parts
    .map((part) => (isSideFile(part) ? part : partWithout(part, isErased)))
    .map((part) => (isSideFile(part) ? partWithout(part, isErased) : part));
  return { ...contents, offerings, bundles, parts };
}
