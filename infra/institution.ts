import { Aws, NestedStack, Size } from "aws-cdk-lib";
import { CfnWorkGroup } from "aws-cdk-lib/aws-athena";
import * as iam from "aws-cdk-lib/aws-iam";
import type * as s3 from "aws-cdk-lib/aws-s3";
import type { Construct } from "constructs";
import { addCatalogue } from "./catalogue.ts";
import { allow } from "./grants.ts";
import { excuse } from "./nag.ts";
import type { InstitutionSettings } from "./settings.ts";
import type { SignIn } from "./sign-in.ts";
import type { Storage } from "./storage.ts";

/** At $5 a terabyte, no query can cost more than five cents. */
const SCAN_LIMIT = Size.gibibytes(10);

const QUERY_ACTIONS = [
  "athena:StartQueryExecution",
  "athena:StopQueryExecution",
  "athena:GetQueryExecution",
  "athena:BatchGetQueryExecution",
  "athena:ListQueryExecutions",
  "athena:GetQueryResults",
  "athena:GetQueryResultsStream",
  "athena:GetWorkGroup",
];
const CATALOGUE_ACTIONS = [
  "glue:GetDatabase",
  "glue:GetDatabases",
  "glue:GetTable",
  "glue:GetTables",
  "glue:GetPartitions",
];
/** Athena answers these from Glue, and so only as far as the role's rights there go. */
const BROWSE_ACTIONS = [
  "athena:GetDataCatalog",
  "athena:GetDatabase",
  "athena:ListDatabases",
  "athena:GetTableMetadata",
  "athena:ListTableMetadata",
];
const WRITE_ACTIONS = ["s3:PutObject", "s3:AbortMultipartUpload"];

export type InstitutionProps = InstitutionSettings & {
  institution: string;
  /** Starts the names of its database and workgroup. */
  deployment: string;
  storage: Storage;
  signIn: SignIn;
};

/** All that one institution adds. It is a stack of its own because a stack holds only 500 resources. */
export class Institution extends NestedStack {
  readonly dataOfficer: iam.Role;
  readonly analyst: iam.Role;
  private readonly prefix: string;

  constructor(scope: Construct, id: string, props: InstitutionProps) {
    super(scope, id);
    const { institution, storage } = props;
    this.prefix = `${institution}/`;
    props.signIn.admit(this, institution, props.administrator);

    this.dataOfficer = this.role("DataOfficer", props.dataOfficers);
    this.allowInPrefix(this.dataOfficer, storage.uploads, WRITE_ACTIONS);

    const name = `${props.deployment}-${institution}`;
    const database = name.replaceAll("-", "_");
    addCatalogue(this, database, institution, storage.results);
    new CfnWorkGroup(this, "Workgroup", {
      name,
      recursiveDeleteOption: true,
      workGroupConfiguration: {
        enforceWorkGroupConfiguration: true,
        bytesScannedCutoffPerQuery: SCAN_LIMIT.toBytes(),
        publishCloudWatchMetricsEnabled: false,
        resultConfiguration: {
          outputLocation: storage.queries.s3UrlForObject(this.prefix),
          encryptionConfiguration: { encryptionOption: "SSE_S3" },
        },
      },
    });

    const arn = (service: string, resource: string): string => this.formatArn({ service, resource });
    const tables = arn("glue", `table/${database}/*`);
    this.analyst = this.role("Analyst", props.analysts);
    allow(this.analyst, QUERY_ACTIONS, [arn("athena", `workgroup/${name}`)]);
    allow(this.analyst, BROWSE_ACTIONS, [arn("athena", "datacatalog/AwsDataCatalog")]);
    allow(this.analyst, CATALOGUE_ACTIONS, [arn("glue", "catalog"), arn("glue", `database/${database}`), tables]);
    allow(this.analyst, ["s3:GetBucketLocation"], [storage.results.bucketArn, storage.queries.bucketArn]);
    this.allowInPrefix(this.analyst, storage.results, ["s3:GetObject"]);
    this.allowInPrefix(this.analyst, storage.queries, [
      "s3:GetObject",
      "s3:ListMultipartUploadParts",
      ...WRITE_ACTIONS,
    ]);
  }

  private role(id: string, trusted: string[]): iam.Role {
    const principals = trusted.map((arn) => new iam.ArnPrincipal(arn));
    const assumedBy =
      principals.length > 0 ? new iam.CompositePrincipal(...principals) : new iam.AccountPrincipal(Aws.ACCOUNT_ID);
    const role = new iam.Role(this, id, { assumedBy });
    excuse(role, { IAM5: "Each wildcard lies within the institution's own prefix or its own database." });
    return role;
  }

  private allowInPrefix(role: iam.Role, bucket: s3.Bucket, actions: string[]): void {
    allow(role, actions, [bucket.arnForObjects(`${this.prefix}*`)]);
    allow(role, ["s3:ListBucket"], [bucket.bucketArn], { StringLike: { "s3:prefix": `${this.prefix}*` } });
  }
}
