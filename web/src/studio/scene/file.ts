/** A scene as a saved file. */

import { isRecord } from "../../shared/json";
import { checkScene, SceneError } from "./check";
import type { Scene } from "./types";

const FORMAT = "tabside-studio";
const VERSION = 1;
const LARGEST_MB = 10;

export const writeScene = (scene: Scene): string =>
  `${JSON.stringify({ format: FORMAT, version: VERSION, ...scene }, null, 2)}\n`;

/** A bare scene, which names no format or version, is read as the first version. */
export function readScene(text: string): Scene {
  const value = parse(text);
  const { format = FORMAT, version = 1 } = isRecord(value) ? value : {};
  if (format !== FORMAT) throw new SceneError(`Its "format" is not "${FORMAT}".`);
  if (typeof version !== "number" || !Number.isInteger(version) || version < 1) {
    throw new SceneError('Its "version" must be a whole number from 1 up.');
  }
  if (version > VERSION) {
    throw new SceneError(`It is version ${version}, and this Studio reads up to ${VERSION}.`);
  }
  return checkScene(value);
}

export async function openScene(file: Blob): Promise<Scene> {
  if (file.size > LARGEST_MB * 1e6) throw new SceneError(`It is larger than ${LARGEST_MB} MB.`);
  const bytes = await file.arrayBuffer();
  try {
    return readScene(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch (error) {
    throw error instanceof SceneError ? error : new SceneError("It is not text in UTF-8.");
  }
}

function parse(text: string): unknown {
  if (!text.trim()) throw new SceneError("It is empty.");
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new SceneError(`It is not JSON: ${(error as SyntaxError).message}`);
  }
}
