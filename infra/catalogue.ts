/** The Glue catalogue, from the same definitions that the Parquet files are written with. */
import { Aws } from "aws-cdk-lib";
import { CfnDatabase, CfnTable } from "aws-cdk-lib/aws-glue";
import type { IBucket } from "aws-cdk-lib/aws-s3";
import type { Construct } from "constructs";
import { resultsPrefix } from "../shared/storage/keys.ts";
import { type Columns, type ColumnType, RESULT_TABLES, type ResultTable } from "../shared/storage/tables.ts";

const PARQUET = {
  inputFormat: "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
  outputFormat: "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat",
  serdeInfo: { serializationLibrary: "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe" },
};

/** The tables have no partitions, so a file can be queried as soon as it is written. */
export function addCatalogue(scope: Construct, name: string, institution: string, results: IBucket): void {
  const catalogId = Aws.ACCOUNT_ID;
  const database = new CfnDatabase(scope, "Database", { catalogId, databaseInput: { name } });
  for (const [table, columns] of Object.entries<Columns>(RESULT_TABLES)) {
    new CfnTable(scope, `Table ${table}`, {
      catalogId,
      databaseName: database.ref,
      tableInput: {
        name: table,
        tableType: "EXTERNAL_TABLE",
        parameters: { classification: "parquet" },
        storageDescriptor: {
          ...PARQUET,
          location: results.s3UrlForObject(resultsPrefix(institution, table as ResultTable)),
          columns: Object.entries(columns).map(([column, type]) => ({ name: column, type: hiveType(type) })),
        },
      },
    });
  }
}

/** Our scalar types are named as Hive names them. */
function hiveType(type: ColumnType): string {
  if (typeof type === "string") return type;
  if (typeof type.list === "string") return `array<${type.list}>`;
  const fields = Object.entries(type.list).map(([name, field]) => `${name}:${hiveType(field)}`);
  return `array<struct<${fields.join(",")}>>`;
}
