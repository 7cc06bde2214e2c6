import { type BatchClient, type JobSummary, paginateListJobs, SubmitJobCommand } from "@aws-sdk/client-batch";
import type { JobRunner, JobStatus } from "../ports.ts";

const NO_GPU = "No GPU instance could be started. Check the account's EC2 quota for G instances, which starts at 0.";

/** Batch gives its reasons as text. These are the ones that need explaining. */
const EXPLANATIONS: [RegExp, string][] = [
  [/CAPACITY:/, NO_GPU],
  [/MISCONFIGURATION:/, "The compute environment cannot schedule the job."],
  [/^Host EC2/, "The instance was taken away, as spot instances can be."],
  [/duration exceeded timeout/, "The job timed out."],
];

const BEST_FIRST: JobStatus["state"][] = ["succeeded", "running", "queued", "failed"];

type Lane = { jobQueue: string; jobDefinition: string };

/**
 * Batch lets names repeat and forgets a job some days after it ends, so two submissions at the same moment, or far
 * apart, can both start. The trainer's lease is what keeps them from training twice.
 */
export function batchJobRunner(client: BatchClient, lanes: { gpu: Lane; cpu: Lane }): JobRunner {
  async function describe(name: string): Promise<JobStatus | undefined> {
    const statuses: JobStatus[] = [];
    const filters = [{ name: "JOB_NAME", values: [name] }];
    for (const { jobQueue } of Object.values(lanes)) {
      for await (const { jobSummaryList = [] } of paginateListJobs({ client }, { jobQueue, filters })) {
        // The filter ignores case.
        statuses.push(...jobSummaryList.filter((job) => job.jobName === name).map(statusOf));
      }
    }
    return statuses.sort((a, b) => BEST_FIRST.indexOf(a.state) - BEST_FIRST.indexOf(b.state))[0];
  }

  return {
    describe,
    async submit({ name, parameters, parts = 1, cpu }) {
      if (await describe(name)) return;
      const containerOverrides = { environment: [{ name: "EARLYMARK_JOB", value: JSON.stringify(parameters) }] };
      // An array holds two jobs at least.
      const arrayProperties = parts > 1 ? { size: parts } : undefined;
      const lane = cpu ? lanes.cpu : lanes.gpu;
      await client.send(new SubmitJobCommand({ jobName: name, ...lane, containerOverrides, arrayProperties }));
    },
  };
}

function statusOf(job: JobSummary): JobStatus {
  // An array's parent never starts: it is pending until its last part has ended.
  const { RUNNING = 0, SUCCEEDED = 0, FAILED = 0 } = job.arrayProperties?.statusSummary ?? {};
  const started = job.startedAt !== undefined || RUNNING + SUCCEEDED + FAILED > 0;
  switch (job.status) {
    case "PENDING":
      return { state: started ? "running" : "queued", cause: null };
    case "SUCCEEDED":
      return { state: "succeeded", cause: null };
    case "RUNNING":
      return { state: "running", cause: null };
    case "FAILED":
      return { state: "failed", cause: [started ? "" : "The job never ran.", causeOf(job)].join(" ").trim() };
    default:
      return { state: "queued", cause: causeOf(job) || null };
  }
}

function causeOf({ statusReason = "", container }: JobSummary): string {
  const explanation = EXPLANATIONS.find(([pattern]) => pattern.test(statusReason))?.[1] ?? "";
  const exit = container?.exitCode ? `exit status ${container.exitCode}` : "";
  const reported = [statusReason, container?.reason, exit].filter(Boolean).join("; ");
  return reported && `${explanation} Batch reports: ${reported}`.trim();
}
