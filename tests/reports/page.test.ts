import { barY, text } from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { chart } from "../../shared/reports/chart.ts";
import { figure } from "../../shared/reports/figure.ts";
import { caution, facts, list, page, paragraph, subheading, table } from "../../shared/reports/page.ts";

const AWKWARD = `"'></title></style><script>1</script><b id="x">R&D &amp;`;

test("a user's text stays text in every part of a page", () => {
  const data = [{ name: AWKWARD, value: 1 }];
  const bars = chart({
    color: { legend: true },
    x: { label: AWKWARD },
    marks: [barY(data, { x: "name", y: "value", fill: "name", title: "name" }), text(data, { text: "name" })],
  });
  const body = [
    [paragraph, subheading, caution].map((part) => part(AWKWARD)),
    list([AWKWARD]),
    facts([{ label: AWKWARD, value: AWKWARD, detail: AWKWARD }]),
    table(AWKWARD, data, [{ heading: AWKWARD, cell: (row) => row.name }]),
    figure(AWKWARD, bars),
  ];

  const markup = page({ title: AWKWARD, subtitle: AWKWARD, finding: AWKWARD, sections: [{ title: AWKWARD, body }] });

  const { document } = parseHTML(markup);
  expect(document.querySelectorAll("script, b")).toHaveLength(0);
  for (const selector of ["h1", ".finding", "li", "tbody th", "figcaption", "rect title", "[class$=swatch]"]) {
    expect(document.querySelector(selector).textContent, selector).toBe(AWKWARD);
  }
});
