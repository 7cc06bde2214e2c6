import type { Command } from "commander";
import type { Client } from "../../shared/api/client.ts";
import { InputError } from "../../shared/domain/errors.ts";
import { withClient } from "../connect.ts";
import { type ClientFlags, withClientFlags } from "../options.ts";
import { print } from "../output.ts";

const OTHER_CASE =
  "A class lists the id in another letter case, and that one has not been erased. If it is the same student, erase it as scores show it.";

export function define(command: Command): void {
  withClientFlags(command)
    .argument("<student>", "their id, exactly as scores show it")
    .option("--allow", "instead, let later uploads hold an erased student again")
    .action(erase);
}

async function erase(typed: string, flags: ClientFlags & { allow?: true }): Promise<void> {
  const student = typed.trim();
  if (student === "") throw new InputError("Give the student's id.");
  if (flags.allow) return withClient(flags, (client) => allow(client, student));

  const { found, other_case } = await withClient(flags, (client) => client.erase(student));
  if (!found && other_case) throw new InputError(`No stored data held this id as you typed it. ${OTHER_CASE}`);
  print(
    `${found ? "Erased." : "No stored data held this id: check its spelling."} It will be kept out of later uploads.`,
  );
  if (other_case) throw new InputError(OTHER_CASE);
}

async function allow(client: Client, student: string): Promise<void> {
  if ((await client.erasure(student)).state === "none")
    throw new InputError("This id is not among the erased. Give it exactly as it was erased.");
  await client.allowBack(student);
  print("Later uploads may hold this student again.");
}
