/** Stands for Batch and SageMaker. A job waits until `runAll`, which runs the files that synthesis staged for the image. */
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { type Call, jsonReply, type Reply } from "./calls.ts";
import { credentialsOf } from "./functions.ts";
import { type Json, ROOT, readJson, type Template } from "./template.ts";

export type Job = { name: string; input: Json; role: string; done: boolean };
export type Jobs = { submitted: Job[]; answer(call: Call): Reply; runAll(): Promise<void> };

export function createJobs(template: Template, endpoint: () => string): Jobs {
  const submitted: Job[] = [];
  const containerOf = ({ jobDefinition }: Json): Json =>
    template.ofType("Batch::JobDefinition").find(({ arn }) => arn === jobDefinition)!.props.ContainerProperties;

  const operations: Record<string, (input: Json) => Reply> = {
    CreateTrainingJob(input) {
      submitted.push({ name: input.TrainingJobName, input, role: input.RoleArn, done: false });
      return jsonReply({});
    },
    DescribeTrainingJob({ TrainingJobName }) {
      const job = submitted.find(({ name }) => name === TrainingJobName);
      if (!job) return jsonReply({ __type: "ValidationException", message: "Requested resource not found." }, 400);
      const [TrainingJobStatus, SecondaryStatus] = job.done ? ["Completed", "Completed"] : ["InProgress", "Pending"];
      return jsonReply({ TrainingJobStatus, SecondaryStatus });
    },
    SubmitJob(input) {
      submitted.push({ name: input.jobName, input, role: containerOf(input).JobRoleArn, done: false });
      return jsonReply({});
    },
    ListJobs({ jobQueue, filters }) {
      const found = submitted.filter(
        ({ name, input }) => input.jobQueue === jobQueue && filters[0].values.includes(name),
      );
      const jobSummaryList = found.map(({ name, done }) => ({
        jobName: name,
        status: done ? "SUCCEEDED" : "RUNNABLE",
      }));
      return jsonReply({ jobSummaryList });
    },
  };

  async function runContainer(words: string[], variables: Json): Promise<void> {
    const [image] = Object.values<Json>(readJson(template.folder, "Earlymark.assets.json").dockerImages);
    const cwd = join(template.folder, image.source.directory);
    if (!existsSync(join(cwd, "node_modules"))) symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"));
    const env = { ...variables, ...credentialsOf("trainer", endpoint()) };
    await promisify(execFile)(process.execPath, ["functions/trainer.ts", ...words], { cwd, env });
  }

  async function runOnSageMaker({ HyperParameters, Environment }: Json): Promise<void> {
    const root = mkdtempSync(join(template.folder, "ml-"));
    mkdirSync(join(root, "input/config"), { recursive: true });
    writeFileSync(join(root, "input/config/hyperparameters.json"), JSON.stringify(HyperParameters));
    await runContainer(["train"], { ...Environment, EARLYMARK_ML_ROOT: root });
  }

  async function runOnBatch(input: Json): Promise<void> {
    const variables = Object.fromEntries([
      ...containerOf(input).Environment.map(({ Name, Value }: Json) => [Name, Value]),
      ...input.containerOverrides.environment.map(({ name, value }: Json) => [name, value]),
    ]);
    for (let part = 0; part < (input.arrayProperties?.size ?? 1); part++) {
      await runContainer([], {
        ...variables,
        ...(input.arrayProperties && { AWS_BATCH_JOB_ARRAY_INDEX: String(part) }),
      });
    }
  }

  return {
    submitted,
    answer: ({ operation, input }) => operations[operation]!(input),
    async runAll() {
      for (const job of submitted.filter(({ done }) => !done)) {
        await (job.input.jobName ? runOnBatch : runOnSageMaker)(job.input);
        job.done = true;
      }
    },
  };
}
