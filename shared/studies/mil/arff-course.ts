/** Any multiple-instance ARFF file as a course: a relational attribute holds the bag, and the last attribute the class. */
import { InputError } from "../../domain/errors.ts";
import type { Arff, ArffAttribute, ArffValue } from "../arff.ts";
import { bagsFrom, type Course } from "./course.ts";

type Column = { name: string; isNominal?: true; read(instance: ArffValue[]): number };

export const hasBags = ({ attributes }: Arff): boolean => attributes.some(({ type }) => type === "relational");

/** A nominal attribute becomes a flag for each value, or one flag if it has only two. Text and dates are left out. */
function columnsOf(attribute: ArffAttribute, at: number): Column[] {
  const { name } = attribute;
  if (attribute.type === "numeric")
    return [{ name, read: (instance) => (instance[at] as number | null) ?? Number.NaN }];
  if (attribute.type !== "nominal") return [];
  return attribute.values.slice(attribute.values.length === 2 ? 1 : 0).map((value) => ({
    name: `${name}=${value}`,
    isNominal: true,
    read: (instance) => (instance[at] === null ? Number.NaN : Number(instance[at] === value)),
  }));
}

/** Unless told otherwise, the positive class is `pass` or, as in Weka's multiple-instance sets, the second of two. */
function classesOf(label: ArffAttribute, wanted: string | undefined): [string, string] {
  if (label.type !== "nominal" || label.values.length < 2) {
    throw new InputError(`The last attribute, ${label.name}, must be the class: nominal, with at least two values.`);
  }
  const { values } = label;
  const positive = wanted ?? (values.length > 2 ? undefined : values.includes("pass") ? "pass" : values[1]);
  if (positive === undefined || !values.includes(positive)) {
    const choices = values.slice(0, 10).join(", ") + (values.length > 10 ? "…" : "");
    throw new InputError(`The study tells one class from the rest. Name one with --positive: ${choices}.`);
  }
  return [values.length === 2 ? values.find((value) => value !== positive)! : `not ${positive}`, positive];
}

/** Attributes outside the bag are left out: the usual one is its name, which can give the class away. */
export function courseFromArff(name: string, { attributes, rows }: Arff, positive?: string): Course {
  const relational = attributes.filter((attribute) => attribute.type === "relational");
  if (relational.length !== 1) {
    throw new InputError(`It has ${relational.length} relational attributes, and the study needs one, for the bags.`);
  }
  const columns = relational[0]!.attributes.flatMap(columnsOf);
  if (columns.length === 0) throw new InputError("Its bags have no numeric or nominal attribute to learn from.");
  const classes = classesOf(attributes.at(-1)!, positive);
  const labelled = rows.filter((row) => row.at(-1) !== null);
  const bagAt = attributes.indexOf(relational[0]!);
  const bags = labelled.map((row) =>
    ((row[bagAt] ?? []) as ArffValue[][]).map((instance) => columns.map(({ read }) => read(instance))),
  );
  const course: Course = {
    name,
    names: { columns: columns.map((column) => column.name), classes },
    nominal: columns.map(({ isNominal }) => isNominal === true),
    labels: Uint8Array.from(labelled, (row) => Number(row.at(-1) === classes[1])),
    bags: bagsFrom(bags, columns.length),
    coursework: null,
  };
  const overflow = course.bags.instances.values.findIndex((value) => Math.abs(value) === Number.POSITIVE_INFINITY);
  if (overflow >= 0) throw new InputError(`${columns[overflow % columns.length]!.name} has a value beyond ±3e38.`);
  return course;
}
