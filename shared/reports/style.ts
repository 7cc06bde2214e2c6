export const STYLE = `
:root { --ink: #1b2430; --quiet: #556070; --rule: #d9dee5; --wash: #f3f6fa; --accent: #0b5cad; --caution: #9a4a00; }
* { box-sizing: border-box; }
body { margin: 0 auto; max-width: 58rem; padding: 2.5rem 1.25rem 4rem; color: var(--ink); background: #fff;
  font: 1rem/1.55 system-ui, -apple-system, "Segoe UI", Roboto, sans-serif; overflow-wrap: break-word; }
h1 { margin: 0; font-size: 2rem; line-height: 1.2; letter-spacing: -0.02em; }
h2 { margin: 2.75rem 0 0.75rem; padding-top: 1rem; border-top: 1px solid var(--rule); font-size: 1.35rem; }
h3 { margin: 2rem 0 0.5rem; font-size: 1.1rem; }
p, li { max-width: 46rem; }
li { margin: 0.3rem 0; }
a { color: var(--accent); }
code { font-size: 0.9em; }
.brand { margin: 0 0 0.4rem; color: var(--accent); font-size: 0.8rem; font-weight: 700; letter-spacing: 0.1em;
  text-transform: uppercase; }
.subtitle { margin: 0.4rem 0 0; color: var(--quiet); }
.finding, .caution { margin: 1.5rem 0; padding: 1rem 1.25rem; border-left: 4px solid var(--accent);
  border-radius: 0 6px 6px 0; background: var(--wash); font-size: 1.15rem; }
.caution { margin: 0.75rem 0; padding: 0.6rem 1.25rem; border-color: var(--caution); background: #fff6ea;
  font-size: 1rem; }
.finding > :first-child { margin-top: 0; }
.finding > :last-child { margin-bottom: 0; }
nav { display: flex; flex-wrap: wrap; gap: 0.25rem 1.25rem; margin: 1.25rem 0; font-size: 0.9rem; }
.facts { display: grid; grid-template-columns: repeat(auto-fit, minmax(11rem, 1fr)); gap: 0.75rem; margin: 1.25rem 0; }
.facts > div { padding: 0.75rem 1rem; border: 1px solid var(--rule); border-radius: 6px; }
.facts dt, .facts small { color: var(--quiet); font-size: 0.85rem; font-weight: 400; }
.facts dd { margin: 0; font-size: 1.5rem; font-weight: 650; }
.facts small, td small { display: block; }
.table { margin: 1.25rem 0; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 0.9rem; font-variant-numeric: tabular-nums; }
caption, figcaption { padding-bottom: 0.5rem; font-size: 0.95rem; font-weight: 600; text-align: left; }
th, td { padding: 0.4rem 0.6rem; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; }
thead th { border-bottom: 2px solid var(--ink); vertical-align: bottom; }
tbody th { font-weight: 500; }
td small { color: var(--quiet); font-size: 0.75rem; }
.flag { color: var(--caution); }
.number { text-align: right; }
td.number { white-space: nowrap; }
figure { margin: 1.5rem 0; }
figure figure { margin: 0; }
figure [class*="-swatches"] { font: inherit; font-size: 0.85rem; }
figure svg { max-width: 100%; }
@media print {
  body { max-width: none; padding: 0; font-size: 10pt; print-color-adjust: exact; }
  nav { display: none; }
  h2, h3, caption { break-after: avoid; }
  figure, tr, .facts, .finding, .caution { break-inside: avoid; }
  .table { overflow: visible; }
}
`;
