import type { JSX } from "preact";
import type { ApiModel, Client } from "../../shared/api/client.ts";
import { counted } from "../../shared/reports/counted.ts";
import { decimal } from "../../shared/reports/format.ts";
import { useSigned } from "../context.ts";
import { linkTo } from "../links.ts";
import { useAction, useLoaded } from "../loading.ts";
import { Document } from "../parts/document.tsx";
import { Card, Page, Table } from "../parts/frame.tsx";
import { Empty, Failure, When } from "../parts/states.tsx";
import { date } from "../words.ts";

export function Models(): JSX.Element {
  const isAdmin = useSigned().me.role === "admin";
  const models = useLoaded(
    (client) => client.models(),
    [],
    (all) => all.some(({ pinned, promoted }) => pinned && !promoted),
  );
  const action = useAction();
  const change = (work: (client: Client) => Promise<unknown>) => (): Promise<void> =>
    action.run(work).then(models.reload);
  const canRollBack = isAdmin && (models.value?.length ?? 0) > 1;
  return (
    <Page
      title="Models"
      about="The best candidate serves unless one is pinned. Each has a card on its accuracy, fairness and limits."
      tools={
        canRollBack && (
          <button type="button" onClick={change((client) => client.rollBack())}>
            Roll back
          </button>
        )
      }
    >
      <Failure error={action.error} />
      <When loaded={models}>
        {(all) =>
          all.length === 0 ? (
            <div class="card">
              <Empty title="There is no model until something is uploaded" />
            </div>
          ) : (
            all.map((model) => (
              <Card
                key={model.id}
                title={`${model.recipe}${model.promoted ? ", serving now" : ""}${model.pinned ? ", pinned" : ""}`}
                about={originOf(model)}
                tools={
                  <>
                    <a class="button" href={linkTo("models", { id: model.id })}>
                      Card and fairness
                    </a>
                    {isAdmin && (
                      <button type="button" onClick={change((client) => client.pin(model.pinned ? null : model.id))}>
                        {model.pinned ? "Unpin" : "Pin"}
                      </button>
                    )}
                  </>
                }
              >
                {model.candidates.length > 0 && (
                  <Table
                    label={`Candidates for ${model.id}`}
                    rows={model.candidates}
                    columns={[
                      { title: "Candidate", cell: ({ recipe }) => recipe },
                      { title: "AUC", cell: ({ auc }) => decimal(auc) },
                      { title: "Calibration error", cell: ({ ece }) => decimal(ece) },
                      { title: "Verdict", wide: true, cell: ({ verdict }) => verdict },
                    ]}
                  />
                )}
              </Card>
            ))
          )
        }
      </When>
    </Page>
  );
}

export function Model({ id }: { id: string }): JSX.Element {
  return (
    <Page title="Model card" about={<a href={linkTo("models")}>All models</a>}>
      <Document title={`Model card ${id}`} path={`/models/${encodeURIComponent(id)}/card`} />
    </Page>
  );
}

function originOf({ id, calibrated, trained_at, trained_on }: ApiModel): string {
  if (!calibrated || trained_at === null) return `Not calibrated for this institution · ${id}`;
  return `Trained on ${date(trained_at)}, on ${counted(trained_on.enrolments, "enrolment")} from ${trained_on.terms.join(", ")} · ${id}`;
}
