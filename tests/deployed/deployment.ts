/**
 * A synthesised template brought to life on loopback. One endpoint takes every SDK call, checks it against the
 * caller's policy as IAM would, and passes it to an emulator. The same endpoint serves the HTTP API.
 */
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, request } from "node:http";
import { buffer } from "node:stream/consumers";
import { DynamoDB } from "@aws-sdk/client-dynamodb";
import { S3 } from "@aws-sdk/client-s3";
import { type Client, createClient } from "../../shared/api/client.ts";
import { filesAt } from "../../shared/ingest/files.ts";
import { close, listen, startEmulators } from "../helpers/emulators.ts";
import { type Call, jsonReply, needForAbsence, type Reply, readCall, refusal, type Wire } from "./calls.ts";
import { createFunctions, type Functions } from "./functions.ts";
import { issueToken, personToken, serveApi } from "./gateway.ts";
import { isAllowed, type Need, type Statement, statementsOf } from "./iam.ts";
import { createJobs, type Jobs } from "./jobs.ts";
import { createQueues, type Queues } from "./queues.ts";
import { ACCOUNT, handlersOf, type Json, REGION, type Template } from "./template.ts";

/** Long enough for a quiet period and a few turns of any stage that polls. */
const SETTLE_SECONDS = 300;

export type Deployment = Pick<Functions, "runs" | "log"> & {
  url: string;
  queues: Queues;
  jobs: Jobs;
  /** Each caller's policy. A test may change it. */
  policies: Map<string, Statement[]>;
  /** Calls that IAM would have refused, as "caller action resource". They were refused here too. */
  denied: string[];
  /** A person in the group `<institution>:<role>`. */
  client(group: string): Client;
  /** Does what `aws s3 cp --recursive` would, in the institution's data officer role. */
  copy(folder: string, institution: string, prefix: string): Promise<void>;
  /** Lists the results bucket, in the role of the analyst whose prefix this is. */
  resultKeys(prefix: string): Promise<string[]>;
  /** Runs the pipeline for five minutes of the queues' time. */
  settle(): Promise<void>;
  stop(): Promise<void>;
};

export type DeploymentOptions = {
  /** Where the bundles are, if `template` was synthesised without them. */
  bundled?: Template;
  onCall?(call: Call, wire: Wire, reply: Reply): void;
};

export async function deploy(template: Template, options: DeploymentOptions = {}): Promise<Deployment> {
  const { fauxqsUrl, dynamoUrl, stop } = await startEmulators();
  await createStorage(template, fauxqsUrl, dynamoUrl);
  const functions = createFunctions(template, options.bundled ?? template, () => url);
  const queues = createQueues(template, functions.invoke);
  const jobs = createJobs(template, () => url);
  const policies = policiesOf(template);
  const denied: string[] = [];

  function permits({ caller }: Call, needs: Need[]): boolean {
    const statements = caller === "trainer" ? statementsOf(template, jobs.submitted[0]!.role) : policies.get(caller)!;
    const missing = needs.filter((need) => !isAllowed(statements, need));
    denied.push(...missing.map(({ action, resource }) => `${caller} ${action} ${resource}`));
    return missing.length === 0;
  }

  async function callS3(call: Call, wire: Wire): Promise<Reply> {
    const { bucket, key } = call.input;
    const reply = await forward(fauxqsUrl, wire);
    if (reply.status === 404 && !permits(call, [needForAbsence(call)])) return refusal(call);
    const { props } = template.ofType("S3::Bucket").find(({ ref }) => ref === bucket)!;
    const notifies = props.NotificationConfiguration?.EventBridgeConfiguration?.EventBridgeEnabled;
    if (call.operation === "PutObject" && reply.status < 300 && notifies) {
      const object = { key, size: wire.body.length, etag: reply.headers.etag?.replaceAll('"', ""), sequencer: "00" };
      const reason = wire.method === "POST" ? "POST Object" : "PutObject";
      const detail = { version: "0", bucket: { name: bucket }, object, requester: ACCOUNT, reason };
      queues.publish("default", "aws.s3", "Object Created", detail);
    }
    return reply;
  }

  const services: Record<string, (call: Call, wire: Wire) => Reply | Promise<Reply>> = {
    s3: callS3,
    dynamodb: (_, wire) => forward(dynamoUrl, wire),
    events: ({ input }) =>
      jsonReply({
        FailedEntryCount: 0,
        Entries: input.Entries.map(({ EventBusName, Source, DetailType, Detail }: Json) => ({
          EventId: queues.publish(EventBusName, Source, DetailType, JSON.parse(Detail)),
        })),
      }),
    sqs({ input }) {
      queues.changeVisibility(input.ReceiptHandle, input.VisibilityTimeout);
      return jsonReply({});
    },
    batch: jobs.answer,
    sagemaker: jobs.answer,
  };

  async function answer(wire: Wire): Promise<Reply> {
    if (wire.url.pathname === "/oauth2/token") return issueToken(template, wire);
    const signed = wire.headers.authorization?.startsWith("AWS4");
    if (!signed && wire.url.pathname.startsWith("/v1/")) return serveApi(template, functions, wire);
    const call = await readCall(wire);
    const reply = permits(call, call.needs) ? await services[call.service]!(call, wire) : refusal(call);
    options.onCall?.(call, wire, reply);
    return reply;
  }

  const server = createServer(async (incoming, response) => {
    const { method = "", headers } = incoming;
    const reply = await answer({ method, headers, url: new URL(incoming.url!, url), body: await buffer(incoming) });
    response.writeHead(reply.status, reply.headers).end(reply.body);
  });
  const url = await listen(server);

  return {
    url,
    queues,
    jobs,
    policies,
    denied,
    runs: functions.runs,
    log: functions.log,
    client: (group) => createClient({ url, token: personToken(template, [group]) }),
    settle: () => queues.advance(SETTLE_SECONDS),
    async copy(folder, institution, prefix) {
      const s3 = new S3(settingsFor(`${institution}.DataOfficer`, url));
      for (const { name, path } of await filesAt([folder])) {
        await s3.putObject({ Bucket: template.outputs.UploadsBucket, Key: prefix + name, Body: await readFile(path) });
      }
    },
    async resultKeys(Prefix) {
      const s3 = new S3(settingsFor(`${Prefix.split("/")[0]}.Analyst`, url));
      const { Contents = [] } = await s3.listObjectsV2({ Bucket: template.outputs.ResultsBucket, Prefix });
      return Contents.map(({ Key }) => Key!);
    },
    async stop() {
      functions.stop();
      await Promise.all([close(server), stop()]);
    },
  };
}

/** Functions go by their names, and an institution's roles by `<institution>.DataOfficer` and `.Analyst`. */
export function policiesOf(template: Template): Map<string, Statement[]> {
  const policies = new Map<string, Statement[]>();
  for (const [name, { props }] of handlersOf(template)) policies.set(name, statementsOf(template, props.Role));
  for (const stack of template.nested) {
    const [institution] = stack.ofType("Cognito::UserPoolGroup")[0]!.props.GroupName.split(":");
    for (const { id, arn } of stack.ofType("IAM::Role")) {
      policies.set(`${institution}.${id.replace(/[0-9A-F]{8}$/, "")}`, statementsOf(stack, arn));
    }
  }
  return policies;
}

function settingsFor(accessKeyId: string, endpoint: string) {
  return { region: REGION, endpoint, credentials: { accessKeyId, secretAccessKey: "test" } };
}

async function createStorage(template: Template, fauxqsUrl: string, dynamoUrl: string): Promise<void> {
  const s3 = new S3(settingsFor("test", fauxqsUrl));
  for (const { ref } of template.ofType("S3::Bucket")) await s3.createBucket({ Bucket: ref });
  for (const { ref, props } of template.ofType("DynamoDB::Table")) {
    const { KeySchema, AttributeDefinitions, BillingMode } = props;
    const table = { TableName: ref, KeySchema, AttributeDefinitions, BillingMode };
    await new DynamoDB(settingsFor("test", dynamoUrl)).createTable(table);
  }
}

async function forward(origin: string, { method, url, headers, body }: Wire): Promise<Reply> {
  const { expect: _, ...sent } = headers;
  const outgoing = request(origin + url.pathname + url.search, { method, headers: sent }).end(body);
  const [response] = (await once(outgoing, "response")) as [IncomingMessage];
  return { status: response.statusCode!, headers: response.headers, body: await buffer(response) };
}
