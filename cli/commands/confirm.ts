import type { Command } from "commander";
import { defineDecision } from "../decide.ts";

export function define(command: Command): void {
  defineDecision(command, "confirm");
}
