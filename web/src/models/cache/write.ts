/** Writes a file of the origin's private file system. */

import { MODELS } from "./store";

// Safari before 26 has no `createWritable`, and writes only from a worker.
const WORKER = `onmessage = async ({ data: [path, bytes] }) => {
  try {
    let folder = await navigator.storage.getDirectory();
    for (const name of path.slice(0, -1)) folder = await folder.getDirectoryHandle(name);
    const file = await (await folder.getFileHandle(path.at(-1))).createSyncAccessHandle();
    file.truncate(0);
    const whole = file.write(bytes) === bytes.length;
    file.close();
    postMessage(whole);
  } catch {
    postMessage(false);
  }
}`;

/** `folder` is the name of the model file's folder. */
export async function writeFile(folder: string, file: FileSystemFileHandle, content: Blob) {
  if (typeof file.createWritable === "function") {
    return content.stream().pipeTo(await file.createWritable());
  }
  const bytes = new Uint8Array(await content.arrayBuffer());
  const url = URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" }));
  const worker = new Worker(url);
  const written = await new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = () => resolve(false);
    worker.postMessage([[MODELS, folder, file.name], bytes], [bytes.buffer]);
  });
  worker.terminate();
  URL.revokeObjectURL(url);
  if (!written) throw new Error(`Could not write ${file.name}`);
}
