/**
 * Trains the same network on each backend named, and fails unless they agree with the first:
 * node bench/network/backends.ts OULAD wasm tensorflow webgpu
 */
import { type BackendName, selectBackend } from "../../shared/learners/attention/backend.ts";
import { fitAttention } from "../../shared/learners/attention/fit.ts";
import { attentionModel } from "../../shared/learners/attention/model.ts";
import { arranged, trainingCheckpoints } from "../../shared/risk/checkpoints.ts";
import { NETWORK } from "../../shared/risk/network-challenger.ts";
import { encodeBags } from "../../shared/risk/network-inputs.ts";
import { rowsOf } from "../../shared/risk/rows.ts";
import { mean } from "../../shared/stats/summary.ts";
import { readTerms } from "./oulad.ts";

const SEED = 1;
const EPOCHS = 2;
/** Backends add in different orders, and the rounding differences grow with each step. */
const LOSS_TOLERANCE = 5e-4;

const [path, ...backends] = process.argv.slice(2);
const { history } = await readTerms(path!, "2014J");
const checkpoints = [...trainingCheckpoints(arranged(history, SEED), SEED)];
const { features, labels } = rowsOf(checkpoints);
const data = { ...encodeBags(checkpoints, features), labels };
console.log(`${labels.length} bags of ${data.bags!.instances.rows} instances in all`);

let first: { losses: number[]; risks: Float64Array } | undefined;
for (const name of backends) {
  const { backend, device } = await selectBackend({ backend: name as BackendName });
  const losses: number[] = [];
  const [startedAt, usedBefore] = [performance.now(), process.cpuUsage()];
  const state = await fitAttention(data, { ...NETWORK, maxEpochs: EPOCHS }, SEED, {
    onProgress: ({ training }) => losses.push(training),
  });
  const { user, system } = process.cpuUsage(usedBefore);
  const [wall, cpu] = [(performance.now() - startedAt) / 1e3, (user + system) / 1e6];

  const risks = attentionModel.predict(state, data);
  first ??= { losses, risks };
  const drift = mean(Array.from(risks, (risk, row) => Math.abs(risk - first!.risks[row]!)));
  console.log(`${backend} on ${device}: losses ${losses.map((loss) => loss.toFixed(6)).join(", ")}`);
  console.log(`  an epoch: ${(wall / EPOCHS).toFixed(1)} s, ${(cpu / EPOCHS).toFixed(1)} CPU-seconds`);
  console.log(`  its weights, served on the CPU, give risks ${drift.toExponential(1)} from the first's on average`);
  if (losses.some((loss, epoch) => Math.abs(loss - first!.losses[epoch]!) > LOSS_TOLERANCE)) process.exitCode = 1;
}
// WebGPU keeps the event loop alive.
process.exit();
