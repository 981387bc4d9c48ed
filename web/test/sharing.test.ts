import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { configMap, deployment, kiteCRD, oldCronJob, secret } from "./rig/manifests";
import { scenario } from "./rig/scenario";

scenario(
  "a share link opens the same view in a fresh profile, and spares the reader's text",
  {},
  async ({ user, stranger }) => {
    await user.open("#/inspect?tab=trace");
    await user.write(`# größe 🪁\n${oldCronJob}`);
    await user.choose("Kubernetes release", "1.24");
    await user.press("Share");
    const address = await user.link();

    const reader = await stranger();
    await reader.open(address);
    assert.equal(await reader.editorText(), `# größe 🪁\n${oldCronJob}`);
    await reader.sees(".tabs [aria-current]", "Trace");
    await reader.sees(".status", "Kubernetes 1.24");
    await reader.write(configMap("readers"));
    await reader.open(address);
    await reader.sees(".objects", /readers.*nightly/);
  },
);

scenario("sharing warns of a Secret, a loaded source and a long link", {}, async ({ user, stranger }) => {
  await user.loadExampleCluster();
  await user.follow("Inspect");
  await user.write(`${secret}---\n${configMap("plain")}# ${randomBytes(4000).toString("hex")}\n`);
  await user.press("Share");
  for (const warning of ["the Secret login", "Crowded example cluster", "too long"])
    await user.sees("#share .callout", warning);

  const reader = await stranger();
  await reader.open(await user.link());
  assert.match(await reader.editorText(), /^apiVersion: v1\nkind: ConfigMap/);
  await user.page.getByLabel("Include the Secret's values").click();
  await user.sees("#share", "In the link, with any");
  await reader.open(await user.link());
  await reader.sees(".cm-line", "password: hunter2");
});

scenario("a link's release holds for that visit, and the reader is told", {}, async ({ user, stranger }) => {
  await user.open("#/browse");
  await user.choose("Kubernetes release", "1.24");
  await user.press("Share");

  const reader = await stranger();
  await reader.open("#/browse");
  await reader.choose("Kubernetes release", "1.33");
  await reader.open(await user.link());
  await reader.sees(".notice", "Kubernetes 1.24, for this visit only");
  await reader.sees(".status", "Kubernetes 1.24");
  await reader.reload();
  await reader.sees(".status", "Kubernetes 1.33");
});

scenario("a link carries the selected object, typed text and the CRD it needs", {}, async ({ user, stranger }) => {
  const follow = async () => {
    await user.press("Share");
    const reader = await stranger();
    await reader.open(await user.link());
    await user.page.keyboard.press("Escape");
    return reader;
  };
  await user.open();
  await user.write(`${secret}---\n${kiteCRD}\n---\n${deployment}`);
  await (await follow()).sees(".verdict", /Deployment\s*web/);

  await user.open("#/browse/toys.example.com/v1/Kite?field=spec.colour");
  await (await follow()).sees("main", /colour.*red.*blue/s);

  await user.open("#/learn/who-wins-a-name");
  await user.page.locator(".tool-panel textarea").first().fill("netpol");
  await (await follow()).sees(".output", "networkpolicies");
});
