import type { Api, SiteConfig } from "../api";

const FIRST_PAUSE_MS = 2000;
const LONGEST_PAUSE_MS = 20_000;

/** Reports the site's configuration, and again less and less often until its models are ready. */
export async function watchConfig(
  api: Api,
  report: (config: SiteConfig | undefined) => Promise<void>,
): Promise<void> {
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 1.5, LONGEST_PAUSE_MS)) {
    // Questions do not need it, and they report a server's trouble themselves.
    const config = await api.config().catch(() => undefined);
    await report(config);
    if (config && !config.preparing) return;
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}
