/** The studies and their options come from the API's own description of POST /studies. */
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ApiReport } from "../../shared/api/client.ts";
import { useAction, useLoaded } from "../loading.ts";
import type { OpenApi, Schema } from "../openapi.ts";
import { Card } from "./frame.tsx";
import { Failure, When } from "./states.tsx";

type Fields = Record<string, Schema>;

export function StudyForm({ onStarted }: { onStarted(): void }): JSX.Element {
  const studies = useLoaded(async (client) => {
    const { paths } = await client.call<OpenApi>("GET", "/openapi.json");
    return paths["/v1/studies"]!.post!.requestBody!.content!["application/json"]!.schema.oneOf!.map(
      ({ properties }) => properties!,
    );
  }, []);
  return (
    <Card title="Start a study">
      <When loaded={studies}>{(all) => <Form studies={all} onStarted={onStarted} />}</When>
    </Card>
  );
}

function Form({ studies, onStarted }: { studies: Fields[]; onStarted(): void }): JSX.Element {
  const [chosen, setChosen] = useState(0);
  const action = useAction();
  const { study, options, table, ...selection } = studies[chosen]!;
  const optionFields = options!.properties ?? {};

  function submit(event: JSX.TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const typed = new FormData(event.currentTarget);
    action.run(async (client) => {
      const data = table ? { table: await (typed.get("table") as File).text() } : valuesOf(selection, typed);
      await client.startStudy({
        study: study!.enum![0] as ApiReport["study"],
        options: valuesOf(optionFields, typed),
        ...data,
      });
      onStarted();
    });
  }

  return (
    <form class="stack" onSubmit={submit}>
      <div class="fields">
        <label>
          Study
          <select onChange={({ currentTarget }) => setChosen(currentTarget.selectedIndex)}>
            {studies.map((each) => (
              <option key={each.study!.description}>{String(each.study!.enum![0])}</option>
            ))}
          </select>
        </label>
        {table ? (
          <label>
            Table, as CSV
            <input name="table" type="file" accept=".csv,.tsv,.txt" required />
          </label>
        ) : (
          <Inputs fields={selection} />
        )}
      </div>
      <p>{study!.description}.</p>
      <details key={chosen}>
        <summary>Options</summary>
        <div class="fields">
          <Inputs fields={optionFields} />
        </div>
      </details>
      <div>
        <button class="primary" type="submit">
          Start
        </button>
      </div>
      <Failure error={action.error} />
    </form>
  );
}

function Inputs({ fields }: { fields: Fields }): JSX.Element {
  return (
    <>
      {Object.entries(fields).map(([name, { type, description, default: usual }]) => (
        <label key={name}>
          {name
            .replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)
            .replace(/^./, (first) => first.toUpperCase())}
          <input
            name={name}
            type={type === "boolean" ? "checkbox" : "text"}
            placeholder={usual === undefined ? undefined : String(usual)}
          />
          <small>
            {description}
            {type === "array" && ", with commas between"}
          </small>
        </label>
      ))}
    </>
  );
}

function valuesOf(fields: Fields, typed: FormData): Record<string, unknown> {
  const given = Object.entries(fields).filter(([name]) => typed.get(name));
  return Object.fromEntries(given.map(([name, schema]) => [name, parsed(String(typed.get(name)), schema)]));
}

function parsed(text: string, { type, items, anyOf = [] }: Schema): unknown {
  if (items) return text.split(",").map((each) => parsed(each, items));
  if (type === "boolean") return true;
  const takesNumbers = [type, ...anyOf.map((each) => each.type)].some(
    (each) => each === "number" || each === "integer",
  );
  return takesNumbers && Number.isFinite(Number(text)) ? Number(text) : text.trim();
}
