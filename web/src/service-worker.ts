// Keeps one complete version of the site for use offline.

declare const self: ServiceWorkerGlobalScope;
/** `kindscope site` puts this before the bundle, so each version has a service worker of its own. */
declare const version: { folder: string; files: string[]; onDemand: string[] };

const { scope } = self.registration;
const prefix = `kindscope ${scope} `;
const cacheName = prefix + version.folder;
const networkPatienceMs = 4000;

async function fetchWhole(url: string, cache: RequestCache): Promise<Response> {
  const response = await fetch(url, { cache });
  if (!response.ok) throw new Error(`${url}: HTTP ${response.status}`);
  // A copy, because a response that was redirected can't answer a navigation.
  return new Response(await response.blob(), {
    headers: { "Content-Type": response.headers.get("Content-Type") ?? "" },
  });
}

/** The files that are fetched only on demand, and that the user has needed in some version. */
async function demanded(): Promise<string[]> {
  const folders = (await caches.keys()).flatMap((name) => (name.startsWith(prefix) ? name.slice(prefix.length) : []));
  const files = [];
  for (const file of version.onDemand) {
    for (const folder of folders)
      if (await caches.match(`${scope}${folder}/${file}`)) files.push(`${version.folder}/${file}`);
  }
  return [...new Set(files)];
}

/** Stores what is missing, and index.html last: a cache that has it is complete. */
async function save(): Promise<void> {
  const cache = await caches.open(cacheName);
  const missing = [...version.files, ...(await demanded())].map((file) => scope + file);
  const saveNext = async () => {
    for (let url; (url = missing.pop());) {
      if (!(await cache.match(url))) await cache.put(url, await fetchWhole(url, "default"));
    }
  };
  await Promise.all([saveNext(), saveNext(), saveNext()]);
  if (await cache.match(scope)) return;
  const index = await fetchWhole(`${scope}index.html`, "reload");
  if (!(await index.clone().text()).includes(version.folder)) throw new Error("index.html is of another version");
  await cache.put(scope, index);
}

/** Deletes this site's other versions, except those that an open page holds a lock on. */
async function sweep(): Promise<void> {
  const { held = [] } = await navigator.locks.query();
  for (const name of await caches.keys()) {
    if (name.startsWith(prefix) && name !== cacheName && !held.some((lock) => lock.name === name))
      await caches.delete(name);
  }
}

async function page(request: Request): Promise<Response> {
  const saved = await caches.match(scope, { cacheName });
  const fresh = fetch(request, { cache: "no-cache" });
  if (!saved) return fresh;
  const late = new Promise<Response>((resolve) => setTimeout(resolve, networkPatienceMs, saved));
  return Promise.race([fresh.then((response) => (response.status < 400 ? response : saved)).catch(() => saved), late]);
}

async function file(request: Request, folder: string): Promise<Response> {
  return (await caches.match(request.url, { cacheName: prefix + folder })) ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(save().then(() => self.skipWaiting())));
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("message", (event) => {
  const reply = (saved: string) => event.ports[0]?.postMessage(saved);
  event.waitUntil(
    save()
      .then(sweep)
      .then(
        () => reply(cacheName),
        () => reply(""),
      ),
  );
});

self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(scope)) return;
  const path = request.url.slice(scope.length).replace(/[?#].*/, "");
  const folder = /^v-[0-9a-f]+(?=\/)/.exec(path)?.[0];
  if (path === "" || path === "index.html") event.respondWith(page(request));
  else if (folder) event.respondWith(file(request, folder));
  else if (version.files.includes(path)) event.respondWith(fetch(request).catch(() => file(request, version.folder)));
});

export {};
