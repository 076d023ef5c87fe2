/** The size of a model's download. */

import type { ModelFile } from "../shared/api";

export function sizeOf({ files }: { files: ModelFile[] }): number {
  return files.reduce((sum, file) => sum + file.size, 0);
}
