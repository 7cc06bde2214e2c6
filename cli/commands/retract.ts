import type { Command } from "commander";
import { defineDecision } from "../decide.ts";

export function define(command: Command): void {
  command.option("--since <date>", "for a folder in uploads/: undo only the files that came from this date or time on");
  defineDecision(command, "retract");
}
