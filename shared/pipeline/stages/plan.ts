import { dataKeys, offeringId } from "../../storage/keys.ts";
import type { ModelRecord, Serving } from "../../storage/model-records.ts";
import { encodeJson } from "../../storage/objects.ts";
import { CURRENT, type OfferingRecord } from "../../storage/records.ts";
import type { Store } from "../../storage/store.ts";
import { servedBefore } from "../models.ts";
import { adoptNewestRevision } from "../offerings.ts";
import { needsScoring, type Outlook, readOutlook, wantedGrading } from "../outlook.ts";
import { emit, type Settings, type Stage } from "../stage.ts";

type Choice = Pick<Serving, "best" | "wanted" | "shortfall">;

const NOTHING_SERVED = { model: null, best: null, earlier: [], wanted: [], shortfall: null };

/** Compares what should exist with what does, and asks for the difference. Which event woke it does not matter. */
export const plan: Stage<"plan"> = {
  name: "plan",
  async handle({ institution }, { store, settings }) {
    const serving = await store.records.serving.converge(CURRENT, (current) => promote(store, settings, current));

    const offerings = await store.records.offerings.list();
    const displaced = offerings.filter(({ revision }) => revision !== null && revision.source !== serving.source);
    for (const offering of displaced) await adoptNewestRevision(store, offering);

    const models = await Promise.all(serving.wanted.map((id) => store.records.models.get(id)));
    const graded = new Map((await store.records.gradings.list()).map((grading) => [offeringId(grading), grading.id]));
    const needsGrading = (offering: OfferingRecord) =>
      wantedGrading(offering) !== (graded.get(offeringId(offering)) ?? null);
    await emit(store, [
      ...models
        .filter((model): model is ModelRecord => model?.state === "planned")
        .map(
          ({ id, deep }) => ({ type: deep ? "job-due" : "training-due", detail: { institution, model: id } }) as const,
        ),
      ...offerings
        .filter((offering) => needsScoring(offering, serving) || needsGrading(offering))
        .map(({ course, term }) => ({ type: "scoring-due", detail: { institution, course, term } }) as const),
    ]);
  },
};

/** What serves is a function of the data, the seed and the pin. Only while training is unfinished does the past count. */
async function promote(store: Store, settings: Settings, current: Serving | undefined): Promise<Serving> {
  const outlook = await readOutlook(store);
  const { source } = outlook;
  const held = current?.source === source ? current : NOTHING_SERVED;
  const { best, wanted, shortfall } = await choose(store, settings, outlook, held);
  const pin = await store.records.pin.get(CURRENT);
  const model = pin?.source === source ? pin.model : best;
  return { source, model, best, earlier: servedBefore(model, held), wanted, shortfall };
}

async function choose(store: Store, { network }: Settings, outlook: Outlook, held: Choice): Promise<Choice> {
  const { model, shortfall, fallback } = outlook;
  // More history is on its way, and its last offering will wake the planner again.
  if (outlook.building.some(({ addsHistory }) => addsHistory)) return held;
  if (model === null) return { best: fallback, wanted: [], shortfall };

  const standard = await planModel(store, outlook, model, false);
  const wantsNetwork = network === "always" || (network === "on-request" && outlook.deepRequested);
  const deep = wantsNetwork ? await planModel(store, outlook, `${model}-deep`, true) : undefined;

  // The job compares the same candidates and the network too, so another winner means that the network did better.
  const winner =
    deep?.summary && deep.summary.recipe !== standard.summary?.recipe ? deep : standard.summary ? standard : undefined;
  return {
    best: winner?.id ?? held.best ?? (standard.state === "failed" ? fallback : null),
    wanted: deep ? [standard.id, deep.id] : [standard.id],
    shortfall,
  };
}

function planModel(store: Store, outlook: Outlook, id: string, deep: boolean): Promise<ModelRecord> {
  return store.records.models.update(id, async (current) => {
    const tryAgain = current?.state === "failed" && current.endedAt! < outlook.lastReceivedAt;
    if (current !== undefined && !tryAgain) return current;
    await store.data.put(dataKeys.model(store.institution, id, "training-set.json"), encodeJson(outlook.trainingSet));
    return {
      id,
      source: outlook.source,
      deep,
      state: "planned",
      attempt: (current?.attempt ?? 0) + 1,
      lease: null,
      cause: null,
      endedAt: null,
      trainedWith: null,
      summary: null,
    };
  });
}
