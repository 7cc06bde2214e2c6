/** Turns a row of the access table into IAM statements. */
import * as iam from "aws-cdk-lib/aws-iam";
import type * as s3 from "aws-cdk-lib/aws-s3";
import { dataKeys, resultsPrefix } from "../shared/storage/keys.ts";
import type { ResultTable } from "../shared/storage/tables.ts";
import type { Access, Level, Reach } from "./access.ts";
import type { Storage } from "./storage.ts";

/** Every level can read, because S3 asks for s3:GetObject before it honours If-Match. */
const OBJECT_ACTIONS: Record<Level, string[]> = {
  read: ["s3:GetObject"],
  write: ["s3:GetObject", "s3:PutObject"],
  delete: ["s3:GetObject", "s3:PutObject", "s3:DeleteObject"],
  purge: ["s3:GetObject", "s3:PutObject", "s3:DeleteObject", "s3:DeleteObjectVersion"],
};

const TABLE_ACTIONS = ["dynamodb:GetItem", "dynamodb:Query", "dynamodb:PutItem", "dynamodb:BatchWriteItem"];

/** Why these statements hold wildcards, for cdk-nag. */
export const KEYS_VARY =
  "Object keys are made at run time, for any institution, within the folders of infra/access.ts.";

export function allow(role: iam.IRole, actions: string[], resources: string[], conditions?: iam.Conditions): void {
  role.addToPrincipalPolicy(new iam.PolicyStatement({ actions, resources, conditions }));
}

export function grantAccess(role: iam.Role, access: Access, storage: Storage): void {
  grantBucket(role, storage.uploads, access.uploads, () => "*");
  grantBucket(role, storage.data, access.data, dataFolder);
  grantBucket(role, storage.results, access.results, (table) => `${resultsPrefix("*", table as ResultTable)}*`);
  if (access.publishes) allow(role, ["events:PutEvents"], [storage.bus.eventBusArn]);

  const notStudents = { "ForAllValues:StringNotLike": { "dynamodb:LeadingKeys": ["*#student#*"] } };
  allow(role, TABLE_ACTIONS, [storage.table.tableArn], access.studentRows ? undefined : notStudents);
}

function grantBucket(
  role: iam.Role,
  bucket: s3.Bucket,
  reach: Reach<string> | undefined,
  patternOf: (folder: string) => string,
): void {
  if (reach === undefined) return;
  const levels: [pattern: string, Level][] =
    typeof reach === "string"
      ? [["*", reach]]
      : Object.entries(reach).map(([folder, level]) => [patternOf(folder), level!]);
  for (const [pattern, level] of levels) allow(role, OBJECT_ACTIONS[level], [bucket.arnForObjects(pattern)]);
  // Without this, S3 answers 403 for a key that is merely absent.
  allow(role, ["s3:ListBucket"], [bucket.bucketArn]);
  if (levels.some(([, level]) => level === "purge")) allow(role, ["s3:ListBucketVersions"], [bucket.bucketArn]);
}

/** Every data key is `<institution>/<folder>/…`. */
function dataFolder(kind: string): string {
  const keyOf = dataKeys[kind as keyof typeof dataKeys] as (...parts: string[]) => string;
  return `*/${keyOf(...Array<string>(keyOf.length).fill("any")).split("/")[1]}/*`;
}
