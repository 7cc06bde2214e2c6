import { describe, expect, onTestFinished, test, vi } from "vitest";
import { dispatch } from "../../cli/runtime/dispatch.ts";
import { trainNetwork } from "../../shared/pipeline/network-job.ts";
import { deliver } from "../../shared/pipeline/stage.ts";
import { launch } from "../../shared/pipeline/stages/launch.ts";
import { readStatus } from "../../shared/pipeline/status.ts";
import { readModel } from "../../shared/storage/models.ts";
import { storeOf } from "../../shared/storage/store.ts";
import { openPipeline } from "../helpers/pipeline.ts";
import { attemptsDecide, exportWhere, firstMarkDecides } from "./history.ts";

/** Like Batch, it takes every submission, even of a name that it has. Jobs stay queued until the test moves them. */
function manualRunner() {
  const submitted = [];
  return {
    submitted,
    async submit(request) {
      submitted.push({ ...request, status: { state: "queued", cause: null } });
    },
    async describe(name) {
      return submitted.find((job) => job.name === name)?.status;
    },
  };
}

function deployment({ jobs = manualRunner(), ...options } = {}) {
  const pipeline = openPipeline({ ...options, settings: { network: "always", maxJobs: 1 } });
  const { platform, runtime, store } = pipeline;
  platform.jobs = jobs;

  /** Runs the pipeline until nothing but the watch on jobs is left, and that has had two more turns. */
  async function settle() {
    for (let turn = 0; turn < 3; turn++) {
      await dispatch(runtime, () => true);
      await new Promise((resolve) => setTimeout(resolve, 25));
    }
    await dispatch(runtime, () => true);
  }

  return {
    ...pipeline,
    jobs,
    settle,
    async upload(path = exportWhere(attemptsDecide, { students: 40 })) {
      await pipeline.submit(path);
      await settle();
    },
    network: async () => (await readStatus(store)).jobs.find(({ deep }) => deep),
    /** Does what the job's process would, and gives what it printed. */
    async work(job, { name = job.name, wanted = {}, onProgress = () => {} } = {}) {
      const printed = [];
      const progress = (line) => onProgress(line, printed.push(line));
      const { parameters } = job;
      const own = { store: storeOf(platform, parameters.institution), signal: new AbortController().signal };
      await trainNetwork({ ...own, name, parameters, wanted, progress });
      return printed.join("\n");
    },
  };
}

describe("a job that does not finish", () => {
  async function expectTreesToServe({ store, scores }, cause) {
    const { model_id, jobs, uploads, failures } = await readStatus(store);
    expect(jobs).toMatchObject([
      { deep: false, state: "trained", model_id },
      { deep: true, state: "failed", cause: expect.stringContaining(cause) },
    ]);
    expect([uploads[0].state, failures]).toEqual(["done", []]);
    expect((await scores()).map((score) => score.model_id)).toEqual(Array(40).fill(model_id));
  }

  test("shows the service's cause, and is tried again after the next upload", async () => {
    const site = deployment();
    await site.upload();
    site.jobs.submitted[0].status = { state: "failed", cause: "The job timed out." };
    await site.drain();
    await expectTreesToServe(site, "The job timed out.");

    await site.upload();
    expect(site.jobs.submitted.map(({ name }) => name.at(-1))).toEqual(["1", "2"]);
  });

  test("shows its own cause where the service knows only an exit status", async () => {
    const site = deployment();
    await site.upload();
    const [job] = site.jobs.submitted;
    job.status = { state: "running", cause: null };
    await expect(site.work(job, { wanted: { requireGpu: true } })).rejects.toThrow();
    await site.settle();
    job.status = { state: "failed", cause: "Batch reports: exit status 1" };
    await site.drain();
    await expectTreesToServe(site, "A GPU was required and none was found");
  });

  test("shows as waiting, and then as never scheduled", async () => {
    const site = deployment();
    await site.upload();
    expect(await site.network()).toMatchObject({ state: "planned", cause: "The job is waiting for a machine." });
    expect(await site.scores()).toHaveLength(40);

    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 13 * 3_600_000, shouldAdvanceTime: true });
    onTestFinished(() => vi.useRealTimers());
    await site.drain();
    await expectTreesToServe(site, "not scheduled in 12 hours. Check the account's GPU quota.");
  });

  test("shows why the service refused it", async () => {
    const submit = () => Promise.reject(new Error("SageMaker has no quota left for the job."));
    const site = deployment({ jobs: { ...manualRunner(), submit } });
    await site.upload();
    await expectTreesToServe(site, "no quota left");
  });
});

describe("launching", () => {
  test("submits one job for duplicate messages that arrive together, and follows it with one", async () => {
    const site = deployment();
    await site.submit(exportWhere(attemptsDecide, { students: 40 }));
    const describeJob = site.jobs.describe;
    const held = Promise.withResolvers();
    // The first message is held between asking for the job and submitting it, while its duplicates arrive.
    site.jobs.describe = async (name) => {
      site.jobs.describe = describeJob;
      const detail = { institution: "default", model: (await site.network()).model_id };
      const event = { type: "job-due", detail };
      await Promise.all(["a", "b", "c"].map((id) => deliver(launch, { id, event, deliveries: 1 }, site.runtime)));
      held.resolve(name);
    };
    await site.settle();

    expect(site.jobs.submitted.map(({ name }) => name)).toEqual([await held.promise]);
    const { ready, delayed } = site.platform.queue.backlog();
    expect(ready + delayed).toBe(1);
  });

  test("submits one job for many exports that arrive together", async () => {
    const site = deployment();
    for (const course of ["AAA", "BBB", "CCC", "DDD"]) {
      await site.submit(exportWhere(attemptsDecide, { students: 20, course }));
    }
    await site.settle();
    expect(site.jobs.submitted.map(({ parameters }) => parameters.model)).toEqual([(await site.network()).model_id]);
    expect(await site.scores()).toHaveLength(80);
  });

  test("keeps to the cap across institutions, and starts the next job when one ends", async () => {
    const north = deployment({ institution: "north" });
    const south = deployment({ institution: "south", folder: north.folder, jobs: north.jobs });
    const submittedFor = () => north.jobs.submitted.map(({ parameters }) => parameters.institution);
    await north.upload();
    await south.upload();
    expect(submittedFor()).toEqual(["north"]);
    expect(await south.network()).toMatchObject({ state: "planned", cause: "Other jobs hold every slot." });

    const [job] = north.jobs.submitted;
    job.status = { state: "running", cause: null };
    await north.work(job);
    await south.settle();
    expect([(await north.network()).state, submittedFor()]).toEqual(["trained", ["north"]]);

    job.status = { state: "succeeded", cause: null };
    await south.settle();
    expect(submittedFor()).toEqual(["north", "south"]);
  });
});

describe("a finished job", () => {
  test("changes no score unless the network did better, and is never trained twice", async () => {
    const site = deployment();
    await site.upload();
    const before = await site.scores();
    const [job] = site.jobs.submitted;

    const started = Promise.withResolvers();
    const [first, rival] = await Promise.all([
      site.work(job, { onProgress: (line) => line.startsWith("Epoch") && started.resolve() }),
      started.promise.then(() => site.work(job, { name: "rival" })),
    ]);
    const again = await site.work(job);
    await site.drain();

    expect([first, rival, again].map((printed) => printed.includes("Epoch"))).toEqual([true, false, false]);
    const network = await site.network();
    expect(network).toMatchObject({ state: "trained", cause: null, device: "CPU (wasm)" });
    expect((await readModel(site.store, network.model_id)).candidates.map(({ recipe }) => recipe)).toContain(
      "attention",
    );
    expect(await site.scores()).toEqual(before);
  });

  test("takes over when the network did better, and gives reasons", async () => {
    const site = deployment();
    await site.upload(exportWhere(firstMarkDecides, { students: 150 }));
    await site.work(site.jobs.submitted[0]);
    await site.drain();

    const { model_id } = await site.network();
    expect((await readModel(site.store, model_id)).recipe).toContain("attention");
    const scores = await site.scores();
    expect(scores.map((score) => score.model_id)).toEqual(Array(150).fill(model_id));
    // Half the class fails. Those just under 50 are at the class average, so nothing can be said of their first mark.
    const riskiest = scores.toSorted((a, b) => b.risk - a.risk).slice(0, 50);
    for (const { reasons } of riskiest) expect(reasons[0]).toMatch(/Scored \d+ out of 100 on TMA 1/);
  });
});
