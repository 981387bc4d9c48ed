import assert from "node:assert/strict";
import { deployment } from "./rig/manifests";
import { scenario } from "./rig/scenario";
import type { Visitor } from "./rig/visitor";

const focused = (user: Visitor) => user.page.locator(":focus > title").textContent();

scenario("the map marks preferred versions and collisions, and works by keyboard", {}, async ({ user, host }) => {
  const layouts = () => host.log.filter(({ path }) => path.endsWith("layout.js")).length;
  await user.loadExampleCluster();
  await user.open("#/browse/apps/v1/Deployment");
  assert.equal(layouts(), 0);
  await user.open("#/browse?as=map&q=certs.example.com");
  await user.sees("svg [data-state=chosen]", /v1.*preferred/);
  await user.sees("svg [data-state=warning]", /Certificate.*Wins/);
  assert.equal(layouts(), 1);

  await user.press("Map of the API as text");
  await user.sees(".as-text", /certs\.example\.com.*preferred.*Certificate.*Wins/s);
  await user.fill("Filter", "hpa");
  await user.page.locator("svg [tabindex='0']").focus();
  assert.equal(await focused(user), "autoscaling");
  await user.page.keyboard.press("ArrowRight");
  assert.match((await focused(user)) ?? "", /^v\d/);
  await user.page.keyboard.press("ArrowRight");
  await user.page.keyboard.press("Enter");
  await user.sees("h1", "HorizontalPodAutoscaler");
});

scenario("a name's picture has each candidate, and the rule that removes it", {}, async ({ user }) => {
  await user.loadExampleCluster();
  await user.open("#/resolve?q=certificates");
  await user.sees("svg [data-state=chosen]", "certs.example.com");
  await user.sees("svg [data-state=dropped]", /net\.example\.org.*removed by/i);
  await user.press("How the name resolves as text");
  await user.sees(".as-text", /net\.example\.org.*removed.*priority \d+/s);
});

scenario("a kind's history is a band for each stage of each version", {}, async ({ user }) => {
  await user.open("#/browse/batch/v1/CronJob");
  const bands = await user.page.locator("[data-part=band]").locator("title").allTextContents();
  for (const band of [
    "batch/v1: stable, 1.21 to 1.37",
    "batch/v1beta1: beta, 1.20",
    "batch/v1beta1: deprecated, 1.21 to 1.24",
    "batch/v1beta1: removed, 1.25 to 1.37",
  ])
    assert.ok(bands.includes(band), `${band} isn't among ${bands.join("; ")}`);
});

scenario("owners are a graph whose objects lead to their lines", {}, async ({ user }) => {
  await user.open();
  await user.press(/^Live objects/);
  await user.follow("Owners");
  await user.sees("svg [data-state=absent]", /ReplicaSet.*Dangling/);
  await user.page.getByRole("button", { name: "Pod reload-settings", exact: true }).press("Enter");
  await user.sees(".objects [aria-current]", "reload-settings");
  await user.press("Owners as text");
  await user.sees(".as-text", /ConfigMap settings.*controls Pod reload-settings/s);
});

/** Seven objects, four deep and four wide. */
const shop = [
  `${deployment}        envFrom: [{configMapRef: {name: storefront-settings}}, {secretRef: {name: storefront-credentials}}]
      serviceAccountName: storefront-robot
      volumes: [{name: data, persistentVolumeClaim: {claimName: storefront-uploaded-pictures}}]
`,
  "{apiVersion: v1, kind: Service, metadata: {name: storefront-public}, spec: {selector: {app: web}, ports: [{port: 80}]}}\n",
  "{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: storefront-public}, spec: {defaultBackend: {service: {name: storefront-public, port: {number: 80}}}}}\n",
].join("---\n");

/** Names each graph that is cut off or too small to read, and each box that overlaps another or spills its text. */
function flaws(user: Visitor): Promise<string[]> {
  return user.page.locator(".graph svg").evaluateAll((pictures: SVGSVGElement[]) =>
    pictures.flatMap((svg) => {
      const { right, width } = svg.getBoundingClientRect();
      const room = Math.min(svg.closest("figure")?.getBoundingClientRect().right ?? 0, innerWidth);
      const nodes = [...svg.querySelectorAll("[data-part=node]")];
      const boxes = nodes.map((node) => (node.querySelector("rect") ?? node).getBoundingClientRect());
      const flawed = nodes.filter((node, i) => {
        const box = boxes[i] as DOMRect;
        const spills = [...node.querySelectorAll("text")].some((t) => t.getBoundingClientRect().right > box.right);
        const overlaps = boxes.some(
          (b, j) => j < i && b.left < box.right && box.left < b.right && b.top < box.bottom && box.top < b.bottom,
        );
        return spills || overlaps || box.right > room + 1;
      });
      const scale = width / svg.viewBox.baseVal.width;
      const whole =
        right > room + 1 || scale < 0.8 ? [`${svg.ariaLabel} ends at ${right}, at a scale of ${scale}`] : [];
      return [...whole, ...flawed.map((node) => node.textContent ?? "")];
    }),
  );
}

scenario("a graph fits its pane, and follows the window's width", {}, async ({ user }) => {
  await user.open("#/inspect?tab=references");
  await user.write(shop);
  for (const width of [1280, 1000, 360, 1920]) {
    await user.page.setViewportSize({ width, height: 720 });
    await user.settled();
    assert.equal(await user.page.locator("[data-part=node]").count(), 7);
    assert.deepEqual(await flaws(user), [], `${width} px`);
  }
});

scenario(
  "every lesson's diagrams fit a phone",
  { rules: true, viewport: { width: 360, height: 720 } },
  async ({ user }) => {
    await user.open("#/learn");
    await user.rulesLoaded();
    const links = user.page.locator("main a[href^='#/learn/']");
    let diagrams = 0;
    for (const address of new Set(await links.evaluateAll((all: HTMLAnchorElement[]) => all.map(({ hash }) => hash)))) {
      await user.open(address);
      diagrams += await user.page.locator(".graph svg").count();
      assert.deepEqual(await flaws(user), [], address);
    }
    assert.ok(diagrams >= 10, `only ${diagrams} diagrams were drawn`);
  },
);

scenario("no text of a picture leaves its box, and no two boxes overlap", {}, async ({ user }) => {
  await user.loadExampleCluster();
  for (const address of ["browse?as=map", "resolve?q=cert", "learn/what-a-crd-registers", "learn/the-mapper"]) {
    await user.open(`#/${address}`);
    await user.page.locator("[data-part=node]").first().waitFor();
    assert.deepEqual(await flaws(user), [], address);
  }
});

scenario("without the layout's code a picture says so, and still has its text", {}, async ({ user, host }) => {
  host.refused = /layout\.js|rules\.wasm/;
  await user.open("#/resolve?q=hpa");
  await user.sees(".picture .callout", "could not be fetched");
  await user.press("How the name resolves as text");
  await user.sees(".as-text", "horizontalpodautoscalers");
  await user.follow("Inspect");
  await user.write(deployment);
  await user.sees(".verdict", "accepted");
});
