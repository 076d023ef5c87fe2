/** Gets a model's files. The download code loads only when it is needed. */

import type { ModelFile } from "../../shared/api";
import { importOrFail } from "../errors";
import type { FetchOptions } from "./download";

/** The files' verified contents, in order: from storage, or else downloaded and stored. */
export async function fetchFiles(files: ModelFile[], options: FetchOptions): Promise<Blob[]> {
  const { downloadMissing } = await importOrFail(import("./download"));
  return downloadMissing(files, options);
}
