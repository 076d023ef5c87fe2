/** A base class for state that views redraw from. */

export class Observable {
  readonly #listeners = new Set<() => void>();

  subscribe(listener: () => void): void {
    this.#listeners.add(listener);
  }

  protected nextChange(): Promise<void> {
    return new Promise((resolve) => {
      const once = () => {
        this.#listeners.delete(once);
        resolve();
      };
      this.subscribe(once);
    });
  }

  protected changed(): void {
    for (const listener of this.#listeners) listener();
  }
}
