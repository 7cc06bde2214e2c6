/** Calls every route in the OpenAPI document once, so that each one's calls meet the API's policy. */
import { randomUUID } from "node:crypto";

/** What stands for `{id}`, by the first segment of the route's path. A new resource needs a line here. */
const idsOf = ({ score, upload, migration }) => ({
  reports: migration.report,
  students: score.student_id,
  models: score.model_id,
  uploads: upload.id,
});

/** Bodies, for routes whose example in the document does not fit this institution. */
const bodiesOf = ({ score: { course, term, student_id } }) => ({
  "POST /v1/predictions": { course, term, students: [{ student_id, marks: [] }] },
  "POST /v1/students/{id}/follow-ups": { kind: "contacted" },
  "POST /v1/uploads": { files: [{ name: "never-sent.csv", size: 1 }] },
});

/** What adds goes before what reads, and what removes goes last. */
const ORDER = [/^POST (?!.*retract)/, /^PUT/, /^GET (?!.*erasure)/, /^DELETE (?!.*erasure)/, /^GET/, /./];
const rank = (route) => ORDER.findIndex((pattern) => pattern.test(route));

/** Gives each route's status. The pipeline finishes what a route starts before the next is called. */
export async function tourApi(deployment, token, subjects) {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const { paths } = await (await fetch(`${deployment.url}/v1/openapi.json`, { headers })).json();
  const routes = Object.entries(paths)
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, { requestBody }]) => [`${method.toUpperCase()} ${path}`, requestBody]),
    )
    .sort(([a], [b]) => rank(a) - rank(b));

  const statuses = {};
  for (const [route, requestBody] of routes) {
    const [method, path] = route.split(" ");
    const values = { ...subjects.score, id: idsOf(subjects)[path.split("/")[2]] };
    const body = bodiesOf(subjects)[route] ?? requestBody?.content["application/json"].example;
    const response = await fetch(deployment.url + path.replace(/\{(\w+)\}/g, (_, name) => values[name]), {
      method,
      headers: { ...headers, ...(method !== "GET" && { "idempotency-key": randomUUID() }) },
      body: JSON.stringify(body),
    });
    statuses[route] = response.status;
    await deployment.settle();
    await deployment.jobs.runAll();
    await deployment.settle();
  }
  return statuses;
}
