import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Client, ExportOptions, UploadDetail } from "../../shared/api/client.ts";
import { pause } from "../../shared/api/transport.ts";
import { counted } from "../../shared/reports/counted.ts";
import { useSigned } from "../context.ts";
import { POLL_MS, useAction, useLoaded } from "../loading.ts";
import { Card, Page, Table } from "../parts/frame.tsx";
import { Mapping } from "../parts/mapping.tsx";
import { Empty, Failure, Notice, When } from "../parts/states.tsx";
import { isUnderWay, resultOf, UploadReport, UploadState } from "../parts/upload-report.tsx";
import { chosenFiles, droppedFiles, type Picked } from "../picked.ts";
import { date } from "../words.ts";

/** The files stay at hand, so that they can be sent again with a corrected mapping. */
type Sent = { id: string; files: Picked[]; options: ExportOptions; replaces?: string };

const isUseless = ({ state }: UploadDetail): boolean => ["refused", "failed", "retracted"].includes(state);

export function Upload(): JSX.Element {
  const { refreshMe } = useSigned();
  const [sent, setSent] = useState<Sent>();
  const [sending, setSending] = useState("");
  const [changes, setChanges] = useState(0);
  const action = useAction();
  const upload = useLoaded(
    async (client) => {
      const found = sent && (await client.uploadStatus(sent.id));
      if (found && !isUnderWay(found)) await refreshMe();
      return found ?? null;
    },
    [sent, changes],
    (found) => found !== null && isUnderWay(found),
  );
  const status = useLoaded(
    (client) => client.status(),
    [upload.value?.state, sent, changes],
    ({ uploads }) => uploads.some(isUnderWay),
  );

  function send(files: Picked[], options: ExportOptions, replaces?: string): Promise<void> {
    return action.run(async (client) => {
      if (files.length === 0) throw new Error("There is no file in that.");
      const id = await client.upload(files, options, setSending).finally(() => setSending(""));
      // Undoing is final, so a correction that is refused must leave the earlier reading in place.
      const isReplaced = replaces !== undefined && !isUseless(await ended(client, id));
      if (isReplaced) await client.retract(replaces);
      setSent({ id, files, options, replaces: isReplaced ? undefined : replaces });
    });
  }
  async function choose({ currentTarget: input }: JSX.TargetedEvent<HTMLInputElement>): Promise<void> {
    await send(chosenFiles(input.files!), {});
    input.value = "";
  }
  const decide = (verb: "confirm" | "retract", id: string): Promise<void> =>
    action.run((client) => client[verb](id).then(() => setChanges(changes + 1)));
  const shown = upload.value?.id === sent?.id ? upload.value : undefined;

  return (
    <Page
      title="Upload"
      about="Gradebooks from your LMS, your own tables, outcomes, or OULAD. Names and emails are dropped as files are read."
    >
      <div class="card">
        <label
          class="drop"
          onDragOver={(event) => event.preventDefault()}
          onDrop={async (event) => {
            event.preventDefault();
            await send(await droppedFiles(event.dataTransfer!), {});
          }}
        >
          Drop files, a folder or a zip here, or choose files
          <small>CSV, TSV or xlsx. Put past terms in folders named for them, such as “Fall 2025”.</small>
          <input class="unseen" type="file" multiple onChange={choose} />
        </label>
        <div class="tools">
          <label class="button">
            Choose a folder
            <input class="unseen" type="file" {...{ webkitdirectory: true }} onChange={choose} />
          </label>
        </div>
        <div role="status">
          {action.isBusy && <p class="loading">{sending ? `Sending ${sending}…` : "Working…"}</p>}
        </div>
        <Failure error={action.error ?? upload.error} />
      </div>

      {sent && shown && <UploadReport upload={shown} decide={decide} />}
      {sent && shown?.report && sent.files.length > 0 && !isUnderWay(shown) && (
        <Mapping
          key={sent.id}
          files={shown.report.files}
          options={sent.options}
          isOpen={shown.state !== "done"}
          resend={(options) => send(sent.files, options, isUseless(shown) ? sent.replaces : sent.id)}
        />
      )}

      <Card title="Recent uploads">
        <When loaded={status}>
          {({ uploads, shortfall, jobs, failures }) => (
            <>
              {shortfall && <Notice title="No model of your own yet.">{shortfall}</Notice>}
              {jobs.map(
                ({ model_id, state, cause }) =>
                  state === "failed" && (
                    <Notice key={model_id} title="Training failed.">
                      {cause}
                    </Notice>
                  ),
              )}
              {failures.length > 0 && (
                <Notice title={`${counted(failures.length, "step")} failed.`}>{failures[0]!.cause}</Notice>
              )}
              {uploads.length === 0 ? (
                <Empty title="Nothing has been uploaded yet" />
              ) : (
                <Table
                  label="Recent uploads"
                  rows={uploads}
                  columns={[
                    {
                      title: "Upload",
                      cell: ({ id, created_at }) => (
                        <>
                          {date(created_at)}
                          <small>{id}</small>
                        </>
                      ),
                    },
                    { title: "State", cell: (each) => <UploadState upload={each} /> },
                    { title: "Result", wide: true, cell: resultOf },
                    {
                      title: "Report",
                      cell: ({ id }) => (
                        <button
                          type="button"
                          aria-label={`Show ${id}`}
                          onClick={() => setSent({ id, files: [], options: {} })}
                        >
                          Show
                        </button>
                      ),
                    },
                  ]}
                />
              )}
            </>
          )}
        </When>
      </Card>
    </Page>
  );
}

async function ended(client: Client, id: string): Promise<UploadDetail> {
  for (;;) {
    await pause(POLL_MS);
    const upload = await client.uploadStatus(id);
    if (!isUnderWay(upload)) return upload;
  }
}
