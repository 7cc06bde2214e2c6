/** What every page is made of. */
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";

type Headed = { title: string; about?: ComponentChildren; tools?: ComponentChildren; children?: ComponentChildren };

/** Focus moves to the heading, as it would on a real page load. A student's name stays out of the browser's history. */
export function Page({ title, about, tools, children, tab = title }: Headed & { tab?: string }): JSX.Element {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    document.title = `${tab} · Earlymark`;
    scrollTo(0, 0);
    heading.current?.focus({ preventScroll: true });
  }, [tab]);
  return (
    <>
      <div class="head">
        <div>
          <h1 ref={heading} tabIndex={-1}>
            {title}
          </h1>
          {about && <p class="quiet">{about}</p>}
        </div>
        {tools && <div class="tools">{tools}</div>}
      </div>
      {children}
    </>
  );
}

export function Card({ title, about, tools, children }: Headed): JSX.Element {
  return (
    <section class="card">
      <div class="head">
        <div>
          <h2>{title}</h2>
          {about && <p class="quiet">{about}</p>}
        </div>
        {tools && <div class="tools">{tools}</div>}
      </div>
      {children}
    </section>
  );
}

export function Figures({
  figures,
}: {
  figures: [label: string, value: ComponentChildren, detail?: string][];
}): JSX.Element {
  return (
    <dl class="figures">
      {figures.map(([label, value, detail]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>
            {value}
            {detail && <small>{detail}</small>}
          </dd>
        </div>
      ))}
    </dl>
  );
}

export type Column<Row> = { title: string; cell(row: Row): ComponentChildren; wide?: boolean };

/** The first column names each row. At phone width a row becomes a block, with each cell under its own label. */
export function Table<Row>({
  label,
  columns,
  rows,
}: {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
}): JSX.Element {
  return (
    <table aria-label={label}>
      <thead>
        <tr>
          {columns.map(({ title }) => (
            <th key={title} scope="col">
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, at) => (
          <tr key={at}>
            {columns.map(({ title, cell, wide }, place) =>
              place === 0 ? (
                <th key={title} scope="row">
                  {cell(row)}
                </th>
              ) : (
                <td key={title} data-label={title} class={wide ? "wide" : undefined}>
                  {cell(row)}
                </td>
              ),
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
