/** Flags from a schema, so that a command and the API take the same options. */
import { type Command, InvalidArgumentError, Option } from "commander";
import { z } from "zod";
import { InputError } from "../shared/domain/errors.ts";

type Field = { type?: string; enum?: string[]; items?: Field; description?: string; default?: unknown };

/** A flag that the command already has is given the schema's wording and reading. */
export function withSchemaFlags(command: Command, schema: z.ZodObject): Command {
  const fields = z.toJSONSchema(schema, { io: "input" }).properties as Record<string, Field>;
  for (const [name, field] of Object.entries(fields)) {
    const choices = field.enum ?? field.items?.enum;
    const notes = [choices && `choices: ${choices.join(", ")}`, field.default && `default: ${field.default}`].filter(
      Boolean,
    );
    const description = field.description + (notes.length > 0 ? ` (${notes.join("; ")})` : "");
    const value = { boolean: "", array: " <list>", integer: " <n>", number: " <n>" }[field.type!] ?? " <name>";
    const existing = command.options.find((option) => option.attributeName() === name);
    const option = Object.assign(existing ?? new Option(flagOf(name) + value), { description });
    if (field.type !== "boolean") option.argParser((text) => parse(text, field));
    if (!existing) command.addOption(option);
  }
  return command;
}

function parse(text: string, field: Field): unknown {
  if (field.items) return text.split(",").map((item) => parse(item.trim(), field.items!));
  if (field.type === "string") return field.enum?.find((choice) => choice.toLowerCase() === text.toLowerCase()) ?? text;
  if (text.trim() !== "" && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError("Give a number.");
}

export function parseFlags<Schema extends z.ZodObject>(schema: Schema, flags: object): z.infer<Schema> {
  const given = Object.entries(flags).filter(([name]) => Object.hasOwn(schema.shape, name));
  const { data, error } = schema.safeParse(Object.fromEntries(given));
  if (error) throw new InputError(`${flagOf(String(error.issues[0]!.path[0]))}: ${error.issues[0]!.message}`);
  return data;
}

function flagOf(name: string): string {
  return `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}
