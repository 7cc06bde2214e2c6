/** What a deployment chooses, from the `context` of cdk.json or from `-c name=value`. */
import type { App } from "aws-cdk-lib";
import { z } from "zod";
import { ROLES } from "../shared/api/access.ts";
import { INSTITUTION_ID } from "../shared/storage/keys.ts";

/** API Gateway's authoriser takes 50 audiences, and the console is one. */
const MAX_SYSTEMS = 49;

const name = z.string().regex(INSTITUTION_ID);
const NAMES = "Expected an object whose keys are up to 40 small letters, digits and hyphens";

const institution = z.strictObject({
  /** The first administrator, who is sent an invitation. */
  administrator: z.email().optional(),
  /** Programs that call the API, each with its role. */
  systems: z.record(name, z.enum(ROLES), NAMES).default({}),
  /** Who may copy files into the institution's prefix. If nobody is named, the account's own IAM policies decide. */
  dataOfficers: z.array(z.string().startsWith("arn:")).default([]),
  /** Who may query its results in Athena, likewise. */
  analysts: z.array(z.string().startsWith("arn:")).default([]),
});

const institutions = z
  .record(name, institution, NAMES)
  .refine(
    (all) => Object.values(all).flatMap(({ systems }) => Object.keys(systems)).length <= MAX_SYSTEMS,
    `A deployment holds at most ${MAX_SYSTEMS} systems`,
  )
  .refine((all) => {
    const emails = Object.values(all).flatMap(({ administrator }) => administrator?.toLowerCase() ?? []);
    return new Set(emails).size === emails.length;
  }, "A person belongs to one institution only");

const schema = z.object({
  /** Starts the names of queues, databases and workgroups. A second deployment in one region needs another. */
  stackName: z
    .string()
    .regex(/^[a-z][a-z0-9-]{0,29}$/)
    .default("earlymark"),
  trainer: z.enum(["cpu", "batch", "sagemaker"]),
  institutions: z.preprocess(parsedIfJson, institutions),
  alarmEmail: z.email().optional(),
  /** Training jobs at once, over all institutions. */
  maxJobs: z.coerce.number().int().min(1).default(1),
  /** Caps each stage, for an account whose Lambda quota is still low. SQS cannot go below 2. */
  stageConcurrency: z.coerce.number().int().min(2).max(1000).optional(),
});

/** `-c` gives text. What does not parse is left for the schema to refuse. */
function parsedIfJson(value: unknown): unknown {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

export type Settings = z.infer<typeof schema>;
export type InstitutionSettings = z.infer<typeof institution>;

export function readSettings(app: App): Settings {
  const given = Object.keys(schema.shape).map((key) => [key, app.node.tryGetContext(key)]);
  const { data, error } = schema.safeParse(Object.fromEntries(given));
  if (error) throw new Error(`The context in cdk.json is not valid.\n${z.prettifyError(error)}`);
  return data;
}
