/** Builds what the server sends to browsers into src/tabside/static. */

import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { build, transform } from "esbuild";

const web = import.meta.dirname;
const outdir = resolve(web, "../src/tabside/static");
const KEEP_STALE_MS = 15 * 60 * 1000;
// It needs popovers and Intl.Segmenter.
const STUDIO_BROWSERS = ["chrome114", "firefox125", "safari17"];

const read = (...path) => readFile(join(...path), "utf8");

const common = {
  absWorkingDir: web,
  outdir,
  bundle: true,
  minify: true,
  charset: "utf8",
  target: ["chrome111", "firefox121", "safari16.4"],
  legalComments: "none",
  metafile: true,
  write: false,
  logLevel: "warning",
};

const modules = {
  ...common,
  format: "esm",
  splitting: true,
  loader: { ".wasm": "file" },
  assetNames: "assets/[name]-[hash]",
  chunkNames: "assets/[name]-[hash]",
};

/** The loader carries its styles as a string, so that it stays one request. */
const cssAsText = {
  name: "css-as-text",
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const options = { loader: "css", minify: true, target: common.target };
      const { code } = await transform(await read(path), options);
      return { contents: code, loader: "text" };
    });
  },
};

/** A page, pointing at the hashed names of its script and styles under `base`. */
async function page(source, { metafile }, base) {
  const [script, { cssBundle }] = Object.entries(metafile.outputs).find(([, output]) =>
    output.entryPoint?.endsWith(".tsx"),
  );
  const url = (path) => `"${base}/assets/${basename(path)}"`;
  const markup = await read(web, source);
  return markup.replace(/"\w+\.tsx"/, url(script)).replace(/"\w+\.css"/, url(cssBundle));
}

/** What must be copied for these builds to work elsewhere. */
const filesOf = (...builds) =>
  [
    ...new Set(
      builds.flatMap((each) => each.outputFiles.map(({ path }) => relative(outdir, path))),
    ),
    "NOTICES.txt",
  ].map((path) => path.replaceAll(sep, "/"));

const ACTIONS_EXPORTS = `
export declare const createAssistant: CreateAssistant;
export declare const offerModels: OfferModels;
`;

/** The licence of each package that was bundled, and of what is compiled into their wasm. */
async function notices(results) {
  const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = inputs.flatMap((path) => path.match(/.*node_modules\/(@[^/]+\/)?[^/]+/g) ?? []);
  const parts = ["Tabside's browser bundle includes the following software.\n"];
  const add = (title, text) => parts.push(`${title}\n${"=".repeat(title.length)}\n\n${text}`);
  for (const folder of [...new Set(folders)].sort().map((path) => resolve(web, path))) {
    const { name, version, license } = JSON.parse(await read(folder, "package.json"));
    const file = (await readdir(folder)).find((file) => /^licen[cs]e/i.test(file));
    add(`${name} ${version}`, file ? await read(folder, file) : `Licence: ${license}\n`);
  }
  for (const file of (await readdir(join(web, "licenses"))).sort()) {
    add(basename(file, ".txt"), await read(web, "licenses", file));
  }
  return parts.join("\n\n");
}

/** A running server must never send half a file. */
async function publish(path, contents) {
  const draft = `${path}.${process.pid}.tmp`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(draft, contents);
  await rename(draft, path);
}

/** An open panel may still import the chunks of a recent build, so only older ones go. */
async function prune() {
  const assets = join(outdir, "assets");
  for (const path of (await readdir(assets)).map((file) => join(assets, file))) {
    const info = await stat(path).catch(() => null);
    if (info && Date.now() - info.mtimeMs > KEEP_STALE_MS) await rm(path, { force: true });
  }
}

const workers = (await readdir(join(web, "src"), { recursive: true }))
  .filter((path) => path.endsWith(".worker.ts"))
  .map((path) => join("src", path));

const hashed = { ...modules, entryNames: "assets/[name]-[hash]" };
const results = await Promise.all([
  build({ ...hashed, entryPoints: ["src/widget/panel.tsx"] }),
  build({ ...hashed, entryPoints: { studio: "src/studio/main.tsx" }, target: STUDIO_BROWSERS }),
  build({ ...modules, entryPoints: { actions: "src/actions/index.ts" } }),
  build({ ...modules, entryPoints: workers, entryNames: "[name]" }),
  build({
    ...common,
    format: "esm",
    entryPoints: { "engines/webgpu/worker": "src/models/engines/webgpu/worker.ts" },
  }),
  build({ ...common, entryPoints: { tabside: "src/widget/loader.ts" }, plugins: [cssAsText] }),
  build({ ...modules, entryPoints: { admin: "src/admin/admin.ts" } }),
  build({ ...modules, entryPoints: { forms: "src/widget/forms/fill.ts" } }),
  build({
    ...common,
    format: "esm",
    entryPoints: {
      "tune/dry-run": "src/actions/dry-run.ts",
      "tune/studio": "src/studio/tools/dry-run.ts",
    },
  }),
  build({ ...modules, entryPoints: { doctor: "src/admin/doctor/doctor.tsx" } }),
  build({
    ...common,
    entryPoints: { "engines/litert/worker": "src/models/engines/litert/worker.ts" },
  }),
  build({
    ...common,
    format: "esm",
    external: ["module", "url", "perf_hooks", "ws"],
    entryPoints: { "engines/webllm/worker": "src/models/engines/webllm/worker.ts" },
  }),
]);
const [panel, studio, actions, encoders, webgpu] = results;
const define = { FILES: JSON.stringify(filesOf(studio, webgpu).map((path) => `static/${path}`)) };
results.push(await build({ ...common, entryPoints: ["src/studio/offline.ts"], define }));

for (const file of results.flatMap((result) => result.outputFiles)) {
  await publish(file.path, file.contents);
}
for (const build of ["", "compat_asyncify_"]) {
  for (const name of ["js", "wasm"].map((type) => `litertlm_wasm_${build}internal.${type}`)) {
    const contents = await readFile(join(web, "node_modules/@litert-lm/core/wasm", name));
    await publish(join(outdir, "engines/litert", name), contents);
  }
}
const written = {
  "panel.html": await page("src/widget/panel.html", panel, "static"),
  "studio.html": await page("src/studio/studio.html", studio, "static"),
  "studio-files.json": JSON.stringify(filesOf(studio, webgpu)),
  "actions-files.json": JSON.stringify(filesOf(actions, encoders)),
  "actions.d.ts": (await read(web, "src/actions/types.ts")) + ACTIONS_EXPORTS,
  "NOTICES.txt": await notices(results),
};
for (const [name, contents] of Object.entries(written)) await publish(join(outdir, name), contents);
await prune();
console.log(`Built ${relative(process.cwd(), outdir)}`);
