import { InputError } from "../domain/errors.ts";

export type ArffAttribute =
  | { name: string; type: "numeric" | "string" | "date" }
  | { name: string; type: "nominal"; values: string[] }
  | { name: string; type: "relational"; attributes: ArffAttribute[] };

/** Null is a missing value, and a relational value is a list of rows. A date stays text. */
export type ArffValue = number | string | null | ArffValue[][];

export type Arff = { relation: string; attributes: ArffAttribute[]; rows: ArffValue[][] };

type Line = { number: number; text: string };
type Word = { text: string; quoted: boolean };

const WORD = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|([{}]|[^\s,{}'"%]+)|%.*|(['"])/g;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };
const NUMERIC_TYPES = ["numeric", "real", "integer"];
const DECLARED = new WeakMap<string[], Set<string>>();

function refuse(line: Line, problem: string): never {
  throw new InputError(`Line ${line.number} of the ARFF file ${problem}.`);
}

function wordsOf(line: Line): Word[] {
  return [...line.text.matchAll(WORD)].flatMap(([, single, double, bare, unclosed]): Word[] => {
    if (unclosed) refuse(line, "has a quotation mark that is never closed");
    if (bare) return [{ text: bare, quoted: false }];
    const text = (single ?? double)?.replace(/\\(.)/g, (_, letter: string) => ESCAPES[letter] ?? letter);
    return text === undefined ? [] : [{ text, quoted: true }];
  });
}

/** Reads declarations from `lines`, up to and including the one that starts with `end`. */
function readAttributes(lines: Iterator<Line>, end: "@data" | "@end"): ArffAttribute[] {
  const attributes: ArffAttribute[] = [];
  for (let next = lines.next(); !next.done; next = lines.next()) {
    const [keyword = "", name = "", declared = "", ...rest] = wordsOf(next.value).map((word) => word.text);
    const type = declared.toLowerCase();
    if (keyword.toLowerCase() === end) return attributes;
    if (keyword.toLowerCase() !== "@attribute") refuse(next.value, `should start with @attribute or ${end}`);

    if (NUMERIC_TYPES.includes(type)) attributes.push({ name, type: "numeric" });
    else if (type === "string" || type === "date") attributes.push({ name, type });
    else if (type === "{" && rest.pop() === "}") attributes.push({ name, type: "nominal", values: rest });
    else if (type === "relational") attributes.push({ name, type, attributes: readAttributes(lines, "@end") });
    else refuse(next.value, "declares an attribute of no known type");
  }
  throw new InputError(`The ARFF file ends before ${end}.`);
}

/** A bag's id is a nominal attribute with a value for every row, so searching the list would take quadratic time. */
function declaredValues(values: string[]): Set<string> {
  return DECLARED.get(values) ?? DECLARED.set(values, new Set(values)).get(values)!;
}

function readValue({ text, quoted }: Word, attribute: ArffAttribute, line: Line): ArffValue {
  if (text === "?" && !quoted) return null;
  if (attribute.type === "relational") {
    const instances = text.split("\n").filter((instance) => instance.trim() !== "");
    return instances.map((instance) => readRow({ ...line, text: instance }, attribute.attributes));
  }
  if (attribute.type === "nominal" && !declaredValues(attribute.values).has(text)) {
    refuse(line, `has an undeclared value for ${attribute.name}`);
  }
  if (attribute.type !== "numeric") return text;
  if (text.trim() === "" || Number.isNaN(Number(text))) refuse(line, `needs a number for ${attribute.name}`);
  return Number(text);
}

function readRow(line: Line, attributes: ArffAttribute[]): ArffValue[] {
  const words = wordsOf(line);
  if (words.some(({ text, quoted }) => text === "{" && !quoted)) {
    refuse(line, "is sparse or weighted, and only plain rows can be read");
  }
  if (words.length !== attributes.length) refuse(line, `has ${words.length} values in place of ${attributes.length}`);
  return words.map((word, column) => readValue(word, attributes[column]!, line));
}

/** Reads Weka's format, with the relational attributes in which multiple-instance data keeps its bags. */
export function readArff(source: string): Arff {
  const lines = source
    .split(/\r\n?|\n/)
    .map((text, index) => ({ number: index + 1, text: text.trim() }))
    .filter(({ text }) => text !== "" && !text.startsWith("%"))
    .values();
  const [keyword, relation] = wordsOf(lines.next().value ?? { number: 1, text: "" });
  if (keyword?.text.toLowerCase() !== "@relation" || !relation) {
    throw new InputError("An ARFF file starts with @relation and a name.");
  }
  const attributes = readAttributes(lines, "@data");
  return { relation: relation.text, attributes, rows: Array.from(lines, (line) => readRow(line, attributes)) };
}

/** Anything but a plain word is quoted, so that no text can end a value, start a comment or pass for a missing one. */
function quoted(text: string): string {
  if (/^\w[\w.-]*$/.test(text)) return text;
  const letterFor = (character: string) => Object.keys(ESCAPES).find((letter) => ESCAPES[letter] === character);
  return `'${text.replace(/[\\'"%\n\r\t]/g, (character) => `\\${letterFor(character) ?? character}`)}'`;
}

function declarationsOf(attribute: ArffAttribute): string[] {
  const start = `@attribute ${quoted(attribute.name)}`;
  if (attribute.type === "nominal") return [`${start} {${attribute.values.map(quoted).join(",")}}`];
  if (attribute.type !== "relational") return [`${start} ${attribute.type}`];
  const inner = attribute.attributes.flatMap(declarationsOf).map((line) => `  ${line}`);
  return [`${start} relational`, ...inner, `@end ${quoted(attribute.name)}`];
}

function lineOf(row: ArffValue[]): string {
  const textOf = (value: ArffValue): string => {
    if (value === null) return "?";
    if (typeof value === "number") return String(value);
    return quoted(typeof value === "string" ? value : value.map(lineOf).join("\n"));
  };
  return row.map(textOf).join(",");
}

export function writeArff({ relation, attributes, rows }: Arff): string {
  const header = [`@relation ${quoted(relation)}`, "", ...attributes.flatMap(declarationsOf), "", "@data"];
  return `${[...header, ...rows.map(lineOf)].join("\n")}\n`;
}
