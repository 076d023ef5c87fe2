import type { Writer } from "../shared/api";

/** The verifier's files are the last of the writer's. */
export function withoutVerifier(writer: Writer): Writer {
  const { files, verifier, without_f16 } = writer;
  return {
    ...writer,
    files: files.slice(0, files.length - (verifier?.urls.length ?? 0)),
    verifier: null,
    without_f16: without_f16 && withoutVerifier(without_f16),
  };
}
