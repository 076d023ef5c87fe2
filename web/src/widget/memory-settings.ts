/** The visitor's control of the browser's memory, whose code loads on first use. */

import type { Memory } from "../answers/memory";
import type { Reply, SiteConfig, Turn } from "../shared/api";
import { Observable } from "../shared/observable";
import { readSetting, saveSetting } from "../shared/storage";

export class MemorySettings extends Observable {
  /** Whether the owner allows it. */
  allowed = false;
  /** Called when the visitor erases the memory, in this tab or another. */
  onErased = () => {};
  #off: boolean;

  constructor(private readonly site: string) {
    super();
    this.#off = readSetting("localStorage", site, "memory") === "off";
    // Another tab's changes arrive as events, and only where storage is allowed.
    addEventListener("storage", ({ key, newValue }) => {
      if (key === `tabside:${site}:memory`) this.#off = newValue === "off";
      if (key === `tabside:${site}:erased`) this.onErased();
      this.changed();
    });
  }

  get enabled(): boolean {
    // Storage is read again, since a frozen tab misses storage events.
    return this.allowed && !this.#off && readSetting("localStorage", this.site, "memory") !== "off";
  }

  /** Whether to ask for the question's vector, which may be before the owner's setting is known. */
  get wanted(): boolean {
    return !this.#off;
  }

  configure({ memory }: SiteConfig): void {
    this.allowed = memory;
    this.changed();
  }

  /** Turning it off erases it too. */
  async setEnabled(enabled: boolean): Promise<void> {
    this.#off = !enabled;
    saveSetting("localStorage", this.site, "memory", enabled ? undefined : "off");
    this.changed();
    if (!enabled) await (await this.#memory()).erase();
  }

  /** Also clears the conversations in all open tabs. */
  async erase(): Promise<void> {
    saveSetting("localStorage", this.site, "erased", String(Date.now()));
    this.onErased();
    await (await this.#memory()).erase();
  }

  async forget(questions: string[]): Promise<void> {
    // Where storage is blocked, nothing was remembered.
    await this.#memory()
      .then((memory) => memory.erase(questions))
      .catch(() => {});
  }

  count(): Promise<number> {
    return this.#memory().then(
      (memory) => memory.count(),
      () => 0,
    );
  }

  async recall({ lang, vector }: Reply, recent: Turn[]): Promise<Turn | undefined> {
    if (!this.enabled || !vector) return undefined;
    return this.#memory().then(
      (memory) => memory.recall({ lang, vector }, recent),
      () => undefined,
    );
  }

  async remember(turn: Turn, { lang, vector }: Reply): Promise<void> {
    const memory = await this.#memory().catch(() => undefined);
    if (this.enabled && vector) await memory?.remember(turn, { lang, vector });
  }

  async #memory(): Promise<Memory> {
    const { Memory } = await import("../answers/memory");
    return new Memory(this.site);
  }
}
