// `kindscope export`, as the real yaml-language-server reads it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { createMessageConnection } from "vscode-jsonrpc/node";
import { deployment, kiteCRD } from "./rig/manifests";
import { binary, run, scratchFolder } from "./rig/project";

interface Published {
  uri: string;
  diagnostics: { message: string; range: { start: { line: number } } }[];
}

test("yaml-language-server checks and completes with the exported schemas", async (t) => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "kite.json"), kiteCRD);
  run(binary, ["export", "schemas", "--from", "kite.json"], { cwd: folder });

  const program = createRequire(import.meta.url).resolve("yaml-language-server/bin/yaml-language-server");
  const server = spawn(process.execPath, [program, "--stdio"], { stdio: ["pipe", "pipe", "inherit"] });
  const connection = createMessageConnection(server.stdout, server.stdin);
  t.after(() => {
    connection.dispose();
    server.kill();
  });
  // Without these it would fetch catalogs of schemas from the internet.
  const settings = {
    validate: true,
    completion: true,
    schemaStore: { enable: false },
    kubernetesCRDStore: { enable: false },
  };
  connection.onRequest("workspace/configuration", ({ items }: { items: { section: string }[] }) =>
    items.map(({ section }) => (section === "yaml" ? settings : {})),
  );
  connection.listen();
  await connection.sendRequest("initialize", {
    processId: process.pid,
    rootUri: null,
    capabilities: { workspace: { configuration: true } },
  });
  await connection.sendNotification("initialized", {});

  let opened = 0;
  const open = (schema: string, manifest: string) => {
    const uri = pathToFileURL(join(folder, `manifest-${++opened}.yaml`)).href;
    const text = `# yaml-language-server: $schema=schemas/${schema}\n${manifest}`;
    void connection.sendNotification("textDocument/didOpen", {
      textDocument: { uri, languageId: "yaml", version: 1, text },
    });
    return new Promise<Published>((resolve) =>
      connection.onNotification(
        "textDocument/publishDiagnostics",
        (published: Published) => void (published.uri === uri && resolve(published)),
      ),
    );
  };
  const problems = async (schema: string, manifest: string) =>
    (await open(schema, manifest)).diagnostics
      .map(({ range, message }) => `${range.start.line}: ${message}`)
      .join("\n");

  const kite = "apiVersion: toys.example.com/v1\nkind: Kite\nmetadata: {name: a}\nspec:\n  colour: red\n";
  const withNumbers = `${deployment}        resources: {limits: {cpu: 1}}\n        readinessProbe: {httpGet: {port: 80}}\n`;
  for (const schema of ["deployment-apps-v1.json", "all.json"]) {
    assert.equal(await problems(schema, withNumbers), "");
    assert.match(await problems(schema, deployment.replace("replicas", "replica")), /^7: .*replica/);
    assert.match(await problems(schema, deployment.replace("replicas: 3", "replicas: many")), /^7: .*integer/);
  }
  for (const schema of ["toys.example.com/kite_v1.json", "all.json"]) {
    assert.equal(await problems(schema, kite), "");
    assert.match(await problems(schema, kite.replace("red", "green")), /^5: .*blue/);
  }

  const { uri } = await open("all.json", kite.replace("red", ""));
  const { items } = await connection.sendRequest<{ items: { label: string }[] }>("textDocument/completion", {
    textDocument: { uri },
    position: { line: 5, character: 10 },
  });
  assert.ok(
    items.some(({ label }) => label === "blue"),
    JSON.stringify(items),
  );
});
