import assert from "node:assert/strict";
import { test } from "node:test";
import { redact, redactTyped } from "../src/state/secrets";

const withoutSecrets = (text: string) => redact(text).text;

const json = { apiVersion: "v1", kind: "Secret", metadata: { name: "kept" }, data: { password: "hunter2" } };
const lastApplied = "kubectl.kubernetes.io/last-applied-configuration";

const holdingSecrets: Record<string, string> = {
  "block style": "kind: Secret\nmetadata:\n  name: kept\ndata:\n  password: hunter2\n",
  "kubectl's order": "apiVersion: v1\ndata:\n  a: hunter2\nkind: Secret\nmetadata:\n  name: kept\n",
  "flow style": "{kind: Secret, metadata: {name: kept}, stringData: {a: hunter2, b: 'hunter2'}}",
  "quoted kind and keys": '"kind": "Secret"\n"stringData":\n  "kept": "hunter2"\n',
  "a block scalar": "kind: Secret\nstringData:\n  key: |\n    one\n    hunter2\ntype: kept\n",
  "a plain scalar over two lines": "kind: Secret\nstringData:\n  key: one\n    hunter2\ntype: kept\n",
  "an alias": "kind: Secret\nmetadata:\n  name: kept\n  labels:\n    a: &x hunter2\nstringData:\n  a: *x\n",
  "the second document": "kind: ConfigMap\ndata:\n  a: kept\n---\nkind: Secret\ndata:\n  a: hunter2\n",
  "a List": "kind: List\nitems:\n- kind: ConfigMap\n  data:\n    a: kept\n- kind: Secret\n  data:\n    a: hunter2\n",
  "a SecretList of kindless items": "kind: SecretList\nitems:\n- metadata: {name: kept}\n  data: {a: hunter2}\n",
  "last-applied": `kind: Secret\nmetadata:\n  name: kept\n  annotations:\n    ${lastApplied}: |\n      ${JSON.stringify(json)}\n`,
  "compact JSON": JSON.stringify(json),
  "indented JSON": JSON.stringify(json, null, 4),
  "a JSON stream": JSON.stringify({ kind: "ConfigMap", data: { a: "}" } }) + JSON.stringify(json),
  "a JSON array": JSON.stringify([json]),
  "an unclosed quote": 'kind: Secret\nmetadata: {name: kept}\nstringData:\n  a: "hunter2\n',
  "a missing colon": "kind: Secret\nmetadata: {name: kept}\nstringData:\n  a: b\n  password hunter2\n",
  "wrong indentation": "kind: Secret\nmetadata: {name: kept}\nstringData:\n    a: b\n  password: hunter2\n",
  "unfinished JSON": JSON.stringify(json).slice(0, -2),
  "CRLF line ends": "kind: Secret\r\nmetadata:\r\n  name: kept\r\ndata:\r\n  a: hunter2\r\n",
};

for (const [name, text] of Object.entries(holdingSecrets)) {
  test(`a Secret's values are taken out of ${name}`, () => {
    assert.doesNotMatch(withoutSecrets(text), /hunter2/);
    assert.match(withoutSecrets(text), /kept/);
  });
}

test("keys, comments and layout stay", () => {
  assert.equal(
    withoutSecrets("kind: Secret\ndata:\n  a: b # why\n  c: |\n    d\ntype: Opaque\n"),
    'kind: Secret\ndata:\n  a: "" # why\n  c: ""\ntype: Opaque\n',
  );
});

test("an object that only refers to a Secret is untouched", () => {
  for (const text of [
    "kind: Sync\nspec:\n  target: {kind: Secret, name: a}\n  data:\n    a: b\n",
    'kind: Sync\nspec:\n  target:\n    kind: Secret\n  data:\n    a: "b\n',
    JSON.stringify({ openapi: "3.0.0", gvk: { kind: "Secret" }, data: { type: "object" } }),
  ]) {
    assert.equal(withoutSecrets(text), text);
  }
});

test("what was left out is named", () => {
  assert.deepEqual(redact("kind: Secrets\nmetadata: {name: login}\nstringdata:\n  a: b\n  c d\n  e: ''\n").leftOut, [
    "`a`, a line of `login`",
  ]);
});

test("a Secret in protobuf, as Decode takes it, is left out whole", () => {
  const envelope = Buffer.from("k8s\0\n\x0c\n\x02v1\x12\x06Secret\x12hunter2");
  const xxd = "00000000: 6b38 7300 0a0c 0a02 7631 1206 5365 6372  k8s.....v1..Secr";
  for (const text of [envelope.toString("base64"), envelope.toString("hex"), xxd]) {
    assert.equal(redactTyped(text).text, "");
    assert.deepEqual(redactTyped(text).leftOut, ["an encoded Secret"]);
  }
});
