// One server's whole trial: start it, seat the tables, play every run, stop it.

import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { SEATS } from "../domemo.js";
import { TARGET_LOAD } from "../report/targets.js";
import { CONTENDERS } from "./contenders.js";
import { Processes } from "./processes.js";
import { finish, pace, saturate } from "./runs.js";
import { Table } from "./table.js";

const SEATED_AT_ONCE = 10;
const PATIENCE_SECONDS = 60;

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export async function trial(name, options, tell) {
  const { title, start } = CONTENDERS[name];
  const { connect } = await import(`../drivers/${name}.js`);
  let fail;
  const failed = new Promise((_, reject) => {
    fail = (message) => reject(new Error(message));
  });
  const processes = new Processes(fail);
  const folder = mkdtempSync(join(tmpdir(), "tilehall-compare-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

  // A lost move or view leaves its table waiting for ever, which shows here as a step that never ends.
  async function step(what, work) {
    tell(`${title}: ${what}`);
    const limit = PATIENCE_SECONDS + options.seconds;
    const timer = setTimeout(() => fail(`It was still waiting after ${limit} s.`), limit * 1000);
    try {
      return await Promise.race([failed, work()]);
    } catch (error) {
      throw new Error(`${title} failed while ${what}. ${error.message}`, { cause: error });
    } finally {
      clearTimeout(timer);
    }
  }

  try {
    const port = await freePort();
    await step("starting", () => start(processes, port, folder).then(() => sleep(500)));
    const empty = processes.memory();
    const tables = Array.from({ length: options.tables }, () => new Table());
    const waiting = [...tables];
    const usher = async () => {
      while (waiting.length > 0) await waiting.pop().sit(connect, port, fail);
    };
    await step(`seating ${tables.length} tables`, () => Promise.all(Array.from({ length: SEATED_AT_ONCE }, usher)));
    const memory_kib_per_socket = (processes.memory() - empty) / (tables.length * SEATS.length);

    // The generator's own garbage, such as the last server's sockets, must not pause this server's runs.
    globalThis.gc?.();
    const playing = tables.slice(0, options.playing);
    const window = (warmUp) => ({ warmUp, seconds: options.seconds, cpu: () => processes.cpu() });
    const saturated = await step("playing flat out", () => saturate(playing, window(Math.min(4, options.seconds))));
    const paced = [];
    // A load beyond a server's capacity measures only how long the run was.
    for (const load of options.loads.filter((load) => load === TARGET_LOAD || load < saturated.moves_per_second)) {
      paced.push(await step(`playing ${load} moves/s`, () => pace(playing, load, window(0.5))));
    }
    await step("finishing its matches", () => finish(playing));
    const matches_checked = playing.reduce((sum, table) => sum + table.matches, 0);
    return { title, memory_kib_per_socket, saturated, paced, matches_checked };
  } finally {
    await processes.stop();
  }
}
