import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BatchClient, ListJobsCommand, SubmitJobCommand } from "@aws-sdk/client-batch";
import { CreateTrainingJobCommand, DescribeTrainingJobCommand, SageMakerClient } from "@aws-sdk/client-sagemaker";
import { mockClient } from "aws-sdk-client-mock";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { awsJobRunner } from "../../shared/platform/aws/jobs.ts";
import { scratch } from "../helpers/scratch.ts";
import { awsError, embedded, eventually, inAnotherProcess } from "./helpers.ts";

const JOB = { name: "train-1", parameters: { institution: "north", note: 'a "b" $c' } };
const ENV = {
  UPLOADS_BUCKET: "uploads",
  DATA_BUCKET: "data",
  RESULTS_BUCKET: "results",
  TABLE_NAME: "table",
  EVENT_BUS_NAME: "bus",
  AWS_REGION: "us-east-1",
  BATCH_JOB_QUEUE: "queue",
  BATCH_JOB_DEFINITION: "definition",
  BATCH_CPU_JOB_QUEUE: "cpu-queue",
  BATCH_CPU_JOB_DEFINITION: "cpu-definition",
  SAGEMAKER_CPU_INSTANCE_TYPE: "ml.m5.xlarge",
  SAGEMAKER_ROLE_ARN: "role",
  SAGEMAKER_IMAGE_URI: "image",
  SAGEMAKER_INSTANCE_TYPE: "ml.g4dn.xlarge",
  SAGEMAKER_TIMEOUT_SECONDS: "3600",
};

const batch = mockClient(BatchClient);
const sageMaker = mockClient(SageMakerClient);
const runner = (TRAINER) => awsJobRunner({ ...ENV, TRAINER });
beforeEach(() => {
  batch.reset();
  batch.on(ListJobsCommand).resolves({});
  sageMaker.reset();
});

/** A local job that logs its start, then runs until it is told how to end. */
function localJob() {
  const [log, ending] = ["log", "ending"].map((name) => join(scratch(), name));
  const code = `const [log, ending] = process.argv.slice(1);
    fs.appendFileSync(log, JSON.stringify([process.env.EARLYMARK_JOB, process.pid, process.ppid]) + "\\n");
    setInterval(() => {
      if (!fs.existsSync(ending)) process.exit(1);
      const text = fs.readFileSync(ending, "utf8");
      if (text) console.error("epoch 1\\n" + text), process.exit(text === "done" ? 0 : 3);
    }, 10);`;
  writeFileSync(ending, "");
  const finish = (cause) => writeFileSync(ending, cause ?? "done");
  onTestFinished(() => finish());
  const starts = () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n").map(JSON.parse) : []);
  return { jobCommand: [process.execPath, "-e", code, log, ending], finish, starts };
}

const sides = {
  embedded() {
    const { jobCommand, finish, starts } = localJob();
    const { jobs } = embedded(scratch(), { jobCommand });
    return { jobs, finish, started: () => starts().map(([parameters]) => JSON.parse(parameters)) };
  },

  batch() {
    const jobSummaryList = [];
    batch.on(ListJobsCommand, { jobQueue: "queue" }).callsFake(() => ({ jobSummaryList }));
    batch.on(SubmitJobCommand, { jobQueue: "queue", jobDefinition: "definition" }).callsFake((input) => {
      const { value } = input.containerOverrides.environment.find(({ name }) => name === "EARLYMARK_JOB");
      jobSummaryList.push({ jobName: input.jobName, status: "RUNNING", startedAt: 1, value });
    });
    return {
      jobs: runner("batch"),
      finish: (reason) =>
        Object.assign(jobSummaryList[0], { status: reason ? "FAILED" : "SUCCEEDED", container: { reason } }),
      started: () => jobSummaryList.map(({ value }) => JSON.parse(value)),
    };
  },

  sagemaker() {
    const created = [];
    const find = (input) => created.find((job) => job.TrainingJobName === input.TrainingJobName);
    sageMaker.on(CreateTrainingJobCommand).callsFake(async (input) => {
      if (find(input)) throw awsError("ResourceInUse");
      created.push({ ...input, TrainingJobStatus: "InProgress", SecondaryStatus: "Training" });
    });
    sageMaker
      .on(DescribeTrainingJobCommand)
      .callsFake(
        (input) => find(input) ?? Promise.reject(awsError("ValidationException", "Requested resource not found.")),
      );
    return {
      jobs: runner("sagemaker"),
      finish: (cause) =>
        Object.assign(created[0], { TrainingJobStatus: cause ? "Failed" : "Completed", FailureReason: cause }),
      started: () => created.map((job) => job.HyperParameters),
    };
  },
};

describe.each(Object.keys(sides))("the %s job runner", (name) => {
  test("runs a name once, with its parameters, however often it is submitted", async () => {
    const { jobs, finish, started } = sides[name]();
    expect(await jobs.describe(JOB.name)).toBeUndefined();

    await jobs.submit(JOB);
    await jobs.submit(JOB);
    expect(await jobs.describe(JOB.name)).toEqual({ state: "running", cause: null });
    finish();
    await eventually(async () => expect(await jobs.describe(JOB.name)).toEqual({ state: "succeeded", cause: null }));
    await jobs.submit(JOB);
    expect(started()).toEqual([JOB.parameters]);
    expect(await jobs.describe("train-2")).toBeUndefined();
  });

  test("gives the cause of a failure", async () => {
    const { jobs, finish } = sides[name]();
    await jobs.submit(JOB);
    finish("No GPU was found.");

    const failed = { state: "failed", cause: expect.stringMatching(/^.*No GPU was found\.$/) };
    await eventually(async () => expect(await jobs.describe(JOB.name)).toEqual(failed));
  });
});

describe("a local job", () => {
  test("starts once for racing submitters, and outlives them", async () => {
    const { jobCommand, finish, starts } = localJob();
    const { jobs, folder } = embedded(scratch(), { jobCommand });
    const submit = () => inAnotherProcess(folder, `await platform.jobs.submit(${JSON.stringify(JOB)})`, { jobCommand });

    expect(await Promise.all([submit().status, submit().status])).toEqual([0, 0]);
    expect((await jobs.describe(JOB.name)).state).toBe("running");
    finish();
    await eventually(async () => expect((await jobs.describe(JOB.name)).state).toBe("succeeded"));
    expect(starts()).toHaveLength(1);
  });

  test.each([
    ["alone", 1],
    ["with its supervisor", 2],
  ])("has vanished when killed %s", async (_, count) => {
    const { jobCommand, starts } = localJob();
    const { jobs } = embedded(scratch(), { jobCommand });
    await jobs.submit(JOB);
    await eventually(() => expect(starts()).toHaveLength(1));
    for (const pid of starts()[0]
      .slice(1, 1 + count)
      .reverse())
      process.kill(pid, "SIGKILL");

    const vanished = { state: "failed", cause: expect.stringContaining("vanished") };
    await eventually(async () => expect(await jobs.describe(JOB.name)).toEqual(vanished));
  });

  test("fails when its program is missing, and cannot be submitted without one", async () => {
    const { jobs } = embedded(scratch(), { jobCommand: [join(scratch(), "absent")] });
    await jobs.submit(JOB);

    await eventually(async () => expect((await jobs.describe(JOB.name)).cause).toContain("ENOENT"));
    expect(embedded().jobs).toBeNull();
  });
});

describe("Batch", () => {
  test.each([
    [{ status: "SUBMITTED" }, "queued", /^null$/],
    [{ status: "PENDING", arrayProperties: { statusSummary: { RUNNABLE: 2 } } }, "queued", /^null$/],
    [{ status: "PENDING", arrayProperties: { statusSummary: { RUNNABLE: 1, RUNNING: 1 } } }, "running", /^null$/],
    [{ status: "RUNNABLE", statusReason: "CAPACITY:INSUFFICIENT_INSTANCE_CAPACITY" }, "queued", /quota/],
    [{ status: "FAILED", statusReason: "MISCONFIGURATION:JOB_RESOURCE_REQUIREMENT" }, "failed", /never ran.*schedule/],
    [
      { status: "FAILED", startedAt: 1, statusReason: "Job attempt duration exceeded timeout" },
      "failed",
      /^The job timed out/,
    ],
    [{ status: "FAILED", startedAt: 1, statusReason: "Host EC2 (instance i-1) terminated." }, "failed", /spot/],
    [
      { status: "FAILED", startedAt: 1, container: { exitCode: 137, reason: "OutOfMemoryError" } },
      "failed",
      /Memory.*137/,
    ],
  ])("explains %j", async (job, state, cause) => {
    batch.on(ListJobsCommand).resolves({ jobSummaryList: [{ jobName: JOB.name, ...job }] });
    const status = await runner("batch").describe(JOB.name);
    expect([status.state, String(status.cause)]).toEqual([state, expect.stringMatching(cause)]);
  });

  test.each([
    [{}, { jobQueue: "queue", jobDefinition: "definition", arrayProperties: undefined }],
    [
      { cpu: true, parts: 1 },
      { jobQueue: "cpu-queue", jobDefinition: "cpu-definition", arrayProperties: undefined },
    ],
    [
      { cpu: true, parts: 16 },
      { jobQueue: "cpu-queue", arrayProperties: { size: 16 } },
    ],
  ])("submits %j to its own queue", async (wanted, sent) => {
    await runner("batch").submit({ ...JOB, ...wanted });
    expect(batch.commandCalls(SubmitJobCommand)[0].args[0].input).toMatchObject(sent);
  });

  test("finds a job in the CPU queue", async () => {
    const jobSummaryList = [{ jobName: JOB.name, status: "RUNNING" }];
    batch.on(ListJobsCommand, { jobQueue: "cpu-queue" }).resolves({ jobSummaryList });
    expect((await runner("batch").describe(JOB.name)).state).toBe("running");
  });

  test("reports the best of a name's twins, across empty pages", async () => {
    batch
      .on(ListJobsCommand, { jobQueue: "queue" })
      .resolvesOnce({ jobSummaryList: [{ jobName: JOB.name, status: "FAILED" }], nextToken: "1" })
      .resolvesOnce({ jobSummaryList: [], nextToken: "2" })
      .resolvesOnce({ jobSummaryList: [{ jobName: JOB.name, status: "SUCCEEDED" }] });
    expect((await runner("batch").describe(JOB.name)).state).toBe("succeeded");
  });
});

describe("SageMaker", () => {
  test.each([
    ["InProgress", "Pending", "queued", /capacity/],
    ["InProgress", "Interrupted", "queued", /capacity/],
    ["Stopped", "MaxRuntimeExceeded", "failed", /timed out/],
    ["Completed", "MaxRuntimeExceeded", "failed", /timed out/],
    ["Stopped", "MaxWaitTimeExceeded", "failed", /spot/],
    ["Stopped", "Stopped", "failed", /stopped/],
  ])("explains %s and %s", async (TrainingJobStatus, SecondaryStatus, state, cause) => {
    const SecondaryStatusTransitions = [{ StatusMessage: "Earlier" }, { StatusMessage: "Waiting for capacity" }];
    sageMaker
      .on(DescribeTrainingJobCommand)
      .resolves({ TrainingJobStatus, SecondaryStatus, SecondaryStatusTransitions });
    expect(await runner("sagemaker").describe(JOB.name)).toEqual({ state, cause: expect.stringMatching(cause) });
  });

  test("asks for no GPU for a CPU job", async () => {
    await runner("sagemaker").submit({ ...JOB, cpu: true, parts: 16 });
    const { ResourceConfig } = sageMaker.commandCalls(CreateTrainingJobCommand)[0].args[0].input;
    expect(ResourceConfig).toMatchObject({ InstanceType: "ml.m5.xlarge", InstanceCount: 1 });
  });

  test("names a refused quota, unless this job is the one using it", async () => {
    sageMaker.on(CreateTrainingJobCommand).rejects(awsError("ResourceLimitExceeded"));
    sageMaker
      .on(DescribeTrainingJobCommand)
      .rejectsOnce(awsError("ResourceNotFound"))
      .resolves({ TrainingJobStatus: "InProgress" });

    await expect(runner("sagemaker").submit(JOB)).rejects.toThrow(/quota.*ml\.g4dn\.xlarge/);
    await expect(runner("sagemaker").submit(JOB)).resolves.toBeUndefined();
  });
});

test("TRAINER chooses the runner, and a wrong setting fails at once", () => {
  expect(awsJobRunner({ TRAINER: "cpu" })).toBeNull();
  expect(() => awsJobRunner({ TRAINER: "gpu" })).toThrow("cpu, batch or sagemaker");
  expect(() => awsJobRunner({ TRAINER: "batch" })).toThrow("BATCH_JOB_QUEUE, BATCH_JOB_DEFINITION");
  expect(() => awsJobRunner({ ...ENV, TRAINER: "sagemaker", SAGEMAKER_TIMEOUT_SECONDS: "1h" })).toThrow("whole number");
});
