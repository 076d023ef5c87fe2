/** The service worker that caches an exported Studio. Models have their own cache. */

/** Filled in by the build. */
declare const FILES: string[];

interface ExtendableEvent extends Event {
  waitUntil(work: Promise<unknown>): void;
}
declare const self: {
  registration: { scope: string };
  clients: { claim(): Promise<void> };
  addEventListener(type: "install" | "activate", listener: (event: ExtendableEvent) => void): void;
  addEventListener(
    type: "fetch",
    listener: (event: { request: Request; respondWith(reply: Promise<Response>): void }) => void,
  ): void;
};

const { scope } = self.registration;
const CACHE = `tabside-studio:${scope}`;
const ADDRESSES = ["./", "config", ...FILES].map((file) => new URL(file, scope).href);

self.addEventListener("install", (event) =>
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(ADDRESSES))),
);

self.addEventListener("activate", (event) => event.waitUntil(activate()));

self.addEventListener("fetch", (event) => {
  const address = event.request.url.replace(/(index\.html)?([?#].*)?$/, "");
  if (ADDRESSES.includes(address)) event.respondWith(respond(event.request, address));
});

async function activate(): Promise<void> {
  const cache = await caches.open(CACHE);
  for (const request of await cache.keys()) {
    if (!ADDRESSES.includes(request.url)) await cache.delete(request);
  }
  await self.clients.claim();
}

async function respond(request: Request, address: string): Promise<Response> {
  const response = await fetch(request).catch(() => caches.match(address, { cacheName: CACHE }));
  if (!response?.ok) return response ?? Response.error();
  // A static host seldom sends these, and without them a model has only one thread.
  const headers = new Headers(response.headers);
  headers.set("Cross-Origin-Opener-Policy", "same-origin");
  headers.set("Cross-Origin-Embedder-Policy", "require-corp");
  return new Response(response.body, { headers });
}

export {};
