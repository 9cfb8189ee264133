// What `import "tilehall"` gives in Node: the browser's client, with a WebSocket and an address found for it.

import { createRequire } from "node:module";
import { resolve } from "node:path";
import { Client as PortableClient } from "./client.js";

export * from "./client.js";

export class Client extends PortableClient {
  constructor(address = process.env.TILEHALL_SERVER?.trim() || "127.0.0.1:8000", { WebSocket = findWebSocket() } = {}) {
    super(address, { WebSocket });
  }
}

function findWebSocket() {
  if (globalThis.WebSocket) return globalThis.WebSocket;
  // A plain `npm install folder` only links to this one, so `ws` may lie beside the program and not beside this file.
  for (const importer of [import.meta.url, resolve(process.argv[1] ?? "program")]) {
    try {
      return createRequire(importer)("ws");
    } catch (error) {
      if (error.code !== "MODULE_NOT_FOUND") throw error;
    }
  }
  throw new Error(`Node ${process.versions.node} has no WebSocket. Run \`npm install ws\`, or use Node 22 or later.`);
}
