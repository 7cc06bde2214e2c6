/** Reads a signed request off the wire: who sent it, and what IAM would ask of it. */
import type { IncomingHttpHeaders } from "node:http";
import type { Need } from "./iam.ts";
import { ACCOUNT, type Json, REGION } from "./template.ts";

export type Wire = { method: string; url: URL; headers: IncomingHttpHeaders; body: Buffer };
export type Reply = { status: number; headers: IncomingHttpHeaders; body: Buffer | string };

export type Call = {
  /** The access key id, which here is the name of the function or role. */
  caller: string;
  service: string;
  operation: string;
  needs: Need[];
  /** The request's JSON, or S3's bucket and key. */
  input: Json;
};

type Reading = Pick<Call, "operation" | "needs" | "input">;

const arn = (service: string, resource: string): string => `arn:aws:${service}:${REGION}:${ACCOUNT}:${resource}`;

export async function readCall(wire: Wire): Promise<Call> {
  const type = wire.headers["content-type"] ?? "";
  // A presigned POST acts with its signer's rights.
  const form = type.startsWith("multipart/form-data")
    ? await new Response(wire.body, { headers: { "content-type": type } }).formData()
    : undefined;
  const credential = form?.get("X-Amz-Credential") ?? wire.headers.authorization!.split("Credential=")[1];
  const [caller = "", , , service = ""] = String(credential).split(/[/,]/);
  return { caller, service, ...(service === "s3" ? readS3(wire, form) : readJsonCall(service, wire)) };
}

function readS3({ method, url, headers, body }: Wire, form: FormData | undefined): Reading {
  const [, bucket, ...path] = url.pathname.split("/");
  const key = form ? String(form.get("key")) : decodeURIComponent(path.join("/"));
  const on = (action: string, object?: string): Need => ({
    action: `s3:${action}`,
    resource: `arn:aws:s3:::${bucket}${object === undefined ? "" : `/${object}`}`,
    context: { "s3:prefix": url.searchParams.getAll("prefix") },
  });
  const call = (operation: string, ...needs: Need[]): Reading => ({ operation, needs, input: { bucket, key } });

  if (url.searchParams.has("list-type")) return call("ListObjectsV2", on("ListBucket"));
  if (url.searchParams.has("versions")) return call("ListObjectVersions", on("ListBucketVersions"));
  if (url.searchParams.has("delete")) {
    const objects = [...body.toString().matchAll(/<Key>(.*?)<\/Key>(<VersionId>)?/g)];
    return call(
      "DeleteObjects",
      ...objects.map(([, each, id]) => on(id ? "DeleteObjectVersion" : "DeleteObject", each)),
    );
  }
  if (form || method === "PUT") {
    return call("PutObject", on("PutObject", key), ...(headers["if-match"] ? [on("GetObject", key)] : []));
  }
  if (method === "GET") return call("GetObject", on("GetObject", key));
  if (method === "HEAD") return call("HeadObject", on("GetObject", key));
  if (method === "DELETE") return call("DeleteObject", on("DeleteObject", key));
  throw new Error(`Add S3's ${method} ${url.search} to tests/deployed/calls.ts.`);
}

/** Without this as well, S3 answers 403 where it would have answered 404. */
export function needForAbsence({ input }: Call): Need {
  return { action: "s3:ListBucket", resource: `arn:aws:s3:::${input.bucket}` };
}

function onTable(table: string, items: Json[]): Omit<Need, "action"> {
  return {
    resource: arn("dynamodb", `table/${table}`),
    context: { "dynamodb:LeadingKeys": items.map(({ pk }) => pk.S) },
  };
}

/** A need's action is the operation's own unless it names another. */
const RESOURCES: Record<string, (input: Json) => (Omit<Need, "action"> | Need)[]> = {
  "dynamodb:GetItem": ({ TableName, Key }) => [onTable(TableName, [Key])],
  "dynamodb:PutItem": ({ TableName, Item }) => [onTable(TableName, [Item])],
  "dynamodb:Query": (input) => [onTable(input.TableName, [{ pk: input.ExpressionAttributeValues[":pk"] }])],
  "dynamodb:BatchWriteItem": ({ RequestItems }) =>
    Object.entries<Json[]>(RequestItems).map(([table, writes]) =>
      onTable(
        table,
        writes.map((write) => write.PutRequest?.Item ?? write.DeleteRequest.Key),
      ),
    ),
  "events:PutEvents": ({ Entries }) =>
    Entries.map((entry: Json) => ({ resource: arn("events", `event-bus/${entry.EventBusName}`) })),
  "sqs:ChangeMessageVisibility": ({ QueueUrl }) => [{ resource: arn("sqs", QueueUrl.split("/").at(-1)) }],
  "sagemaker:DescribeTrainingJob": (job) => [{ resource: arn("sagemaker", `training-job/${job.TrainingJobName}`) }],
  "sagemaker:CreateTrainingJob": (job) => [
    { resource: arn("sagemaker", `training-job/${job.TrainingJobName}`) },
    { action: "iam:PassRole", resource: job.RoleArn, context: { "iam:PassedToService": ["sagemaker.amazonaws.com"] } },
  ],
  "batch:ListJobs": () => [{ resource: "*" }],
  "batch:SubmitJob": ({ jobQueue, jobDefinition }) =>
    [jobQueue, jobDefinition, arn("batch", "job/its-new-id")].map((resource) => ({ resource })),
};

function readJsonCall(service: string, { url, headers, body }: Wire): Reading {
  // Batch names the operation in its path, in small letters.
  const name = String(headers["x-amz-target"] ?? url.pathname)
    .split(/[./]/)
    .at(-1);
  const action = Object.keys(RESOURCES).find((known) => known.toLowerCase() === `${service}:${name}`.toLowerCase());
  if (action === undefined) throw new Error(`Add ${service}:${name} to tests/deployed/calls.ts.`);
  const input = JSON.parse(body.toString());
  return {
    operation: action.split(":")[1]!,
    input,
    needs: RESOURCES[action]!(input).map((need) => ({ action, ...need })),
  };
}

export function jsonReply(value: unknown, status = 200): Reply {
  return { status, headers: { "content-type": "application/json" }, body: JSON.stringify(value) };
}

export function refusal({ service }: Call): Reply {
  if (service !== "s3") return jsonReply({ __type: "AccessDeniedException", message: "Access Denied" }, 400);
  return { status: 403, headers: {}, body: "<Error><Code>AccessDenied</Code><Message>Access Denied</Message></Error>" };
}
