// Adds the isolation headers that threads need on a static host, and caches the app for offline use.
import { ISOLATION_HEADERS } from "../model/isolation-headers.ts";

interface WorkerEvent extends Event {
  request: Request;
  waitUntil(promise: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

// TypeScript's `webworker` library conflicts with `dom`, so the types are declared here.
const worker = self as unknown as {
  registration: { scope: string };
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};

const { scope } = worker.registration;
const CACHE_NAME = `homewater ${scope}`;
const PAGE_URL = new URL("index.html", scope).href;
const CACHED_URLS = [
  PAGE_URL,
  ...["manifest.webmanifest", "icon.svg"].map((name) => new URL(name, scope).href),
];
/** After this, the cached response is served. The fetch continues, and updates the cache. */
const NETWORK_TIMEOUT_MS = 2500;

worker.addEventListener("install", (event) => {
  const precaching = caches.open(CACHE_NAME).then((cache) => cache.addAll(CACHED_URLS));
  // Install even if caching fails, since threads need the isolation headers.
  event.waitUntil(precaching.catch(() => {}).then(() => worker.skipWaiting()));
});

worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));

worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const url = origin + pathname === scope ? PAGE_URL : origin + pathname;
  if (CACHED_URLS.includes(url))
    event.respondWith(fetchNetworkFirst(url, event).then(addIsolationHeaders));
});

async function fetchNetworkFirst(url: string, event: WorkerEvent): Promise<Response> {
  const networkResponse = fetch(url, { cache: "no-cache" });
  const updateCache = async (response: Response) => {
    if (!response.ok) return;
    const copy = response.clone();
    await (await caches.open(CACHE_NAME)).put(url, copy);
  };
  event.waitUntil(networkResponse.then(updateCache).catch(() => {}));
  const cachedResponse = await caches.match(url, { cacheName: CACHE_NAME }).catch(() => undefined);
  if (!cachedResponse) return networkResponse;
  const timeout = new Promise<Response>((resolve) =>
    setTimeout(resolve, NETWORK_TIMEOUT_MS, cachedResponse),
  );
  return Promise.race([
    networkResponse.then(
      (response) => (response.ok ? response : cachedResponse),
      () => cachedResponse,
    ),
    timeout,
  ]);
}

function addIsolationHeaders({ body, status, headers }: Response): Response {
  const response = new Response(body, { status, headers });
  // `set`, not `append`: if the host sends these headers too, duplicate values are invalid.
  for (const [name, value] of Object.entries(ISOLATION_HEADERS)) response.headers.set(name, value);
  return response;
}
