/** A worker's script must be of the page's origin, but may import one that is not. */
export function spawn({ href, origin }: URL, type: WorkerType): Worker {
  const address = JSON.stringify(href);
  const code = type === "module" ? `import ${address};` : `importScripts(${address});`;
  const importer = new Blob([code], { type: "text/javascript" });
  return new Worker(origin === location.origin ? href : URL.createObjectURL(importer), { type });
}
