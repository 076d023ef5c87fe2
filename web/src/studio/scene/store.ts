/** The one copy of the open scene, with its history. */

import { Observable } from "../../shared/observable";
import { Queue } from "../../shared/queue";
import { SceneError } from "./check";
import type { Scene } from "./types";

const MAX_STEPS = 200;

interface History {
  past: Scene[];
  scene: Scene;
  future: Scene[];
  /** The gesture that made the last step, which may still add to it. */
  gesture?: unknown;
}

/** Whether two scenes draw the same. What is selected is no part of the picture. */
export const samePicture = (a: Scene, b: Scene): boolean =>
  a.background === b.background &&
  a.generator === b.generator &&
  a.seed === b.seed &&
  (a.items === b.items || JSON.stringify(a.items) === JSON.stringify(b.items));

export class SceneStore extends Observable {
  #history: History;
  readonly #queue = new Queue();
  /** A transaction's draft makes all of its updates one gesture. */
  #gesture: unknown;

  constructor(scene: Scene) {
    super();
    this.#history = { past: [], scene, future: [] };
  }

  get scene(): Scene {
    return this.#history.scene;
  }

  get canUndo(): boolean {
    return this.#history.past.length > 0;
  }

  get canRedo(): boolean {
    return this.#history.future.length > 0;
  }

  /**
   * Applies an edit as one undo step; one that only selects is no step.
   * Edits in a row that name the same `gesture`, such as a drag, share a step.
   */
  update(edit: (scene: Scene) => Scene, gesture: unknown = this.#gesture): void {
    const now = this.#history;
    const scene = edit(now.scene);
    if (samePicture(scene, now.scene)) {
      if (scene.selected !== now.scene.selected) this.#set({ ...now, scene });
      return;
    }
    const continued = gesture !== undefined && gesture === now.gesture;
    const past = continued ? now.past : [...now.past, now.scene].slice(-MAX_STEPS);
    const start = past.at(-1);
    // A gesture that ends where it began leaves no step.
    if (start && samePicture(start, scene))
      this.#set({ past: past.slice(0, -1), scene, future: [] });
    else this.#set({ past, scene, future: [], gesture });
  }

  select(id: string | null): void {
    this.update((scene) => ({ ...scene, selected: id }));
  }

  /** False if there was nothing to undo. */
  undo(): boolean {
    const { past, scene, future } = this.#history;
    const before = past.at(-1);
    if (before) this.#set({ past: past.slice(0, -1), scene: before, future: [scene, ...future] });
    return before !== undefined;
  }

  redo(): boolean {
    const { past, scene, future } = this.#history;
    const [after, ...rest] = future;
    if (after) this.#set({ past: [...past, scene], scene: after, future: rest });
    return after !== undefined;
  }

  /** Starts again from a scene, with no history. */
  reset(scene: Scene): void {
    this.#set({ past: [], scene, future: [] });
  }

  /**
   * Runs `work` on a private draft, then applies all that it did as one undo step, or nothing
   * if it throws. Transactions take turns. If the user edits meanwhile, theirs is the edit kept.
   */
  transaction<T>(work: (draft: SceneStore) => T | Promise<T>): Promise<T> {
    return this.#queue.add(async () => {
      const start = this.#history;
      const draft = new SceneStore(start.scene);
      draft.#history = start;
      draft.#gesture = Symbol("transaction");
      const value = await work(draft);
      if (draft.#history === start) return value;
      if (!samePicture(this.scene, start.scene)) {
        throw new SceneError("The canvas changed while the command ran, so it was not applied.");
      }
      this.#set(draft.#history);
      return value;
    });
  }

  #set(history: History): void {
    this.#history = history;
    this.changed();
  }
}
