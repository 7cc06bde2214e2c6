import type { JSX } from "preact";
import { RefusedError } from "../../shared/api/client.ts";
import { linkTo } from "../links.ts";
import { useLoaded } from "../loading.ts";
import { Chart } from "./chart.tsx";
import { Card } from "./frame.tsx";
import { Empty, When } from "./states.tsx";

export function Migration({ course, term }: { course: string; term: string }): JSX.Element {
  const found = useLoaded((client) => client.migration({ course, term }), []);
  const isAbsent = found.error instanceof RefusedError && found.error.status === 404;
  return (
    <Card
      title="How the class is moving"
      about="Students are grouped by their marks so far, after each assessment."
      tools={
        found.value && (
          <a class="button" href={linkTo("reports", { id: found.value.report })}>
            Full report
          </a>
        )
      }
    >
      {isAbsent ? (
        <Empty title="There are no groups to show yet" />
      ) : (
        <When loaded={found}>
          {(migration) => (
            <>
              <p class="finding">{migration.finding}</p>
              {migration.steps.length > 1 && (
                <Chart
                  label="Flows of students between groups, from each assessment to the next"
                  inputs={[migration]}
                  describe={async () => (await import("../../shared/studies/migration/charts.ts")).flowChart(migration)}
                />
              )}
            </>
          )}
        </When>
      )}
    </Card>
  );
}
