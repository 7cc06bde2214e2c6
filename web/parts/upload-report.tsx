/** How an upload was read, and what to change. */
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { UploadDetail } from "../../shared/api/client.ts";
import type { UploadStatus } from "../../shared/pipeline/status.ts";
import { counted } from "../../shared/reports/counted.ts";
import { whole } from "../../shared/reports/format.ts";
import { offeringLink } from "../links.ts";
import { Card, Table } from "./frame.tsx";
import { useShowMore } from "./show-more.tsx";
import { Notice } from "./states.tsx";

type Report = NonNullable<UploadDetail["report"]>;

const TONES: Partial<Record<UploadStatus["state"], string>> = {
  done: "low",
  partial: "medium",
  held: "medium",
  waiting: "medium",
  refused: "high",
  failed: "high",
};
const FIRST_SHOWN = 10;

export function isUnderWay({ state }: UploadStatus): boolean {
  return state === "receiving" || state === "processing";
}

/** The console has buttons for the commands that a held upload's message ends with. */
export function resultOf({ message }: UploadStatus): string {
  return message.replace(/ Apply it with "earlymark .*$/, "");
}

export function UploadState({ upload: { state } }: { upload: UploadStatus }): JSX.Element {
  return <span class={`pill ${TONES[state] ?? ""}`}>{state}</span>;
}

export function UploadReport({
  upload,
  decide,
}: {
  upload: UploadDetail;
  decide(verb: "confirm" | "retract", id: string): void;
}): JSX.Element {
  const { id, state, report } = upload;
  const summary = useRef<HTMLParagraphElement>(null);
  useEffect(() => summary.current?.focus(), [id]);
  const retract = (): unknown =>
    confirm("Undo this upload? Scores go back to what they would be without it.") && decide("retract", id);
  return (
    <Card
      title="How it was read"
      tools={
        <>
          {state === "held" && (
            <button class="primary" type="button" onClick={() => decide("confirm", id)}>
              It is right: apply it
            </button>
          )}
          {["done", "partial", "held"].includes(state) && (
            <button type="button" onClick={retract}>
              Undo this upload
            </button>
          )}
        </>
      }
    >
      <p ref={summary} tabIndex={-1} role="status">
        <UploadState upload={upload} /> {state !== "refused" && resultOf(upload)}
      </p>
      {report && <Details report={report} />}
    </Card>
  );
}

function Details({ report }: { report: Report }): JSX.Element {
  const [problems, moreProblems] = useShowMore(report.problems, FIRST_SHOWN);
  const [offerings, moreOfferings] = useShowMore(report.accepted, FIRST_SHOWN);
  const [files, moreFiles] = useShowMore(report.files, FIRST_SHOWN);
  return (
    <>
      {problems.map(({ severity, file, row, column, count, message }, at) => (
        <div key={at} class={`notice ${severity}`}>
          <p>
            <strong>{severity === "error" ? "Change this:" : "Note:"}</strong> {message}
            <small>
              {[
                file,
                row && `row ${row}`,
                column && `column ${column}`,
                row && count > 1 && `and ${counted(count - 1, "more row")}`,
              ]
                .filter(Boolean)
                .join(", ")}
            </small>
          </p>
        </div>
      ))}
      {moreProblems}
      {report.notRefreshed.length > 0 && (
        <Notice title="Not refreshed by this upload:">
          {report.notRefreshed.map(({ course }) => course).join(", ")}
        </Notice>
      )}
      {offerings.length > 0 && (
        <>
          <h3>Offerings</h3>
          <Table
            label="Offerings read"
            rows={offerings}
            columns={[
              {
                title: "Course",
                cell: (each) =>
                  each.state === "running" ? <a href={offeringLink(each)}>{each.course}</a> : each.course,
              },
              { title: "Term", cell: ({ term }) => term },
              { title: "State", cell: ({ state }) => state },
              { title: "Students", cell: ({ enrolments }) => whole(enrolments) },
              { title: "Items", cell: ({ assessments }) => whole(assessments) },
            ]}
          />
          {moreOfferings}
        </>
      )}
      <h3>Files</h3>
      <Table
        label="Files read"
        rows={files}
        columns={[
          { title: "File", cell: ({ name }) => name },
          { title: "Read as", cell: ({ format }) => format ?? "not recognised" },
          { title: "Rows", cell: ({ rows }) => whole(rows) },
          {
            title: "Worked out",
            wide: true,
            cell: ({ inferred = [], ignoredColumns = [] }) => (
              <>
                {inferred.join(" ")}
                {ignoredColumns.length > 0 && <small>Not read: {ignoredColumns.join(", ")}</small>}
              </>
            ),
          },
        ]}
      />
      {moreFiles}
    </>
  );
}
