/** Runs calls in an app: validates them, resolves references and asks for confirmation. */

import { Validator } from "@cfworker/json-schema";
import { errorMessage } from "../shared/errors";
import { Queue } from "../shared/queue";
import { referenceKeys, resolveReference, UnclearReference } from "./references";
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
export function describeCall({ name, arguments: args }: Call, things: Things): string {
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

  run(calls: Call[], onUnclear?: (unclear: UnclearReference) => void): Promise<Outcome> {
    return this.#queue.add(async () => {
      const soFar = outcome("done", "Done.");
      try {
        return await this.#run(calls, soFar);
      } catch (error) {
        // Without a transaction, the calls before the one that failed have had their effect.
        const kept = this.app.transaction ? outcome("failed", "") : soFar;
        if (!(error instanceof UnclearReference)) {
          return { ...kept, status: "failed" as const, message: errorMessage(error) };
        }
        if (!kept.calls.length) onUnclear?.(error);
        return { ...kept, status: "ask" as const, message: error.message, options: error.options };
      }
    });
  }

  async #run(calls: Call[], soFar: Outcome): Promise<Outcome> {
    const { handlers, transaction = (work) => work(), confirm } = this.app;
    const steps = calls.map((call) => ({ call, tool: this.#validate(call) }));

    // Resolve references before anything runs, up to the first call that creates a thing.
    const atStart = this.things();
    const firstCreator = steps.findIndex(({ tool }) => tool.creates);
    let recent: Thing[] = [];
    const resolvedEarly = steps.slice(0, firstCreator + 1 || undefined).map(({ call, tool }) => {
      const bound = bindReferences(call, tool, atStart, recent, atStart.it);
      recent = bound.targets;
      return bound.calls;
    });

    const destructive = steps.flatMap(({ call, tool }, at) =>
      tool.annotations.destructiveHint ? { call, meant: resolvedEarly[at] ?? [call] } : [],
    );
    if (destructive.length) {
      const lines = destructive.flatMap(({ meant }) =>
        meant.map((call) => describeCall(call, atStart)),
      );
      const agreed = confirm
        ? await confirm(destructive.map(({ call }) => call))
        : globalThis.confirm(`Go ahead?\n\n${lines.join("\n")}`);
      if (!agreed) return outcome("declined", "Left as it was.");
    }

    await transaction(async () => {
      for (const [at, { call, tool }] of steps.entries()) {
        const before = this.things();
        const resolvedLate = resolvedEarly[at]
          ? undefined
          : bindReferences(call, tool, before, recent, atStart.it);
        for (const each of resolvedEarly[at] ?? resolvedLate?.calls ?? []) {
          soFar.results.push((await handlers[each.name]?.(each.arguments as never)) ?? null);
          soFar.calls.push(each);
        }
        const old = new Set(before.all.map(({ id }) => id));
        if (tool.creates) recent = this.things().all.filter(({ id }) => !old.has(id));
        else if (resolvedLate) recent = resolvedLate.targets;
      }
    });
    return soFar;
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

/**
 * Makes one call for each thing that the first reference means. Every other reference must mean a
 * single, different thing. So in "add a star beside it", "it" is `originalIt` and not the new star.
 */
function bindReferences(
  call: Call,
  tool: Tool,
  things: Things,
  recent: Thing[],
  originalIt?: Thing,
) {
  const [main, ...others] = referenceKeys(tool, call);
  if (!main) return { calls: [call], targets: recent };
  const args = { ...call.arguments };
  const targets = resolveReference(String(args[main]), things, recent);
  const isOther = (thing: Thing) => !targets.some(({ id }) => id === thing.id);
  for (const key of others) {
    const reference = String(args[key]);
    const rest = things.all.filter(isOther);
    const among = things.matching(reference, rest).length ? rest : things.all;
    const earlier = recent.some(isOther) || !originalIt ? recent : [originalIt];
    const found = resolveReference(reference, things, reference === IT ? earlier : recent, among);
    if (found.length > 1) throw new UnclearReference(reference, things, found);
    args[key] = found[0]?.id;
  }
  const calls = targets.map(({ id }) => ({ name: call.name, arguments: { ...args, [main]: id } }));
  return { calls, targets };
}
