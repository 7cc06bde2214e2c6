/** The training entry point as a real process, run from only the files that its image holds. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { subscriptions } from "../../shared/pipeline/routes.ts";
import { dataKeys } from "../../shared/storage/keys.ts";
import { storeOf } from "../../shared/storage/store.ts";
import { startAws } from "../helpers/aws.ts";
import { earlymark } from "../helpers/cli.ts";
import { openPipeline } from "../helpers/pipeline.ts";
import { scratch } from "../helpers/scratch.ts";
import { exportWhere, firstMarkDecides } from "./history.ts";

const REPOSITORY = join(import.meta.dirname, "../..");
const folder = scratch();
const run = ["run", exportWhere(firstMarkDecides, { students: 100 }), "--deep", "--data", folder];
let [aws, entryPoint, local, model, withoutGpu, withCpu] = [];

/** Follows the Dockerfile's COPY and ENTRYPOINT lines, with a scratch folder for /app. */
function stageImage() {
  const app = scratch();
  const dockerfile = readFileSync(join(REPOSITORY, "infra/trainer/Dockerfile"), "utf8").split("WORKDIR /app")[1];
  for (const [, words] of dockerfile.matchAll(/^COPY (.+)$/gm)) {
    const [target, ...sources] = words.split(" ").reverse();
    for (const source of sources) {
      const destination = join(app, target, target.endsWith("/") ? basename(source) : "");
      cpSync(join(REPOSITORY, source), destination, { recursive: true });
    }
  }
  symlinkSync(join(REPOSITORY, "node_modules"), join(app, "node_modules"));
  const [program, script] = JSON.parse(dockerfile.match(/^ENTRYPOINT (.+)$/m)[1]);
  expect(program).toBe("node");
  return script.replace("/app", app);
}

beforeAll(async () => {
  aws = await startAws(subscriptions("aws"));
  entryPoint = stageImage();
  withoutGpu = await earlymark(run, { env: { ...process.env, EARLYMARK_DEVICE: "gpu" } });
  withCpu = await earlymark(run);
  local = openPipeline({ folder }).store;
  model = (await local.records.models.list()).find(({ deep }) => deep);
});
afterAll(() => aws.stop());

const modelFile = ({ data, institution }) => data.get(dataKeys.model(institution, model.id, "model.json"));
const checkpoints = ({ data, institution }) => data.list(dataKeys.model(institution, model.id, "checkpoints/"));

/** Puts the local run's history on the emulators, with its network planned but not trained. */
async function plan(institution) {
  const store = storeOf(aws.platform, institution);
  const prefixes = ["default/revisions/", dataKeys.model("default", model.id, "training-set.json")];
  for (const prefix of prefixes) {
    for (const { key } of await local.data.list(prefix)) {
      await store.data.put(key.replace("default", institution), await local.data.get(key));
    }
  }
  await store.records.models.put(model.id, {
    ...model,
    state: "planned",
    lease: null,
    trainedWith: null,
    summary: null,
  });
  return store;
}

const contracts = {
  sagemaker(parameters) {
    const root = scratch();
    mkdirSync(join(root, "input/config"), { recursive: true });
    writeFileSync(join(root, "input/config/hyperparameters.json"), JSON.stringify(parameters));
    return { words: ["train"], env: { EARLYMARK_ML_ROOT: root }, failureFile: join(root, "output/failure") };
  },
  batch: (parameters) => ({ words: [], env: { EARLYMARK_JOB: JSON.stringify(parameters) } }),
};

async function runTrainer({ words, env }, { stopAt, ...extra } = {}) {
  const child = spawn(process.execPath, [entryPoint, ...words], { env: { ...process.env, ...env, ...extra } });
  let log = "";
  child.stderr.on("data", (chunk) => {
    log += chunk;
    if (stopAt && log.includes(stopAt) && !child.killed) child.kill("SIGTERM");
  });
  const [status] = await once(child, "close");
  return { status, log, epochs: log.match(/^Epoch \d+/gm) ?? [] };
}

describe("run --deep", () => {
  test("fails clearly when it is asked for a GPU and finds none, and still publishes scores", () => {
    expect(withoutGpu.status).toBe(1);
    expect(withoutGpu.stdout).toMatch(/A GPU was required and none was found[\s\S]*Published 100 scores/);
  });

  test("trains the network in a child process, and records where", () => {
    expect(withCpu).toMatchObject({ status: 0, stdout: expect.stringContaining("attention") });
    expect(model).toMatchObject({ state: "trained", attempt: 2, trainedWith: { backend: "wasm", device: "CPU" } });
  });
});

describe.each(Object.keys(contracts))("under the %s contract", (name) => {
  const jobFor = ({ institution }) => contracts[name]({ institution, model: model.id, job: "job-1" });

  test("resumes after SIGTERM, and writes the model of an unbroken local run", async () => {
    const store = await plan(name);

    const stopped = await runTrainer(jobFor(store), { stopAt: "Epoch 2" });
    expect(stopped).toMatchObject({ status: 143, log: expect.stringContaining("stopped by SIGTERM") });
    expect(await modelFile(store)).toBeUndefined();
    expect(await checkpoints(store)).not.toEqual([]);

    const retry = jobFor(store);
    const resumed = await runTrainer(retry);
    expect(resumed.status).toBe(0);
    expect(resumed.epochs[0]).not.toBe("Epoch 1");
    expect(Buffer.from(await modelFile(store)).equals(await modelFile(local))).toBe(true);
    expect(await checkpoints(store)).toEqual([]);
    expect(retry.failureFile && existsSync(retry.failureFile)).toBeFalsy();
    expect((await store.records.models.get(model.id)).trainedWith).toEqual({ backend: "wasm", device: "CPU" });
    const announced = (await aws.receive("register")).map(({ body }) => JSON.parse(body).detail);
    expect(announced).toEqual([{ institution: name, model: model.id }]);
  });

  test("fails and says why when it is asked for a GPU and finds none", async () => {
    const store = await plan(`${name}-gpu`);
    const job = jobFor(store);
    const cause = expect.stringContaining("A GPU was required and none was found");

    expect(await runTrainer(job, { EARLYMARK_DEVICE: "gpu" })).toEqual({ status: 1, log: cause, epochs: [] });
    expect(await store.records.models.get(model.id)).toMatchObject({ cause, trainedWith: null });
    if (job.failureFile) expect(readFileSync(job.failureFile, "utf8")).toEqual(cause);
  });
});

test("a job with bad parameters names them in the failure file", async () => {
  const job = contracts.sagemaker({ kind: "mystery", job: "job-1" });
  expect((await runTrainer(job)).status).toBe(1);
  expect(readFileSync(job.failureFile, "utf8")).toMatch(/parameters are not valid.*kind.*institution/);
});
