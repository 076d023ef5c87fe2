/** What the kernels are made of: WGSL text, and the buffers that it uses by name. */

export interface Binding {
  buffer: GPUBuffer;
  space: "uniform" | "storage, read" | "storage, read_write";
  type: string;
}

export interface Shader {
  code: string;
  bindings: Record<string, Binding>;
}

/** The tokens that go through the model together. */
export interface Batch {
  /** Of the first token, in the context. */
  position: number;
  count: number;
  /** How many of the last tokens get a prediction. */
  outputs: number;
}

export interface Kernel extends Shader {
  /** The workgroups that a batch needs. */
  grid(batch: Batch): [x: number, y: number];
}

export const reads = (buffer: GPUBuffer, element = "vec4f"): Binding => ({
  buffer,
  space: "storage, read",
  type: `array<${element}>`,
});

export const writes = (buffer: GPUBuffer, element = "vec4f"): Binding => ({
  buffer,
  space: "storage, read_write",
  type: `array<${element}>`,
});

/** Declares a uniform of unsigned integers, which lie in `buffer` in the order of `fields`. */
export const uniform = (name: string, buffer: GPUBuffer, fields: string[]): Shader => ({
  code: `struct ${name}_fields { ${fields.map((field) => `${field}: u32`).join(", ")} }`,
  bindings: { [name]: { buffer, space: "uniform", type: `${name}_fields` } },
});

export const join = (...pieces: Shader[]): Shader => ({
  code: pieces.map(({ code }) => code).join("\n"),
  bindings: Object.assign({}, ...pieces.map(({ bindings }) => bindings)),
});

/** Writes a loop out in full. Not every driver would, and its arrays would then leave registers. */
export const unroll = (count: number, body: (at: number) => string, separator = "\n"): string =>
  Array.from({ length: count }, (_, at) => body(at)).join(separator);

/** The parameters of every kernel's entry point. */
export const IDS =
  "@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32";
