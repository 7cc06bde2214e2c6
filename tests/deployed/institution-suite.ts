/** What onboarding adds, and how far each institution's roles reach. */
import { describe, expect, test } from "vitest";
import { RESULT_TABLES } from "../../shared/storage/tables.ts";
import { policiesOf } from "./deployment.ts";
import { isAllowed } from "./iam.ts";
import { ACCOUNT, REGION } from "./template.ts";

const OFFICER = "arn:aws:iam::111122223333:role/registry";

export const INSTITUTIONS = {
  north: { administrator: "admin@north.example", dataOfficers: [OFFICER] },
  // Its id starts with another's.
  "north-west": {},
  south: { systems: { sis: "uploader" } },
  east: {},
  open: {},
};

export function describeInstitutions(template) {
  const [north] = template.nested;
  const { ResultsBucket, UploadsBucket } = template.outputs;
  const policies = policiesOf(template);
  const may = (role, action, resource, context) => isAllowed(policies.get(role), { action, resource, context });

  describe("an institution", () => {
    test("gets its groups, its first administrator and a role that trusts its data officer", () => {
      const groups = north.ofType("Cognito::UserPoolGroup");
      expect(groups.map(({ props }) => props.GroupName)).toEqual(["north:reader", "north:uploader", "north:admin"]);
      const [user] = north.ofType("Cognito::UserPoolUser");
      expect(user.props.Username).toBe("admin@north.example");
      const [membership] = north.ofType("Cognito::UserPoolUserToGroupAttachment");
      expect(membership.props).toMatchObject({ Username: user.ref, GroupName: groups[2].ref });

      const [officer] = north.ofType("IAM::Role");
      expect(officer.props.AssumeRolePolicyDocument.Statement).toMatchObject([{ Principal: { AWS: OFFICER } }]);
    });

    test("has a Glue table for each result table, over its own prefix", () => {
      const tables = Object.fromEntries(
        north.ofType("Glue::Table").map(({ props }) => [props.TableInput.Name, props.TableInput.StorageDescriptor]),
      );
      expect(Object.keys(tables)).toEqual(Object.keys(RESULT_TABLES));
      for (const [name, { Location, Columns }] of Object.entries(tables)) {
        expect(Location).toBe(`s3://${ResultsBucket}/north/${name}/`);
        // Athena matches a file's columns by their names in small letters.
        expect(Columns.map(({ Name }) => Name.toLowerCase())).toEqual(Object.keys(RESULT_TABLES[name]));
      }
      expect(tables.scores.Columns).toContainEqual({ Name: "reasons", Type: "array<string>" });
      expect(tables.bags.Columns.at(-1).Type).toMatch(/^array<struct<assessment:string,.*score:double,.*>>$/);
    });

    test.each([
      ["north", true],
      ["north-west", false],
    ])("lets north's roles reach %s: %s", (other, allowed) => {
      const arn = (service, resource) => `arn:aws:${service}:${REGION}:${ACCOUNT}:${resource}`;
      const database = `earlymark_${other.replace("-", "_")}`;
      const answers = [
        may("north.DataOfficer", "s3:PutObject", `arn:aws:s3:::${UploadsBucket}/${other}/term/a.csv`),
        may("north.DataOfficer", "s3:ListBucket", `arn:aws:s3:::${UploadsBucket}`, { "s3:prefix": [`${other}/`] }),
        may("north.Analyst", "s3:GetObject", `arn:aws:s3:::${ResultsBucket}/${other}/scores/a.parquet`),
        may("north.Analyst", "s3:ListBucket", `arn:aws:s3:::${ResultsBucket}`, { "s3:prefix": [`${other}/scores/`] }),
        may("north.Analyst", "glue:GetTable", arn("glue", `table/${database}/scores`)),
        may("north.Analyst", "athena:StartQueryExecution", arn("athena", `workgroup/earlymark-${other}`)),
      ];
      expect(answers).toEqual(answers.map(() => allowed));
    });

    test("has roles that can neither read raw uploads nor change results", () => {
      expect(may("north.DataOfficer", "s3:GetObject", `arn:aws:s3:::${UploadsBucket}/north/a.csv`)).toBe(false);
      expect(may("north.Analyst", "s3:GetObject", `arn:aws:s3:::${UploadsBucket}/north/a.csv`)).toBe(false);
      expect(may("north.Analyst", "s3:PutObject", `arn:aws:s3:::${ResultsBucket}/north/scores/a`)).toBe(false);
    });

    test("has student rows that only the functions that need them can reach", () => {
      const [{ arn }] = template.ofType("DynamoDB::Table");
      const reads = (name, partition) => may(name, "dynamodb:Query", arn, { "dynamodb:LeadingKeys": [partition] });
      expect([reads("api", "north#student#1"), reads("train", "north#student#1")]).toEqual([true, false]);
      expect(reads("train", "north#models")).toBe(true);
    });
  });
}
