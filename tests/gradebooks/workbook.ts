import { strToU8, zipSync } from "fflate";

const MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const PACKAGE = "http://schemas.openxmlformats.org/package/2006";
const STYLES = { percent: 1, padded: 2, date: 3 };

const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
const letters = (column) =>
  (column < 26 ? "" : letters(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26));

/** A cell is text, a number, `{ percent }`, `{ padded }` (five digits), `{ date }` (a serial), `{ error }` or `{ formula, value }`. */
function cellXml(cell, address) {
  if (cell === "" || cell === null) return "";
  if (typeof cell === "number") return `<c r="${address}"><v>${cell}</v></c>`;
  if (typeof cell === "string") return `<c r="${address}" t="inlineStr"><is><t>${escaped(cell)}</t></is></c>`;
  if (cell.error) return `<c r="${address}" t="e"><f>1/0</f><v>${cell.error}</v></c>`;
  if (cell.formula) return `<c r="${address}"><f>${cell.formula}</f><v>${cell.value}</v></c>`;
  const [[style, value]] = Object.entries(cell);
  return `<c r="${address}" s="${STYLES[style]}"><v>${value}</v></c>`;
}

function sheetXml(rows) {
  const lines = rows.map((cells, at) => {
    const xml = cells.map((cell, column) => cellXml(cell, `${letters(column)}${at + 1}`));
    return `<row r="${at + 1}">${xml.join("")}</row>`;
  });
  return `<worksheet xmlns="${MAIN}"><sheetData>${lines.join("")}</sheetData></worksheet>`;
}

/** An .xlsx file with these sheets of rows. `parts` replaces or adds files inside it. */
export function workbook(sheets, parts = {}) {
  const names = Object.keys(sheets);
  const each = (xml) => names.map((name, at) => xml(at + 1, name)).join("");
  const type = (part, kind) =>
    `<Override PartName="/xl/${part}.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${kind}+xml"/>`;
  const relations = (xml) => `<Relationships xmlns="${PACKAGE}/relationships">${xml}</Relationships>`;
  const relation = (id, kind, target) => `<Relationship Id="${id}" Type="${RELATIONS}/${kind}" Target="${target}"/>`;

  const files = {
    "[Content_Types].xml": `<Types xmlns="${PACKAGE}/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>${type("workbook", "sheet.main")}${type("styles", "styles")}${each((n) => type(`worksheets/sheet${n}`, "worksheet"))}</Types>`,
    "_rels/.rels": relations(relation("rId1", "officeDocument", "xl/workbook.xml")),
    "xl/workbook.xml": `<workbook xmlns="${MAIN}" xmlns:r="${RELATIONS}"><sheets>${each((n, name) => `<sheet name="${escaped(name)}" sheetId="${n}" r:id="rId${n}"/>`)}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relations(
      each((n) => relation(`rId${n}`, "worksheet", `worksheets/sheet${n}.xml`)) +
        relation("rId0", "styles", "styles.xml"),
    ),
    "xl/styles.xml": `<styleSheet xmlns="${MAIN}"><numFmts count="1"><numFmt numFmtId="164" formatCode="00000"/></numFmts><cellXfs count="4">${[0, 10, 164, 14].map((id) => `<xf numFmtId="${id}"/>`).join("")}</cellXfs></styleSheet>`,
    ...Object.fromEntries(names.map((name, at) => [`xl/worksheets/sheet${at + 1}.xml`, sheetXml(sheets[name])])),
    ...parts,
  };
  const entries = Object.entries(files).map(([name, xml]) => [name, typeof xml === "string" ? strToU8(xml) : xml]);
  return Buffer.from(zipSync(Object.fromEntries(entries), { level: 1 }));
}
