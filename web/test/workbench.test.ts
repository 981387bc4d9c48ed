import assert from "node:assert/strict";
import { secret } from "./rig/manifests";
import { scenario } from "./rig/scenario";
import type { Visitor } from "./rig/visitor";

const box = (user: Visitor, name: string) => user.page.getByRole("textbox", { name, exact: true });

async function openBench(user: Visitor, address = "#/workbench"): Promise<void> {
  await user.open(address);
  await user.rulesLoaded();
}

scenario("the workbench follows each edit with the result of every rule", { rules: true }, async ({ user }) => {
  await openBench(user);
  await user.press(/^A CRD with rules/);
  await user.sees(".verdicts li", /Sale spring\s*rejected/);
  await user.sees(
    ".cel-rule.rejected",
    /self == oldSelf.*the currency can't be changed.*Estimate4 of 10,000,000Cost3 of/s,
  );
  await user.sees(".cel-rule.warning", /ratcheted.*"early"/s);
  await user.sees("[aria-label=Object] .cm-lintRange-error", "USD");
  await user.press("Suggestion: Restore EUR");
  await user.sees(".verdicts li", /Sale spring\s*accepted/);

  await user.press("Clear: Older version");
  await user.sees(".cel-rule", /self == oldSelf.*no old value/s);
  await user.sees(".cel-rule.rejected", '"early": a code is in capitals');
  await user.undo();
  await user.choose("Send an update of", "status");
  await user.sees("[aria-label=Object] .problem", "status");
  await user.choose("Send an update of", "the object");

  await user.press("Try this expression of spec");
  await user.sees(".tried", /true.*Typebool/s);
  await user.write("", box(user, "Expression"));
  await user.page.keyboard.type("self.codes.all(c, c.upp");
  await user.sees(".cm-tooltip-autocomplete", "upperAscii");
  await user.page.keyboard.press("Escape");
  await user.write("self.maxPercnt", box(user, "Expression"));
  await user.sees(".tried", "undefined field 'maxPercnt'");

  await user.follow("Examples");
  await user.press(/^A rule that costs too much/);
  await user.sees(".cel-rule .callout", /maxItems: 100 at spec.backends, which has none.*maxLength: 256/s);
  await user.sees(".definition .problem", "did you mean phase?");
  await user.press("Suggestion: Add maxItems: 100");
  await user.press(/^Suggestion: Add maxLength/);
  await user.sees(".verdicts li", /routes.shop.example.com\s*accepted/);
});

scenario(
  "the workbench survives a reload, and its link spares the reader's text",
  { rules: true },
  async ({ user, stranger }) => {
    await user.open();
    await user.press(/^A custom resource/);
    await user.rulesLoaded();
    await user.press("Open in the workbench");
    await user.sees(".cel-rule.rejected", "minPercent must not be above maxPercent");
    await user.reload();
    assert.match(await user.editorText(box(user, "Object")), /minPercent: 30/);
    await user.press("Share");
    const address = await user.link();
    assert.equal(await user.page.locator("#share li", { hasText: "A file of" }).count(), 0);

    const reader = await stranger();
    await reader.open("#/workbench");
    await reader.write("# mine", box(reader, "Older version"));
    await openBench(reader, address);
    await reader.sees(".cel-rule.rejected", "minPercent must not be above maxPercent");
    await reader.sees(".sent-as", "the object is checked as new");
    await reader.press(/^Undo history/);
    await reader.page.locator("#undo li", { hasText: "The link replaced" }).getByRole("button").click();
    await reader.settled();
    assert.equal(await reader.editorText(box(reader, "Older version")), "# mine");
  },
);

scenario(
  "the workbench takes a file as Windows saves it, and keeps a Secret out of its link",
  {},
  async ({ user, stranger }) => {
    await user.open("#/workbench");
    await user.pick("crd.yaml", Buffer.from("\ufeff# größe\r\nkind: CustomResourceDefinition\r\n", "utf16le"));
    await user.sees(".definition .cm-line", "# größe");
    await user.write(secret, box(user, "Object"));
    await user.press("Share");
    await user.sees("#share .callout", "the Secret login");
    const reader = await stranger();
    await reader.open(await user.link());
    assert.equal(await reader.editorText(box(reader, "CRD or policy")), "# größe\nkind: CustomResourceDefinition\n");
    assert.doesNotMatch(await reader.editorText(box(reader, "Object")), /hunter2/);
  },
);
