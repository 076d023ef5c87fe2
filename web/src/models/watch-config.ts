/** Polls a site's configuration while the server prepares its models. */

import type { Api, SiteConfig } from "../shared/api";

const FIRST_PAUSE_MS = 2000;
const LONGEST_PAUSE_MS = 20_000;

/**
 * Reports the site's configuration, and again less and less often until its models are ready.
 * Resolves after the first attempt.
 */
export async function watchConfig(
  api: Api,
  report: (config: SiteConfig) => Promise<void>,
  pause = FIRST_PAUSE_MS,
): Promise<void> {
  // A failure is ignored here. The next question fetches it again and reports the error.
  const config = await api.config().catch(() => undefined);
  if (config) await report(config);
  if (config && !config.preparing) return;
  setTimeout(() => watchConfig(api, report, Math.min(pause * 1.5, LONGEST_PAUSE_MS)), pause);
}
