/** The visitor's say over the browser's memory, whose code loads on first use. */

import type { Memory } from "../answers/memory";
import type { Reply, SiteConfig, Turn } from "../api";
import { Observable } from "./observable";
import { recall, save } from "./saved";

export class Recollection extends Observable {
  /** Whether the owner allows it. */
  allowed = false;
  /** Called when the visitor erases the memory, in this tab or another. */
  onErased = () => {};
  #off: boolean;
  readonly #otherTabs: BroadcastChannel;

  constructor(private readonly site: string) {
    super();
    this.#off = recall("localStorage", site, "memory") === "off";
    this.#otherTabs = new BroadcastChannel(`tabside:${site}:memory`);
    this.#otherTabs.onmessage = ({ data }: MessageEvent<"on" | "off" | "erased">) => {
      if (data === "erased") this.onErased();
      else this.#off = data === "off";
      this.changed();
    };
  }

  get on(): boolean {
    // A tab that was frozen has missed the message.
    return this.allowed && !this.#off && recall("localStorage", this.site, "memory") !== "off";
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
  async turn(on: boolean): Promise<void> {
    this.#off = !on;
    save("localStorage", this.site, "memory", on ? undefined : "off");
    this.#otherTabs.postMessage(on ? "on" : "off");
    this.changed();
    if (!on) await (await this.#memory()).erase();
  }

  /** The open conversations go with it. */
  async erase(): Promise<void> {
    this.onErased();
    this.#otherTabs.postMessage("erased");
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
    if (!this.on || !vector) return undefined;
    return this.#memory().then(
      (memory) => memory.recall({ lang, vector }, recent),
      () => undefined,
    );
  }

  async remember(turn: Turn, { lang, vector }: Reply): Promise<void> {
    const memory = await this.#memory().catch(() => undefined);
    if (this.on && vector) await memory?.remember(turn, { lang, vector });
  }

  async #memory(): Promise<Memory> {
    const { Memory } = await import("../answers/memory");
    return new Memory(this.site);
  }
}
