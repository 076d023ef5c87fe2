/** Reading and writing scene files. */

import fc from "fast-check";
import { expect, test } from "vitest";
import saved from "../../../../tests/fixtures/scene-1.json?raw";
import { SceneError } from "./check";
import { readScene, writeScene } from "./file";

test("a scene of the first version opens whole", () => {
  expect(JSON.parse(writeScene(readScene(saved)))).toEqual(JSON.parse(saved));
});

test("with any value in any field, a scene is refused by name, or opens and saves as it opened", () => {
  const scene = JSON.parse(saved);
  const places = [scene, ...scene.items].flatMap((part, at) =>
    Object.keys(part).map((key) => [at, key] as const),
  );
  const holds = fc.property(fc.constantFrom(...places), fc.jsonValue(), ([at, key], value) => {
    const changed = JSON.parse(saved);
    [changed, ...changed.items][at][key] = value;
    let opened: string;
    try {
      opened = writeScene(readScene(JSON.stringify(changed)));
    } catch (error) {
      return error instanceof SceneError;
    }
    expect(JSON.parse(writeScene(readScene(opened)))).toEqual(JSON.parse(opened));
    return true;
  });
  fc.assert(holds, { seed: 1, numRuns: 2000 });
});
