/** The routes of a real `serve`, with a small and a large store, and how soon one course's new week is served. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import autocannon from "autocannon";
import { type Client, createClient } from "../shared/api/client.ts";
import { createRandom, randomIndex } from "../shared/stats/random.ts";
import { ascending, quantile } from "../shared/stats/summary.ts";
import { writeSyntheticExport } from "../shared/synthetic/export.ts";
import { EARLYMARK, printTable, scratch, timed } from "./timing.ts";

const SIZES = [1000, 100_000];
const ROUNDS = 9;
const random = createRandom(5);

type Figures = Map<string, string>;

async function measure(students: number): Promise<Figures> {
  const [folder, data] = [scratch(), scratch()];
  await writeSyntheticExport(folder, { students, seed: 78, pastTerms: 1 });
  timed([...EARLYMARK, "run", folder, "--data", data]);
  const keys = [1, 2, 3, 4].map(() =>
    timed([...EARLYMARK, "key", "create", "--role", "admin", "--data", data]).output.trim(),
  );
  const server = spawn(EARLYMARK[0]!, [EARLYMARK[1]!, "serve", "--data", data, "--port", "0"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  try {
    const url = String(await once(server.stdout, "data")).match(/http:\S+/)![0];
    const client = createClient({ url, token: keys[0]! });
    const ids = [...new Set((await client.scores()).map((score) => score.student_id))];
    return new Map([...(await underLoad(url, keys, ids)), ...(await routes(client, ids)), await weeklyUpdate(client)]);
  } finally {
    server.kill();
    await once(server, "close");
  }
}

/** Several keys, since one is held to a rate. */
async function underLoad(url: string, keys: string[], ids: string[]): Promise<Figures> {
  const pick = (all: string[]): string => all[randomIndex(random, all.length)]!;
  const setupRequest = (request: autocannon.Request): autocannon.Request => ({
    ...request,
    path: `/v1/students/${pick(ids)}/scores`,
    headers: { authorization: `Bearer ${pick(keys)}` },
  });
  const load = (duration: number): Promise<autocannon.Result> =>
    autocannon({ url, connections: 8, duration, requests: [{ setupRequest }] });
  await load(3);
  const { requests, latency, non2xx, errors } = await load(10);
  if (non2xx + errors > 0) throw new Error(`${non2xx + errors} requests failed.`);
  return new Map([
    ["A random student's scores on 8 connections: requests a second", requests.average.toFixed(0)],
    ["The same: 99th percentile, ms", `${latency.p99}`],
  ]);
}

async function routes(client: Client, [student]: string[]): Promise<Figures> {
  const { course, term, model_id: model } = (await client.studentScores(student!))[0]!;
  const items = (await client.marks(student!, { course, term })).filter((mark) => mark.class_handed_in > 0.5);
  const strangers = Array.from({ length: 1000 }, (_, at) => ({
    student_id: `new-${at}`,
    marks: items
      .filter(() => random() < 0.9)
      .map(({ assessment }) => ({ assessment, score: randomIndex(random, 101) })),
  }));
  const {
    uploads: [upload],
  } = await client.status();
  const { report } = await client.migration({ course, term });
  const values: Record<string, string> = { course, term, student: student!, model, report, upload: upload!.id };
  const requests: [method: string, route: string, body?: unknown][] = [
    ["POST", "/predictions", { course, term, students: strangers }],
    ["POST", "/students/{student}/follow-ups", { kind: "contacted" }],
    ...[
      "/me",
      "/status",
      "/uploads/{upload}",
      "/offerings",
      "/offerings/{course}/{term}",
      "/offerings/{course}/{term}/scores?limit=1000",
      "/offerings/{course}/{term}/migration",
      "/scores?limit=1000",
      "/contacts",
      "/movers",
      "/students/{student}/marks/{course}/{term}",
      "/follow-ups",
      "/models",
      "/models/{model}",
      "/models/{model}/card",
      "/reports",
      "/reports/{report}",
      "/reports/{report}/html",
      "/audit",
      "/keys",
      "/openapi.json",
    ].map((route): [string, string] => ["GET", route]),
  ];

  const figures: Figures = new Map();
  for (const [method, route, body] of requests) {
    const path = route.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(values[name]!));
    figures.set(
      `\`${method} ${route}\`, ms`,
      await medianMs(async () => (await client.request(method, path, body)).text()),
    );
  }
  return figures;
}

async function weeklyUpdate(client: Client): Promise<[string, string]> {
  let week = 0;
  const figure = await medianMs(async () => {
    const asOf = `2026-0${++week}-01`;
    const marksOf = (): number[] => Array.from({ length: week }, () => randomIndex(random, 101));
    const rows = Array.from({ length: 300 }, (_, at) => [`w${at}`, ...marksOf()].join());
    const content = new Blob([[["id", ...marksOf().map((_, at) => `Test ${at + 1}`)].join(), ...rows].join("\n")]);
    await client.upload([{ name: "weekly.csv", content }], { asOf, max: 100 });
    const name = { course: "weekly", term: "current" };
    while (!(await client.offeringScores(name).catch(() => []))[0]?.data_as_of.startsWith(asOf)) await setTimeout(20);
  });
  return ["A 300-student gradebook, from upload until its scores are served, ms", figure];
}

async function medianMs(work: () => Promise<unknown>): Promise<string> {
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const started = performance.now();
    await work();
    times.push(performance.now() - started);
  }
  return quantile(ascending(times), 0.5).toFixed(0);
}

const measured: Figures[] = [];
for (const students of SIZES) measured.push(await measure(students));
printTable(
  ["", ...SIZES.map((students) => `${students.toLocaleString("en")} students`)],
  [...measured[0]!.keys()].map((name) => [name, ...measured.map((figures) => figures.get(name)!)]),
);
