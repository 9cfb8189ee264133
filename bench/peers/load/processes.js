// The server processes of one run, and what they cost according to Linux's /proc.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";

// Linux reports times in these units whatever the kernel's own tick.
const TICKS_PER_SECOND = 100;

function read(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch (error) {
    if (error.code === "ENOENT" || error.code === "ESRCH") return "";
    throw error;
  }
}

/** The fields of `stat` from the state on: the name before it may hold spaces. */
const stat = (pid) => read(pid, "stat").split(") ").at(-1).split(" ").map(Number);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

export class Processes {
  #children = new Map();
  #fail;

  constructor(fail) {
    this.#fail = fail;
    process.on("exit", () => this.#kill());
  }

  start(name, [program, ...args], settings = {}) {
    // The caller's own settings must not point a server at another store, or change what is measured.
    const inherited = Object.entries(process.env).filter(([key]) => !/^(TILEHALL_|FLATFILE_DIR$)/.test(key));
    const env = { ...Object.fromEntries(inherited), ...settings };
    const child = spawn(program, args, { env, stdio: ["ignore", "ignore", "inherit"] });
    child.on("error", (error) => this.#fail(`Cannot run ${program} (${error.code}). Is it on the PATH?`));
    child.on("exit", (code, signal) => this.#fail(`The ${name} ended with ${signal ?? `status ${code}`}.`));
    this.#children.set(name, child);
  }

  /** User and system seconds by name, with those of children, living or ended. */
  cpu() {
    const seconds = (pids) => sum(pids.flatMap((pid) => stat(pid).slice(11, 15))) / TICKS_PER_SECOND;
    return Object.fromEntries(this.#families().map(([name, pids]) => [name, seconds(pids)]));
  }

  /** Resident KiB of them all. */
  memory() {
    const resident = (pid) => Number(/VmRSS:\s*(\d+)/.exec(read(pid, "status"))?.[1] ?? 0);
    return sum(this.#families().flatMap(([, pids]) => pids.map(resident)));
  }

  async stop() {
    await Promise.all(this.#kill().map((child) => once(child, "exit")));
  }

  #kill() {
    return [...this.#children.values()].reverse().filter((child) => child.pid && child.kill("SIGKILL"));
  }

  #families() {
    const pids = readdirSync("/proc").map(Number).filter(Boolean);
    const parents = new Map(pids.map((pid) => [pid, stat(pid)[1]]));
    const family = (pid) => [pid, ...pids.filter((other) => parents.get(other) === pid).flatMap(family)];
    return [...this.#children].map(([name, child]) => [name, family(child.pid)]);
  }
}
