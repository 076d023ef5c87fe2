/** Finds the version of the docs in a page's path, as src/tabside/content/versions.py does. */

const NUMBER = String.raw`(?:v|version-)?(?:\d{1,3}|\d{4}(?=\.))(?:\.(?:\d+|x))*(?:-(?:alpha|beta|rc)[\d.]*)?`;
const UP_TO_VERSION = new RegExp(
  `^.*?/(?:${NUMBER}|latest|current|stable|next|dev|main|master|nightly)/`,
);

/** The rest of a path may be private, and the server has no use for it. */
export const upToVersion = (path: string): string | undefined =>
  `${path}/`.match(UP_TO_VERSION)?.[0];
