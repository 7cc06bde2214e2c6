import { afterAll } from "vitest";
import { dispatch, isIdle, LOCAL_SETTINGS } from "../../cli/runtime/dispatch.ts";
import { submitExport } from "../../cli/runtime/submit.ts";
import { createApi } from "../../shared/api/app.ts";
import { createClient } from "../../shared/api/client.ts";
import { callerWithKey, createKey } from "../../shared/api/keys.ts";
import { filesAt } from "../../shared/ingest/files.ts";
import { subscriptions } from "../../shared/pipeline/routes.ts";
import { readUploadStatus } from "../../shared/pipeline/status.ts";
import { openEmbedded } from "../../shared/platform/embedded/platform.ts";
import { readCurrentScores } from "../../shared/storage/scores.ts";
import { storeOf } from "../../shared/storage/store.ts";
import { writeSyntheticExport } from "../../shared/synthetic/export.ts";
import { scratch } from "./scratch.ts";

const opened = [];
afterAll(() => {
  for (const platform of opened) platform.close();
});

/** The real stages and API over a data folder, on this thread and with no queue delays. */
export function openPipeline({ folder = scratch(), institution = "default", settings = {}, jobCommand, rates } = {}) {
  const prompt = subscriptions("local").map((route) => ({ ...route, delaySeconds: route.delaySeconds && 0.02 }));
  const platform = openEmbedded(folder, { subscriptions: prompt, jobCommand });
  opened.push(platform);
  const store = storeOf(platform, institution);
  const runtime = { platform, settings: { ...LOCAL_SETTINGS, ...settings }, progress() {} };
  const api = createApi({
    platform,
    identify: (context) => callerWithKey(platform.table, context.req.header("authorization")),
    hasKeys: true,
    rates,
    onError: console.error,
  });
  const drain = () => dispatch(runtime, () => isIdle(platform));
  const submit = async (paths, options = {}) =>
    submitExport(store, await filesAt([paths].flat()), { options, synthetic: false });
  const key = (role = "admin") => createKey(platform.table, { institution, role });

  return {
    folder,
    platform,
    store,
    runtime,
    api,
    drain,
    submit,
    key,
    /** Uploads, runs every stage, and gives the upload's status with its report. */
    async run(paths, options) {
      const id = await submit(paths, options);
      await drain();
      return readUploadStatus(store, id);
    },
    scores: () => readCurrentScores(store),
    client: async (role) =>
      createClient({
        url: "http://localhost",
        token: await key(role),
        fetch: async (url, init) => api.request(url, init),
      }),
  };
}

/** A folder holding a small synthetic export: two finished terms and a running one, of four courses each. */
export async function syntheticExport(options = {}) {
  const folder = scratch();
  await writeSyntheticExport(folder, { students: 120, pastTerms: 2, today: TODAY, ...options });
  return folder;
}

const TODAY = new Date();
