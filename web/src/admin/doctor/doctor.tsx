/** The page on which anyone can try the site's models on their own device. */

import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { buildForGpu } from "../../models/device/fit";
import type { Device } from "../../models/engines/engine";
import { loadEngine } from "../../models/engines/load";
import { isReady } from "../../models/engines/prompt-api";
import { sizeOf } from "../../models/size";
import { watchConfig } from "../../models/watch-config";
import { Api, type SiteConfig, type Writer } from "../../shared/api";
import { describe } from "../../shared/errors";
import { type Check, conformance } from "./conformance";
import { deviceFacts, type Fact, megabytes, OBSTACLES } from "./facts";
import { measureSpeed, type Speed } from "./speed";

interface Candidate {
  writer: Writer;
  place: Device;
  /** Why it cannot run here. */
  obstacle?: string;
}

const PLACES = { gpu: "on the GPU", cpu: "on the CPU" };
const api = new Api(new URLSearchParams(location.search).get("site") ?? "default");

async function candidatesIn(config: SiteConfig): Promise<Candidate[]> {
  const { browser_writer, writer, mobile_writer, cpu_writer } = config;
  const found: Candidate[] = [];
  if (browser_writer) {
    const obstacle = (await isReady(browser_writer)) ? undefined : "this browser does not have it";
    found.push({ writer: browser_writer, place: "gpu", obstacle });
  }
  for (const each of writer?.name === mobile_writer?.name ? [writer] : [writer, mobile_writer]) {
    if (!each) continue;
    const { writer, gpu } = await buildForGpu(each);
    found.push({ writer, place: "gpu", obstacle: gpu.ok ? undefined : OBSTACLES[gpu.reason] });
  }
  if (cpu_writer) found.push({ writer: cpu_writer, place: "cpu" });
  return found;
}

function Doctor() {
  const [facts, setFacts] = useState<Fact[]>([]);
  const [models, setModels] = useState<{ found: Candidate[]; preparing: boolean }>();
  useEffect(() => {
    deviceFacts().then(setFacts);
    watchConfig(api, async (config) =>
      setModels({ found: await candidatesIn(config), preparing: config.preparing }),
    );
  }, []);
  return (
    <main>
      <div class="heading">
        <div>
          <h1>Can this device run the models?</h1>
          <p>Nothing downloads until you run one, and no result leaves this page.</p>
        </div>
      </div>
      <section>
        <h2>This device</h2>
        <dl class="stages">
          {facts.map(([name, value]) => [<dt key={name}>{name}</dt>, <dd key={value}>{value}</dd>])}
        </dl>
      </section>
      {models?.preparing && <p class="notice">The server is still preparing a model.</p>}
      {models?.found.length === 0 && !models.preparing && (
        <p class="notice">
          This site has no general model to try. Run <code>tabside doctor --browser</code> for one.
        </p>
      )}
      {models?.found.map((each) => (
        <Model key={each.writer.name + each.place} {...each} />
      ))}
    </main>
  );
}

function Model({ writer, place, obstacle }: Candidate) {
  const [status, setStatus] = useState("");
  const [error, setError] = useState("");
  const [checks, setChecks] = useState<Check[]>([]);
  const [speed, setSpeed] = useState<Speed>();

  async function run(device: Device) {
    setChecks([]);
    setError("");
    setStatus("Starting…");
    const engine = await loadEngine(writer, {
      device,
      signal: new AbortController().signal,
      onProgress: ({ stage, loaded }) =>
        setStatus(stage === "starting" ? "Starting…" : `Downloaded ${megabytes(loaded)}`),
    });
    setStatus("Running…");
    // A failure here shows again in the checks, which also close the engine.
    setSpeed(await measureSpeed(engine, device === "cpu" ? 6 : 48).catch(() => undefined));
    for await (const check of conformance(engine)) setChecks((done) => [...done, check]);
  }

  return (
    <section data-place={place}>
      <div class="row">
        <h2 class="grow">
          {writer.label}, {PLACES[place]}
          <small>
            {writer.engine} · {megabytes(sizeOf(writer))} to download
            {obstacle && ` · cannot run: ${obstacle}`}
          </small>
        </h2>
        <span class="muted" role="status">
          {status}
        </span>
        <button
          type="button"
          class="primary"
          disabled={Boolean(obstacle || status)}
          onClick={() =>
            run(place)
              .catch((problem) => setError(describe(problem)))
              .finally(() => setStatus(""))
          }
        >
          Run the checks
        </button>
      </div>
      {error && (
        <p class="notice error" role="alert">
          {error}
        </p>
      )}
      {speed && (
        <p>
          It reads {speed.reading.toFixed(0)} and writes {speed.writing.toFixed(1)} tokens a second.
          A short call takes {speed.callMs.toFixed(0)} ms.
        </p>
      )}
      {checks.length > 0 && (
        <ul class="plain">
          {checks.map(({ name, problem }) => (
            <li key={name}>
              <span class={problem ? "badge bad" : "badge good"}>
                {problem ? "Failed" : "Passed"}
              </span>{" "}
              {name} <span class="muted">{problem}</span>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}

render(<Doctor />, document.body);
