import { type Command, Option } from "commander";
import type { Client } from "../../shared/api/client.ts";
import type { CardedModel, ListedModel } from "../../shared/audit/card.ts";
import { InputError } from "../../shared/domain/errors.ts";
import { percent, whole } from "../../shared/reports/format.ts";
import { withClient } from "../connect.ts";
import { type ClientFlags, withClientFlags } from "../options.ts";
import { aligned, figure, print, printJson } from "../output.ts";

type CardFormat = "text" | "json" | "html";

export function define(command: Command): void {
  withClientFlags(command.command("list", { isDefault: true }).description("List the models, newest first"))
    .option("--json", "print JSON")
    .action(list);
  withClientFlags(command.command("card").description("Print a model's card"))
    .argument("[id]", "the model; by default, the one that serves")
    .addOption(new Option("--format <format>", "how to print").choices(["text", "json", "html"]).default("text"))
    .action(card);
  withClientFlags(command.command("pin").description("Serve one model until it is unpinned"))
    .argument("<id>", "the model")
    .action((id: string, flags: ClientFlags) => changePin(flags, `${pathOf(id)}/pin`));
  withClientFlags(command.command("unpin").description("Serve the model that the data calls for")).action(
    (flags: ClientFlags) => changePin(flags, "/models/unpin"),
  );
  withClientFlags(command.command("rollback").description("Pin the model that served before this one")).action(
    (flags: ClientFlags) => changePin(flags, "/models/rollback"),
  );
}

async function list(flags: ClientFlags & { json?: true }): Promise<void> {
  const models = await withClient(flags, (client) => client.list<ListedModel>("/models"));
  if (flags.json) return printJson(models);
  if (models.length === 0) return print("There is no model yet.");
  const rows = models.map(({ id, recipe, candidates, trained_on, trained_at, promoted, pinned }) => [
    id,
    recipe,
    figure(candidates.find((candidate) => candidate.recipe === recipe)?.auc ?? null),
    trained_at === null ? "built in" : `${trained_at.slice(0, 10)} on ${trained_on.terms.join(", ")}`,
    [promoted && "serving", pinned && "pinned"].filter(Boolean).join(", "),
  ]);
  print(...aligned([["Model", "Recipe", "AUC", "Trained", ""], ...rows]));
}

async function card(id: string | undefined, flags: ClientFlags & { format: CardFormat }): Promise<void> {
  const model = await withClient(flags, async (client) =>
    client.call<CardedModel>("GET", pathOf(id ?? (await servingId(client)))),
  );
  if (flags.format === "json") printJson(model);
  else if (flags.format === "text") print(...linesOf(model));
  else process.stdout.write((await import("../../shared/reports/card-page.ts")).cardPage(model));
}

function linesOf({ id, recipe, candidates, card }: CardedModel): string[] {
  return [
    `Model ${id}: ${recipe}`,
    card.finding,
    ...card.cautions,
    ...aligned(candidates.map((candidate) => [candidate.recipe, candidate.verdict])),
    ...(card.served.length > 0 ? ["Its served scores, against the outcomes that followed:", ...servedLines(card)] : []),
    "For the whole card, add: --format html > card.html",
  ];
}

function servedLines({ served }: CardedModel["card"]): string[] {
  const rows = served.map(({ term, as_of, n, auc, mean_risk, at_risk_rate }) => [
    term,
    as_of,
    whole(n),
    figure(auc),
    percent(mean_risk),
    percent(at_risk_rate),
  ]);
  return aligned([["Term", "As of", "Scores", "AUC", "Mean risk", "At risk"], ...rows]);
}

async function changePin(flags: ClientFlags, path: string): Promise<void> {
  const { model_id } = await withClient(flags, (client) => client.call<{ model_id: string | null }>("POST", path));
  print(
    model_id === null
      ? "No model is pinned, so the one that the data calls for serves."
      : `Model ${model_id} is pinned, and serves until "earlymark models unpin".`,
  );
}

async function servingId(client: Client): Promise<string> {
  const { model_id } = await client.status();
  if (model_id === null) throw new InputError('No model serves yet. "earlymark status" shows what was uploaded.');
  return model_id;
}

function pathOf(id: string): string {
  return `/models/${encodeURIComponent(id)}`;
}
