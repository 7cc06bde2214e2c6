import type { JSX } from "preact";
import { allows } from "../../shared/api/access.ts";
import type { ApiReport } from "../../shared/api/client.ts";
import { useSigned } from "../context.ts";
import { linkTo } from "../links.ts";
import { useLoaded } from "../loading.ts";
import { Document } from "../parts/document.tsx";
import { Card, Page, Table } from "../parts/frame.tsx";
import { useShowMore } from "../parts/show-more.tsx";
import { Empty, When } from "../parts/states.tsx";
import { StudyForm } from "../parts/study-form.tsx";
import { date } from "../words.ts";

export function Reports(): JSX.Element {
  const mayStart = allows(useSigned().me.role, "uploader");
  const reports = useLoaded(
    (client) => client.reports(),
    [],
    (all) => all.some(({ ended_at, automatic }) => !ended_at && !automatic),
  );
  return (
    <Page title="Reports" about="Published studies, run on your own data.">
      {mayStart && <StudyForm onStarted={reports.reload} />}
      <Card title="Studies">
        <When loaded={reports}>
          {(all) => (all.length === 0 ? <Empty title="No study has been run yet" /> : <List reports={all} />)}
        </When>
      </Card>
    </Page>
  );
}

export function Report({ id }: { id: string }): JSX.Element {
  return (
    <Page title="Report" about={<a href={linkTo("reports")}>All reports</a>}>
      <Document title={`Report ${id}`} path={`/reports/${encodeURIComponent(id)}/html`} />
    </Page>
  );
}

function List({ reports }: { reports: ApiReport[] }): JSX.Element {
  const [shown, more] = useShowMore(reports, 20);
  return (
    <>
      <Table
        label="Studies"
        rows={shown}
        columns={[
          {
            title: "Study",
            cell: ({ id, study, state, courses }) => (
              <>
                {state === "succeeded" ? <a href={linkTo("reports", { id })}>{study}</a> : study}
                <small>{courses?.join(", ")}</small>
              </>
            ),
          },
          {
            title: "State",
            cell: ({ state, progress, requested_at }) => (
              <>
                {state}
                {state === "running" && progress && `, ${progress.done} of ${progress.total}`}
                <small>{date(requested_at)}</small>
              </>
            ),
          },
          { title: "Finding", wide: true, cell: ({ finding, cause }) => finding ?? cause },
        ]}
      />
      {more}
    </>
  );
}
