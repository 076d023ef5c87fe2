/** The one way in which calls reach an app: checked, resolved, confirmed, and one command at a time. */

import { Validator } from "@cfworker/json-schema";
import { describe } from "../shared/errors";
import { Queue } from "../shared/queue";
import { referenceKeys, resolve, Unclear } from "./references";
import { IT, Things } from "./things";
import type { App, Call, Outcome, Thing, Tool } from "./types";

export type AnyApp = App<Record<string, never>>;

export const outcome = (status: Outcome["status"], message: string): Outcome => ({
  status,
  message,
  calls: [],
  results: [],
});

/** A call as its user can read it, with names in place of ids. */
export function inWords({ name, arguments: args }: Call, things: Things): string {
  const values = Object.values(args).map((value) => {
    const thing = things.all.find(({ id }) => id === value);
    if (thing) return `“${things.name(thing)}”`;
    return typeof value === "string" ? value : JSON.stringify(value);
  });
  return `${name.replace(/[_.-]/g, " ")} ${values.join(", ")}`.trim();
}

const validators = new WeakMap<Tool, Validator>();

export class Dispatcher {
  readonly #queue = new Queue();

  constructor(private readonly app: AnyApp) {}

  things(): Things {
    return new Things(this.app.snapshot?.() ?? { things: [] });
  }

  run(calls: Call[], onUnclear?: (unclear: Unclear) => void): Promise<Outcome> {
    return this.#queue.add(async () => {
      const ran = outcome("done", "Done.");
      try {
        return await this.#run(calls, ran);
      } catch (error) {
        // Without a transaction, the calls before the one that failed have had their effect.
        const kept = this.app.transaction ? outcome("failed", "") : ran;
        if (!(error instanceof Unclear)) {
          return { ...kept, status: "failed" as const, message: describe(error) };
        }
        if (!kept.calls.length) onUnclear?.(error);
        return { ...kept, status: "ask" as const, message: error.message, options: error.options };
      }
    });
  }

  async #run(calls: Call[], ran: Outcome): Promise<Outcome> {
    const { handlers, transaction = (work) => work(), confirm } = this.app;
    const steps = calls.map((call) => ({ call, tool: this.#validate(call) }));

    // References are settled beforehand, up to the first call that makes something new.
    const atStart = this.things();
    const firstMaker = steps.findIndex(({ tool }) => tool.creates);
    let recent: Thing[] = [];
    const settled = steps.slice(0, firstMaker + 1 || undefined).map(({ call, tool }) => {
      const bound = bind(call, tool, atStart, recent, atStart.it);
      recent = bound.about;
      return bound.calls;
    });

    const risky = steps.flatMap(({ call, tool }, at) =>
      tool.annotations.destructiveHint ? { call, meant: settled[at] ?? [call] } : [],
    );
    if (risky.length) {
      const lines = risky.flatMap(({ meant }) => meant.map((call) => inWords(call, atStart)));
      const agreed = confirm
        ? await confirm(risky.map(({ call }) => call))
        : globalThis.confirm(`Go ahead?\n\n${lines.join("\n")}`);
      if (!agreed) return outcome("declined", "Left as it was.");
    }

    await transaction(async () => {
      for (const [at, { call, tool }] of steps.entries()) {
        const before = this.things();
        const late = settled[at] ? undefined : bind(call, tool, before, recent, atStart.it);
        for (const each of settled[at] ?? late?.calls ?? []) {
          ran.results.push((await handlers[each.name]?.(each.arguments as never)) ?? null);
          ran.calls.push(each);
        }
        const old = new Set(before.all.map(({ id }) => id));
        if (tool.creates) recent = this.things().all.filter(({ id }) => !old.has(id));
        else if (late) recent = late.about;
      }
    });
    return ran;
  }

  #validate(call: Call): Tool {
    const tool = this.app.vocabulary.tools.find(({ name }) => name === call?.name);
    if (!tool) throw new Error(`There is no tool named ${call?.name}.`);
    // The validator writes into the schema that it is given.
    const validator =
      validators.get(tool) ?? new Validator(structuredClone(tool.inputSchema) as object, "2020-12");
    validators.set(tool, validator);
    const { errors } = validator.validate(call.arguments ?? null);
    const problem = errors.find(({ keyword }) => keyword !== "properties");
    if (!problem) return tool;
    const where = problem.instanceLocation.slice(1).replaceAll("/", ".");
    throw new Error(`${tool.name}${where}: ${problem.error}`);
  }
}

/** One call for each thing that the first reference means. Any other must mean one thing,
 * and another, so that in "add a star beside it" the pronoun means what it did `formerly`. */
function bind(call: Call, tool: Tool, things: Things, recent: Thing[], formerly?: Thing) {
  const [main, ...others] = referenceKeys(tool, call);
  if (!main) return { calls: [call], about: recent };
  const args = { ...call.arguments };
  const about = resolve(String(args[main]), things, recent);
  const isOther = (thing: Thing) => !about.some(({ id }) => id === thing.id);
  for (const key of others) {
    const reference = String(args[key]);
    const rest = things.all.filter(isOther);
    const among = things.fitting(reference, rest).length ? rest : things.all;
    const earlier = recent.some(isOther) || !formerly ? recent : [formerly];
    const found = resolve(reference, things, reference === IT ? earlier : recent, among);
    if (found.length > 1) throw new Unclear(reference, things, found);
    args[key] = found[0]?.id;
  }
  const calls = about.map(({ id }) => ({ name: call.name, arguments: { ...args, [main]: id } }));
  return { calls, about };
}
