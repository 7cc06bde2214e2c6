/** Options that several commands share. */
import { type Command, InvalidArgumentError, Option } from "commander";
import { institutionId } from "../shared/storage/store.ts";
import { FORMATS } from "./output.ts";

export type StoreFlags = { data: string; institution: string };
export type ClientFlags = StoreFlags & { url?: string };

export function withStoreFlags(command: Command): Command {
  return command
    .option("--data <dir>", "the data folder", ".earlymark")
    .option("--institution <id>", "whose data to use", institutionId, "default");
}

/** With a URL, the credential decides the institution. */
export function withClientFlags(command: Command): Command {
  const url = new Option("--url <url>", "use a deployment instead of the data folder");
  return withStoreFlags(command).addOption(url.conflicts(["data", "institution"]));
}

export function formatOption(): Option {
  return new Option("--format <format>", "how to print").choices(FORMATS).default("csv");
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    const value = /^\s*-?\d+\s*$/.test(text) ? Number(text) : Number.NaN;
    if (value >= least && value <= most) return value;
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}
