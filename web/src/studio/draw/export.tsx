/** A scene as a file to keep: a picture, an animated picture, or the scene itself. */

import { render } from "preact";
import { writeScene } from "../scene/file";
import { CANVAS, type Scene } from "../scene/types";
import { Picture } from "./picture";

export type Format = "png" | "svg" | "json";

const PNG_SCALE = 2;

function markup(scene: Scene, animated: boolean): string {
  const holder = document.createElement("div");
  render(
    <svg {...CANVAS} viewBox={`0 0 ${CANVAS.width} ${CANVAS.height}`}>
      <title>Poster</title>
      <Picture scene={scene} animated={animated} />
    </svg>,
    holder,
  );
  return new XMLSerializer().serializeToString(holder.firstChild as Node);
}

async function png(scene: Scene): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(markup(scene, false))}`;
  await image.decode();
  const canvas = new OffscreenCanvas(CANVAS.width * PNG_SCALE, CANVAS.height * PNG_SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

const WRITERS: Record<Format, (scene: Scene) => Blob | Promise<Blob>> = {
  png,
  svg: (scene) => new Blob([markup(scene, true)], { type: "image/svg+xml" }),
  json: (scene) => new Blob([writeScene(scene)], { type: "application/json" }),
};

export async function exportAs(format: Format, scene: Scene): Promise<void> {
  const href = URL.createObjectURL(await WRITERS[format](scene));
  Object.assign(document.createElement("a"), { href, download: `poster.${format}` }).click();
  // Safari reads the address only once the user has agreed to the download.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
