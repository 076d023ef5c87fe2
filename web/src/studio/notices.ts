/** The messages that Studio shows to its user. */

import { Observable } from "../shared/observable";

/** One line for the user at a time. A problem stays until it is dismissed. */
export class Notices extends Observable {
  current?: { text: string; problem: boolean };

  inform(text: string): void {
    const notice = { text, problem: false };
    this.#show(notice);
    setTimeout(() => this.current === notice && this.dismiss(), 4000);
  }

  warn(text: string): void {
    this.#show({ text, problem: true });
  }

  dismiss(): void {
    this.#show(undefined);
  }

  #show(notice: Notices["current"]): void {
    this.current = notice;
    this.changed();
  }
}
