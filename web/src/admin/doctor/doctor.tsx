/** The page on which anyone can try the site's models on their own device. */

import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Engine, LoadProgress } from "../../models/engines/engine";
import { findOffers, type ModelOffer } from "../../models/offers";
import { deviceOf, ROLES } from "../../models/roles";
import { ModelSession } from "../../models/session";
import { sizeOf } from "../../models/size";
import { watchConfig } from "../../models/watch-config";
import { Api, ownServer, type SiteConfig } from "../../shared/api";
import { errorMessage } from "../../shared/errors";
import { useChanges } from "../../shared/use-changes";
import { megabytes } from "../format";
import { type ConformanceResult, conformance } from "./conformance";
import { type DeviceFact, deviceFacts, OBSTACLES } from "./facts";
import { measureSpeed, type Speed } from "./speed";

const DEVICE_NAMES = { gpu: "on the GPU", cpu: "on the CPU" };
const api = new Api(new URLSearchParams(location.search).get("site") ?? "default", ownServer());

/** Every model that runs on a device. A GPU model that has several roles is listed once. */
async function deviceOffers(config: SiteConfig): Promise<ModelOffer[]> {
  const roles = ROLES.filter((role) => role !== "cloud");
  const offers = await findOffers({ api }, config, roles);
  offers.push(...(await findOffers({ api }, { writer: config.actions_writer }, ["writer"])));
  return [...new Map(offers.map((each) => [each.writer.name + each.place, each])).values()];
}

function Doctor() {
  const [facts, setFacts] = useState<DeviceFact[]>([]);
  const [models, setModels] = useState<{ found: ModelOffer[]; preparing: boolean }>();
  useEffect(() => {
    deviceFacts().then(setFacts);
    watchConfig(api, async (config) =>
      setModels({ found: await deviceOffers(config), preparing: config.preparing }),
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
        <ModelChecks key={each.writer.name + each.place} offer={each} />
      ))}
    </main>
  );
}

function ModelChecks({ offer }: { offer: ModelOffer }) {
  const [session] = useState(() => new ModelSession<Engine>());
  const [running, setRunning] = useState(false);
  const [error, setError] = useState("");
  const [checks, setChecks] = useState<ConformanceResult[]>([]);
  const [speed, setSpeed] = useState<Speed>();

  useChanges(session);
  const { writer } = offer;
  const device = deviceOf(offer.place);
  // The doctor may try a CPU model that is too large to be offered to a visitor.
  const obstacle = device === "gpu" && offer.obstacle && OBSTACLES[offer.obstacle];

  async function run() {
    setChecks([]);
    setError("");
    setRunning(true);
    const engine = await session.start(offer);
    const tokens = device === "cpu" ? 6 : 48;
    // The taught writer would decline these prompts. A failure here shows again in the checks.
    if (!engine.writer.answers_only)
      setSpeed(await measureSpeed(engine, tokens).catch(() => undefined));
    for await (const check of conformance(engine)) setChecks((done) => [...done, check]);
  }

  return (
    <section data-place={device}>
      <div class="row">
        <h2 class="grow">
          {writer.label}, {DEVICE_NAMES[device]}
          <small>
            {writer.engine} · {megabytes(sizeOf(writer))} to download
            {obstacle && ` · cannot run: ${obstacle}`}
          </small>
        </h2>
        <span class="muted" role="status">
          {running && statusText(session.progress)}
        </span>
        <button
          type="button"
          class="primary"
          disabled={Boolean(obstacle || running)}
          onClick={() =>
            run()
              .catch((problem) => setError(errorMessage(problem)))
              .finally(() => setRunning(false))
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
      {session.model?.fallback && (
        <p class="notice">{session.model.fallback} It runs in wllama instead, which is slower.</p>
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

function statusText(progress?: LoadProgress): string {
  if (!progress) return "Running…";
  return progress.stage === "starting" ? "Starting…" : `Downloaded ${megabytes(progress.loaded)}`;
}

render(<Doctor />, document.body);
