/**
 * Loaded into the command, and its threads, with --import. It counts their commits in the file that `COMMITS` names, and
 * kills the process just before commit number `KILL_AT`: after a file has taken its name, and before anything records it.
 */
import { appendFileSync, statSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";

const { COMMITS, KILL_AT = "Infinity" } = process.env;
const { exec } = DatabaseSync.prototype;

DatabaseSync.prototype.exec = function (sql) {
  if (sql === "COMMIT") {
    appendFileSync(COMMITS, ".");
    if (statSync(COMMITS).size >= Number(KILL_AT)) process.kill(process.pid, "SIGKILL");
  }
  exec.call(this, sql);
};
