import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";

/** Sends JSON and gives the answer. `fetch` would cost the generator several times as much. */
export async function post(url, body) {
  const sent = request(url, { method: "POST", headers: { "content-type": "application/json" } });
  const [response] = await once(sent.end(JSON.stringify(body)), "response");
  if (response.statusCode !== 200) throw new Error(`${url} answered ${response.statusCode}.`);
  return json(response);
}
