import { type Content, type Html, html, trusted } from "./html.ts";
import { STYLE } from "./style.ts";

export type Section = { title: string; body: Content };

export type Page = {
  title: string;
  subtitle?: string;
  /** What a reader who stops here should know. */
  finding: Content;
  /** Between the finding and the sections: cautions and headline figures. */
  summary?: Content;
  sections: Section[];
};

export type Column<Row> = { heading: string; cell: (row: Row) => Content; numeric?: boolean };

export type Fact = { label: string; value: string; detail?: string };

/** A page needs nothing but its own styles, so a browser may refuse all else. */
export const PAGE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

/** One self-contained file: no script, and nothing to fetch. */
export function page({ title, subtitle, finding, summary, sections }: Page): string {
  const anchor = (index: number) => `section-${index + 1}`;
  const links = sections.map((section, index) => html`<a href="#${anchor(index)}">${section.title}</a>`);
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${PAGE_POLICY}">
<title>${title}</title>
<style>${trusted(STYLE)}</style>
</head>
<body>
<header><p class="brand">Earlymark</p><h1>${title}</h1>${subtitle && html`<p class="subtitle">${subtitle}</p>`}</header>
<main>
<div class="finding">${finding}</div>
${summary}
${links.length > 2 && html`<nav aria-label="Contents">${links}</nav>`}
${sections.map((section, index) => html`<section id="${anchor(index)}"><h2>${section.title}</h2>${section.body}</section>\n`)}
</main>
</body>
</html>
`.toString();
}

export function subheading(text: string): Html {
  return html`<h3>${text}</h3>`;
}

export function paragraph(...content: Content[]): Html {
  return html`<p>${content}</p>`;
}

export function list(items: readonly Content[]): Html {
  return html`<ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`;
}

/** Something that changes how the figures may be read. */
export function caution(content: Content): Html {
  return html`<div class="caution" role="note">${content}</div>`;
}

/** A row of headline figures. */
export function facts(items: Fact[]): Html {
  const tile = ({ label, value, detail }: Fact) =>
    html`<div><dt>${label}</dt><dd>${value}${detail && html`<small>${detail}</small>`}</dd></div>`;
  return html`<dl class="facts">${items.map(tile)}</dl>`;
}

/** The first column names each row. A wide table scrolls, from the keyboard too. */
export function table<Row>(caption: string, rows: readonly Row[], columns: Column<Row>[]): Html {
  const align = ({ numeric }: Column<Row>) => numeric && html` class="number"`;
  const headings = columns.map((column) => html`<th scope="col"${align(column)}>${column.heading}</th>`);
  const cells = (row: Row) =>
    columns.map((column, index) =>
      index === 0
        ? html`<th scope="row"${align(column)}>${column.cell(row)}</th>`
        : html`<td${align(column)}>${column.cell(row)}</td>`,
    );
  return html`<div class="table" role="group" aria-label="${caption}" tabindex="0"><table><caption>${caption}</caption>
<thead><tr>${headings}</tr></thead>
<tbody>${rows.map((row) => html`<tr>${cells(row)}</tr>\n`)}</tbody></table></div>`;
}
