/** What a job does once it has started, whether on SageMaker, on Batch or as a local process. */
import { z } from "zod";
import { messageOf } from "../domain/errors.ts";
import { BACKENDS, type WantedBackend } from "../learners/attention/backend.ts";
import type { Platform } from "../platform/ports.ts";
import { type Store, storeOf } from "../storage/store.ts";

export type Job = {
  store: Store;
  /** The same for every retry and for every part of an array. */
  name: string;
  parameters: Record<string, string>;
  /** Which part of a Batch array job this is. */
  arrayIndex: number | null;
  /** For `selectBackend`. */
  wanted: WantedBackend;
  /** Aborts when the job is told to stop: save, then throw. */
  signal: AbortSignal;
  progress: (message: string) => void;
};

/** Loaded on demand, so that one kind does not pay for another's libraries. */
const KINDS = {
  model: async () => (await import("./network-job.ts")).trainNetwork,
  study: async () => (await import("./study-job.ts")).runStudyJob,
} satisfies Record<string, () => Promise<(job: Job) => Promise<void>>>;

const parametersSchema = z
  .object({
    kind: z.enum(Object.keys(KINDS) as (keyof typeof KINDS)[]).default("model"),
    institution: z.string(),
    job: z.string(),
  })
  .catchall(z.string());

const environmentSchema = z.object({
  EARLYMARK_DEVICE: z.enum(["cpu", "gpu"]).optional(),
  EARLYMARK_BACKEND: z.enum(BACKENDS).optional(),
  AWS_BATCH_JOB_ARRAY_INDEX: z.coerce.number().int().min(0).optional(),
});

/** How a service hands a job over. */
export type Contract = {
  openPlatform(): Platform;
  /** As JSON. */
  readParameters(): string | undefined;
  /** For a service that does not read the cause from standard error. */
  reportFailure?(cause: string): void;
};

/** A shell's status for SIGTERM. A stopped job must not look like a finished one. */
const STOPPED = 143;

/** Runs this process's job and sets its exit status. The cause of a failure is the last line on standard error. */
export async function runJob(contract: Contract): Promise<void> {
  const stop = new AbortController();
  for (const signal of ["SIGTERM", "SIGINT"]) {
    process.on(signal, () => stop.abort(new Error(`The job was stopped by ${signal} before it finished.`)));
  }
  try {
    const parameters = parse("parameters", parametersSchema, JSON.parse(contract.readParameters() ?? "{}"));
    const environment = parse("environment variables", environmentSchema, process.env);
    const run = await KINDS[parameters.kind]();
    await run({
      store: storeOf(contract.openPlatform(), parameters.institution),
      name: parameters.job,
      parameters,
      arrayIndex: environment.AWS_BATCH_JOB_ARRAY_INDEX ?? null,
      wanted: { backend: environment.EARLYMARK_BACKEND, requireGpu: environment.EARLYMARK_DEVICE === "gpu" },
      signal: stop.signal,
      progress: (message) => console.error(message),
    });
  } catch (error) {
    const cause = messageOf(error).replace(/\s*\n\s*/g, " ");
    process.exitCode = stop.signal.aborted ? STOPPED : 1;
    console.error(cause);
    contract.reportFailure?.(cause);
  }
}

function parse<Value>(what: string, schema: z.ZodType<Value>, given: unknown): Value {
  const { data, error } = schema.safeParse(given);
  if (error) throw new Error(`The job's ${what} are not valid: ${z.prettifyError(error)}`);
  return data;
}
