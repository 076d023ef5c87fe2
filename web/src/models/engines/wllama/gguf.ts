/** Reads chosen metadata from a GGUF file, skipping the rest so as not to hold up the page. */

import { yieldToPage } from "../../../shared/yield";

const MAGIC = 0x46554747;
/** Room for the largest vocabularies in use, with their merges. */
const HEADER_LIMIT = 32 * 2 ** 20;
/** A vocabulary is read in slices of this many tokens, with a turn for the page between them. */
const SLICE = 8192;
const STRING = 8;
const ARRAY = 9;
/** In bytes, by the number of the type. */
const WIDTHS = [1, 1, 2, 2, 4, 4, 4, 1, 0, 0, 8, 8, 8];

/** The wanted values must be strings, 32-bit integers or arrays of these. */
export async function readMetadata(file: Blob, wanted: string[]): Promise<unknown[]> {
  const header = await file.slice(0, HEADER_LIMIT).arrayBuffer();
  const view = new DataView(header);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  let offset = 0;

  const take = (width: number) => {
    offset += width;
    return offset - width;
  };
  // No length needs the upper half of its 64 bits.
  const integer = (width: 4 | 8) => view.getUint32(take(width), true);

  function value(type: number, keep: boolean): unknown {
    const width = type === STRING ? integer(8) : (WIDTHS[type] ?? 0);
    const start = take(width);
    if (!keep) return undefined;
    if (type === STRING) return decoder.decode(new Uint8Array(header, start, width));
    return view.getInt32(start, true);
  }

  async function list(keep: boolean): Promise<unknown[]> {
    const [type, length] = [integer(4), integer(8)];
    const items: unknown[] = [];
    while (items.length < length) {
      if (items.push(value(type, keep)) % SLICE === 0) await yieldToPage();
    }
    return items;
  }

  if (integer(4) !== MAGIC) throw new Error("it is not a GGUF file");
  take(4 + 8); // The version and the number of tensors.
  const found = new Map<string, unknown>();
  for (let left = integer(8); left > 0 && !wanted.every((key) => found.has(key)); left--) {
    const key = value(STRING, true) as string;
    const [type, keep] = [integer(4), wanted.includes(key)];
    found.set(key, type === ARRAY ? await list(keep) : value(type, keep));
  }
  return wanted.map((key) => {
    if (!found.has(key)) throw new Error(`it has no ${key}`);
    return found.get(key);
  });
}
