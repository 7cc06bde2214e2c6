// Sums a click table into a list of days for each student, in one query.
import { DuckDBInstance } from "@duckdb/node-api";

const [table, out] = process.argv.slice(2);
const connection = await (await DuckDBInstance.create()).connect();
await connection.run(
  `COPY (
    SELECT code_module, code_presentation, id_student, list_sort(list({day: date, clicks: clicks})) AS days
    FROM (
      SELECT code_module, code_presentation, id_student, date, sum(sum_click)::INTEGER AS clicks
      FROM read_csv($table) GROUP BY ALL
    ) GROUP BY ALL
  ) TO $out (FORMAT parquet)`,
  { table, out },
);
const total = await connection.runAndReadAll(
  "SELECT sum(d.clicks) FROM (SELECT unnest(days) d FROM read_parquet($out))",
  { out },
);
console.log(String(total.getRows()[0][0]));
