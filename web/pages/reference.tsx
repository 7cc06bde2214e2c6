/** The API's reference, drawn from its OpenAPI document, so that it works with no other site in reach. */
import type { JSX } from "preact";
import { download } from "../download.ts";
import { useLoaded } from "../loading.ts";
import type { OpenApi, Operation, Schema } from "../openapi.ts";
import { Card, Page, Table } from "../parts/frame.tsx";
import { When } from "../parts/states.tsx";

type Field = { name: string; schema: Schema; description?: string };

export function Reference(): JSX.Element {
  const document = useLoaded((client) => client.call<OpenApi>("GET", "/openapi.json"), []);
  const save = (): void => download("openapi.json", "application/json", JSON.stringify(document.value, null, 2));
  return (
    <Page
      title="API reference"
      about={document.value?.info.description.replaceAll("`", "")}
      tools={
        document.value && (
          <button type="button" onClick={save}>
            Download OpenAPI
          </button>
        )
      }
    >
      <When loaded={document}>
        {({ paths, components }) => {
          const routes = Object.entries(paths).flatMap(([path, methods]) =>
            Object.entries(methods).map(([method, operation]) => ({
              name: `${method.toUpperCase()} ${path}`,
              operation,
            })),
          );
          return (
            <>
              {[...Map.groupBy(routes, ({ operation }) => operation.tags[0]!)].map(([tag, some]) => (
                <Card key={tag} title={`/${tag}`}>
                  {some.map((route) => (
                    <Route key={route.name} {...route} />
                  ))}
                </Card>
              ))}
              <Card title="Shapes">
                {Object.entries(components.schemas).map(([name, schema]) => (
                  <details key={name}>
                    <summary>
                      <code>{name}</code>
                    </summary>
                    <Shape label={name} schema={schema} example={schema.examples?.[0]} />
                  </details>
                ))}
              </Card>
            </>
          );
        }}
      </When>
    </Page>
  );
}

function Route({ name, operation }: { name: string; operation: Operation }): JSX.Element {
  const { summary, description, parameters, requestBody, responses } = operation;
  const bodies = [
    ["Body", requestBody] as const,
    ...Object.entries(responses).filter(([status]) => status.startsWith("2")),
  ];
  return (
    <details>
      <summary>
        <code>
          <strong>{name}</strong>
        </code>{" "}
        <span class="quiet">{summary}</span>
      </summary>
      <p>{description}</p>
      <Fields
        label={`Parameters of ${name}`}
        fields={parameters.map((each) => ({ ...each, name: `${each.name} (${each.in})` }))}
      />
      {bodies.flatMap(([title, body]) =>
        Object.entries(body?.content ?? {}).map(([type, { schema, example }]) => (
          <div key={title + type}>
            <h3>
              {title}, {type}
            </h3>
            <p class="quiet">{body!.description}</p>
            <Shape label={`${title} of ${name}`} schema={schema} example={example} />
          </div>
        )),
      )}
    </details>
  );
}

function Shape({ label, schema, example }: { label: string; schema: Schema; example: unknown }): JSX.Element {
  const fields = fieldsOf(schema, "");
  return (
    <>
      {fields.length > 0 ? (
        <Fields label={label} fields={fields} />
      ) : (
        <p>
          <code>{typeOf(schema)}</code>
        </p>
      )}
      {example !== undefined && <pre>{JSON.stringify(example, null, 2)}</pre>}
    </>
  );
}

function Fields({ label, fields }: { label: string; fields: Field[] }): JSX.Element {
  return (
    <Table
      label={label}
      rows={fields}
      columns={[
        { title: "Name", cell: ({ name }) => <code>{name}</code> },
        { title: "Type", cell: ({ schema }) => <code>{typeOf(schema)}</code> },
        { title: "Meaning", wide: true, cell: ({ description, schema }) => description ?? schema.description },
      ]}
    />
  );
}

function fieldsOf({ properties = {}, items, anyOf, oneOf, allOf }: Schema, prefix: string): Field[] {
  const own = Object.entries(properties).flatMap(([name, schema]) => [
    { name: prefix + name, schema },
    ...fieldsOf(schema, `${prefix}${name}.`),
  ]);
  const inner = [items, anyOf, oneOf, allOf]
    .flatMap((schemas) => schemas ?? [])
    .flatMap((schema) => fieldsOf(schema, prefix));
  return [...own, ...inner];
}

function typeOf({ $ref, type, items, anyOf, oneOf, allOf, enum: values }: Schema): string {
  if ($ref) return $ref.split("/").at(-1)!;
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  if (items) return `list of ${typeOf(items)}`;
  return allOf?.map(typeOf).join(" & ") ?? ((anyOf ?? oneOf)?.map(typeOf) ?? [type ?? "any"].flat()).join(" | ");
}
