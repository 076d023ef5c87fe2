/** Starts a worker. A script from another origin is imported through a blob. */

export function spawnWorker({ href, origin }: URL, type: WorkerType): Worker {
  const address = JSON.stringify(href);
  const code = type === "module" ? `import ${address};` : `importScripts(${address});`;
  const importer = new Blob([code], { type: "text/javascript" });
  return new Worker(origin === location.origin ? href : URL.createObjectURL(importer), { type });
}
