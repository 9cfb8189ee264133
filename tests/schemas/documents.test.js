import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Parser } from "@asyncapi/parser";
import { validate } from "@readme/openapi-parser";

const read = (name) =>
  JSON.parse(readFileSync(new URL(`../../protocol/tilehall_protocol/schemas/${name}`, import.meta.url), "utf8"));

const WARNING = 1; // 0 is an error, and above 1 is advice
const parser = new Parser();

test("the official parser takes the AsyncAPI document with no error or warning", async () => {
  const { document, diagnostics } = await parser.parse(read("asyncapi.json"));
  assert.deepEqual(
    diagnostics.filter(({ severity }) => severity <= WARNING),
    [],
  );
  const { ClientMessage, ServerMessage } = read("schema.json").$defs;
  assert.deepEqual(
    [...document.messages()].map((message) => message.name()).sort(),
    [ClientMessage, ServerMessage].flatMap((any) => any.properties.type.examples).sort(),
  );
  assert.ok(document.operations().get("act").isReceive());
  assert.ok(document.operations().get("view").isSend());
});

test("that parser refuses a fault in a payload", async () => {
  const broken = read("asyncapi.json");
  broken.components.schemas.Act.properties.seq.type = "whole";
  assert.equal((await parser.parse(broken)).document, undefined);
});

test("the OpenAPI document is valid", async () => {
  const { valid, errors, warnings } = await validate(read("openapi.json"));
  assert.deepEqual([valid, errors ?? [], warnings], [true, [], []]);
});

test("that validator refuses an undeclared parameter", async () => {
  const broken = read("openapi.json");
  broken.paths["/v1/matches/{match}"].get.parameters = [];
  assert.equal((await validate(broken)).valid, false);
});
