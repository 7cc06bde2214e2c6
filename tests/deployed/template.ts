/** Synthesises the app, and reads its template as CloudFormation would deploy it. */
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";

export const ROOT = join(import.meta.dirname, "../..");
export const REGION = "us-east-1";
export const ACCOUNT = "000000000000";

// biome-ignore lint/suspicious/noExplicitAny: a template's shape differs with each type of resource.
export type Json = any;

/** `props` has every reference replaced by what it would stand for. */
export type Resource = { id: string; type: string; ref: string; arn: string; props: Json; raw: Json };

export type Template = {
  folder: string;
  resources: Resource[];
  ofType(type: string): Resource[];
  /** By description. */
  outputs: Record<string, string>;
  /** The templates of nested stacks. */
  nested: Template[];
};

/** Whatever asks for AWS gets a closed port on this machine. */
export const OFFLINE = {
  AWS_EC2_METADATA_DISABLED: "true",
  AWS_ACCESS_KEY_ID: "test",
  AWS_SECRET_ACCESS_KEY: "test",
  AWS_REGION: REGION,
  AWS_ENDPOINT_URL: "http://127.0.0.1:9",
  AWS_MAX_ATTEMPTS: "1",
  CDK_DISABLE_CLI_TELEMETRY: "true",
  npm_config_update_notifier: "false",
};

const run = promisify(execFile);

/** Runs `npx cdk synth`, as from a shell whose Node is the system's own. */
export async function synthesise(folder: string, context: Record<string, unknown>): Promise<Template> {
  const settings = Object.entries(context).flatMap(([name, value]) => [
    "--context",
    `${name}=${typeof value === "string" ? value : JSON.stringify(value)}`,
  ]);
  const PATH = process.env
    .PATH!.split(":")
    .filter((path) => !path.includes("node_modules"))
    .join(":");
  const env = { ...process.env, ...OFFLINE, PATH };
  await run("npx", ["--no", "--", "cdk", "synth", "--quiet", "--output", folder, ...settings], { cwd: ROOT, env });
  return readTemplate(folder);
}

/** The same app and checks in a third of the time, with no bundles. */
export async function synthesiseUnbundled(folder: string, context: Record<string, unknown>): Promise<Template> {
  const all = { ...readJson(ROOT, "cdk.json").context, ...context, "aws:cdk:bundling-stacks": [] };
  const env = { ...process.env, ...OFFLINE, CDK_OUTDIR: folder, CDK_CONTEXT_JSON: JSON.stringify(all) };
  await run(process.execPath, ["infra/app.ts"], { cwd: ROOT, env });
  return readTemplate(folder);
}

export function readJson(folder: string, file: string): Json {
  return JSON.parse(readFileSync(join(folder, file), "utf8"));
}

const PSEUDO_PARAMETERS = {
  "AWS::AccountId": ACCOUNT,
  "AWS::Partition": "aws",
  "AWS::Region": REGION,
  "AWS::StackId": `arn:aws:cloudformation:${REGION}:${ACCOUNT}:stack/earlymark/00000000-0000-0000-0000-0123456789ab`,
  "AWS::StackName": "earlymark",
  "AWS::URLSuffix": "amazonaws.com",
};

/** What `Ref` gives, and the ARN. */
function identify(id: string, { Type, Properties }: Json): [ref: string, arn: string] {
  const service = Type.split("::")[1].toLowerCase();
  const arn = (resource: string): string => `arn:aws:${service}:${REGION}:${ACCOUNT}:${resource}`;
  switch (Type) {
    case "AWS::S3::Bucket":
      return [id.toLowerCase(), `arn:aws:s3:::${id.toLowerCase()}`];
    case "AWS::DynamoDB::Table":
      return [id, arn(`table/${id}`)];
    case "AWS::Events::EventBus":
      return [Properties.Name, arn(`event-bus/${Properties.Name}`)];
    case "AWS::SQS::Queue":
      return [`https://sqs.${REGION}.amazonaws.com/${ACCOUNT}/${Properties.QueueName}`, arn(Properties.QueueName)];
    case "AWS::Cognito::UserPoolResourceServer":
      return [Properties.Identifier, arn(id)];
    case "AWS::Batch::JobQueue":
    case "AWS::Batch::JobDefinition":
      return [arn(id), arn(id)];
    default:
      return [id, arn(id)];
  }
}

export function readTemplate(folder: string, file = "Earlymark.template.json", parameters: Json = {}): Template {
  const { Resources, Outputs = {} } = readJson(folder, file);
  const refOf = (name: string): string =>
    ({ ...PSEUDO_PARAMETERS, ...parameters })[name] ?? (Resources[name] ? identify(name, Resources[name])[0] : name);
  const intrinsics: Record<string, (argument: Json) => Json> = {
    Ref: refOf,
    "Fn::GetAtt": ([id, name]) => (name.endsWith("Arn") ? identify(id, Resources[id])[1] : `${id}.${name}`),
    "Fn::GetAZs": () => [`${REGION}a`, `${REGION}b`],
    "Fn::Join": ([separator, parts]) => parts.join(separator),
    "Fn::Select": ([index, items]) => items[index],
    "Fn::Split": ([separator, text]) => text.split(separator),
    "Fn::Sub": (text) => text.replace(/\$\{(.+?)\}/g, (_: string, name: string) => refOf(name)),
  };
  function resolve(value: Json): Json {
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map(resolve);
    const entries = Object.entries(value).map(([key, inner]) => [key, resolve(inner)]);
    const [name, argument] = entries[0] ?? [];
    return intrinsics[name]?.(argument) ?? Object.fromEntries(entries);
  }

  const resources = Object.entries<Json>(Resources).map(([id, raw]): Resource => {
    const [ref, arn] = identify(id, raw);
    return { id, type: raw.Type, ref, arn, props: resolve(raw.Properties ?? {}), raw };
  });
  const ofType = (type: string): Resource[] => resources.filter((resource) => resource.type === `AWS::${type}`);
  const { files } = readJson(folder, "Earlymark.assets.json");
  return {
    folder,
    resources,
    ofType,
    outputs: Object.fromEntries(Object.values<Json>(Outputs).map((each) => [each.Description, resolve(each.Value)])),
    nested: ofType("CloudFormation::Stack").map(({ props }) =>
      readTemplate(folder, files[props.TemplateURL.match(/(\w+)\.json$/)[1]].source.path, props.Parameters),
    ),
  };
}

/** Our own functions, by their names in functions/. */
export function handlersOf(template: Template): Map<string, Resource> {
  const ours = template.ofType("Lambda::Function").filter(({ props }) => props.Description?.startsWith("Earlymark: "));
  return new Map(ours.map((handler) => [handler.props.Description.slice("Earlymark: ".length), handler]));
}

export function bundleOf({ folder }: Template, handler: Resource): string {
  return join(folder, `asset.${handler.props.Code.S3Key.replace(/\.zip$/, "")}`);
}
