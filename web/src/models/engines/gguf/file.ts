/** Reads the header of a GGUF model. The tensors stay in the file until they are asked for. */

import { yieldToPage } from "../../../shared/yield";

export type Metadata = Record<string, unknown>;

export interface Tensor {
  /** GGML's number for its format. */
  type: number;
  /** The length of a row comes first. */
  shape: number[];
  /** The file from the tensor's first byte on. */
  data: Blob;
}

export interface GgufModel {
  metadata: Metadata;
  tensors: Map<string, Tensor>;
}

const MAGIC = 0x46554747;
/** Room for the largest vocabularies in use, with their merges. */
const HEADER_LIMIT = 32 * 2 ** 20;
/** A vocabulary is read in slices of this many tokens, with a turn for the page between them. */
const SLICE = 8192;
const DEFAULT_ALIGNMENT = 32;
const [BOOLEAN, STRING, ARRAY] = [7, 8, 9];
/** The width in bytes and the reader of each type of number, by GGUF's code for it. */
const NUMBERS = [
  [1, "getUint8"],
  [1, "getInt8"],
  [2, "getUint16"],
  [2, "getInt16"],
  [4, "getUint32"],
  [4, "getInt32"],
  [4, "getFloat32"],
  [1, "getUint8"],
  undefined,
  undefined,
  [8, "getBigUint64"],
  [8, "getBigInt64"],
  [8, "getFloat64"],
] as const;
const [UINT32, UINT64] = [4, 10];

/** `parts` are the files of one model, in order. The first has the metadata. */
export async function readGguf(parts: Blob[]): Promise<GgufModel> {
  const read = await Promise.all(parts.map(readPart));
  return {
    metadata: read[0]?.metadata ?? {},
    tensors: new Map(read.flatMap(({ tensors }) => [...tensors])),
  };
}

export function requireKey<T>(metadata: Metadata, key: string): T {
  if (metadata[key] === undefined) throw new Error(`it has no ${key}`);
  return metadata[key] as T;
}

async function readPart(file: Blob): Promise<GgufModel> {
  const header = await file.slice(0, HEADER_LIMIT).arrayBuffer();
  const view = new DataView(header);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  let offset = 0;

  function take(width: number): number {
    offset += width;
    if (offset > header.byteLength) throw new Error("its header is cut short");
    return offset - width;
  }

  function number(type: number): number {
    const [width, getter] = NUMBERS[type] ?? [];
    if (!width) throw new Error(`its header has a value of the unknown type ${type}`);
    return Number(view[getter](take(width), true));
  }

  function string(): string {
    const length = number(UINT64);
    return decoder.decode(new Uint8Array(header, take(length), length));
  }

  const scalar = (type: number) =>
    type === STRING ? string() : type === BOOLEAN ? number(type) !== 0 : number(type);

  async function array(): Promise<unknown[]> {
    const [type, length] = [number(UINT32), number(UINT64)];
    const items: unknown[] = [];
    while (items.length < length) {
      if (items.push(scalar(type)) % SLICE === 0) await yieldToPage();
    }
    return items;
  }

  if (file.size < 4 || number(UINT32) !== MAGIC) throw new Error("it is not a GGUF file");
  const [, tensorCount, keyCount] = [number(UINT32), number(UINT64), number(UINT64)];
  const metadata: Metadata = {};
  for (let left = keyCount; left > 0; left--) {
    const [key, type] = [string(), number(UINT32)];
    metadata[key] = type === ARRAY ? await array() : scalar(type);
  }
  const entries = Array.from({ length: tensorCount }, () => ({
    name: string(),
    shape: Array.from({ length: number(UINT32) }, () => number(UINT64)),
    type: number(UINT32),
    start: number(UINT64),
  }));
  const alignment = Number(metadata["general.alignment"] ?? DEFAULT_ALIGNMENT);
  const dataStart = Math.ceil(offset / alignment) * alignment;
  const tensors = entries.map(
    ({ name, shape, type, start }) =>
      [name, { type, shape, data: file.slice(dataStart + start) }] as const,
  );
  return { metadata, tensors: new Map(tensors) };
}
