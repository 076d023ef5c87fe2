/** Streams matrices from a model's file to the GPU, a few megabytes at a time. */

import type { Format } from "./formats";
import type { Gpu, Program } from "./gpu";
import { headerStart, type Matrix, rowBytes, type Slice, TILE_ROWS } from "./kernels/matrix";
import { CHUNK_FIELDS, REPACK_THREADS, repack } from "./kernels/repack";

const CHUNK_BYTES = 8 * 2 ** 20;
/** Chunks that are being read while another goes to the GPU. */
const READ_AHEAD = 4;
/** The browser holds each write in memory until the GPU has taken it. */
const CHUNKS_IN_QUEUE = 8;

/** One tensor of the file, as some of a matrix's rows. */
export interface Rows {
  data: Blob;
  format: Format;
  count: number;
  /** See `interleavedRow`. */
  interleaved: number;
}

interface Chunk extends Rows {
  first: number;
  slices: Slice[];
}

export class Uploader {
  readonly #chunks: Chunk[] = [];

  constructor(
    private readonly gpu: Gpu,
    private readonly largestBuffer: number,
  ) {}

  /** Makes room for tensors, one above the other, as one matrix. `run` fills it. */
  add(columns: number, tensors: Rows[]): Matrix {
    const matrix: Matrix = [];
    let first = 0;
    for (const run of runsOfOneFormat(tensors)) {
      const { format } = run[0] as Rows;
      const bytes = rowBytes(format, columns);
      const rows = run.reduce((sum, { count }) => sum + count, 0);
      const slices = this.#allocate(format, columns, first, rows);
      const step = Math.floor(CHUNK_BYTES / bytes);
      for (const tensor of run) {
        for (let row = 0; row < tensor.count; row += step) {
          const count = Math.min(step, tensor.count - row);
          const data = tensor.data.slice(row * bytes, (row + count) * bytes);
          this.#chunks.push({ ...tensor, data, count, first: first + row, slices });
        }
        first += tensor.count;
      }
      matrix.push(...slices);
    }
    return matrix;
  }

  async run(): Promise<void> {
    const { gpu } = this;
    const { queue } = gpu.device;
    const chunks = this.#chunks.splice(0);
    const source = gpu.buffer(Math.max(...chunks.map(({ data }) => data.size)));
    const fields = gpu.buffer(4 * CHUNK_FIELDS.length, GPUBufferUsage.UNIFORM);
    // These are asked for at once, so that they compile ahead of the model's own shaders.
    const slices = new Set(chunks.flatMap((chunk) => chunk.slices));
    const programs = new Map(
      [...slices].map((slice) => [slice, gpu.compile(repack(slice, source, fields))]),
    );
    // A write to a buffer must be of whole words.
    const read = ({ data }: Chunk) => new Blob([data, new Uint8Array(data.size % 4)]).arrayBuffer();
    const reading = chunks.slice(0, READ_AHEAD).map(read);
    let drained = Promise.resolve(undefined);

    for (const [at, chunk] of chunks.entries()) {
      const next = chunks[at + READ_AHEAD];
      if (next) reading.push(read(next));
      queue.writeBuffer(source, 0, await (reading.shift() as Promise<ArrayBuffer>));
      for (const slice of chunk.slices) {
        this.#repack(chunk, slice, (await programs.get(slice)) as Program, fields);
      }
      if (at % CHUNKS_IN_QUEUE === 0) {
        await gpu.wait(drained);
        drained = queue.onSubmittedWorkDone();
      }
    }
    source.destroy();
  }

  #allocate(format: Format, columns: number, first: number, count: number): Slice[] {
    const tileBytes = TILE_ROWS * rowBytes(format, columns);
    const [tiles, most] = [
      Math.ceil(count / TILE_ROWS),
      Math.floor(this.largestBuffer / tileBytes),
    ];
    return Array.from({ length: Math.ceil(tiles / most) }, (_, at) => {
      const own = Math.min(most, tiles - at * most);
      const [firstRow, rows] = [first + at * most * TILE_ROWS, own * TILE_ROWS];
      return { buffer: this.gpu.buffer(own * tileBytes), format, columns, firstRow, rows };
    });
  }

  #repack(chunk: Chunk, slice: Slice, { pipeline, group }: Program, fields: GPUBuffer): void {
    const { device } = this.gpu;
    const values = {
      first: chunk.first,
      rows: chunk.count,
      interleaved: chunk.interleaved,
      units_in_row: slice.columns / slice.format.weights,
      slice_first: slice.firstRow,
      slice_rows: slice.rows,
      header_start: headerStart(slice),
    };
    device.queue.writeBuffer(fields, 0, new Uint32Array(CHUNK_FIELDS.map((name) => values[name])));
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(Math.ceil((chunk.count * values.units_in_row) / REPACK_THREADS));
    pass.end();
    device.queue.submit([encoder.finish()]);
  }
}

function runsOfOneFormat(tensors: Rows[]): Rows[][] {
  const runs: Rows[][] = [];
  for (const tensor of tensors) {
    const last = runs.at(-1);
    if (last?.[0]?.format === tensor.format) last.push(tensor);
    else runs.push([tensor]);
  }
  return runs;
}
