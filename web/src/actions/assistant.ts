/** The assistant of an app: takes a user's command, has it decided and runs the calls. */

import { Queue } from "../shared/queue";
import { decide, NOTHING } from "./decide";
import { type AnyApp, Dispatcher, describeCall, outcome } from "./dispatch";
import { notationFor } from "./notation";
import { buildPrompt, type CommandRequest, type CommandTurn } from "./prompt";
import { replaceReference, type UnclearReference } from "./references";
import { Shortlist } from "./shortlist";
import type { Things } from "./things";
import { CommandTranslator } from "./translate";
import { decideTuned, tunedPrompt } from "./tuned";
import type { App, Assistant, Call, Model, Outcome, Tool } from "./types";
import { registerTools } from "./webmcp";

const LONGEST_COMMAND = 1000;
const HISTORY_LENGTH = 6;
const YES = /^(y|yes|yeah|yep|ok|okay|sure|s[ií]|ja|oui|ναι)[.!]*$/i;
const NEVER = new AbortController().signal;

export class AppAssistant<Tools> implements Assistant {
  model?: Model;
  full = false;
  readonly #app: AnyApp;
  readonly #dispatcher: Dispatcher;
  readonly #shortlist = new Shortlist();
  readonly #translator = new CommandTranslator();
  #history: CommandTurn[] = [];
  /** The calls that wait for the user to say which thing they meant, or else to say yes. */
  #pending?: { calls: Call[]; unclear?: UnclearReference };
  readonly #queue = new Queue();

  constructor(app: App<Tools>) {
    this.#app = app as unknown as AnyApp;
    const { vocabulary, handlers } = this.#app;
    if (vocabulary.version !== 1) throw new Error("This vocabulary is from another Tabside.");
    const missing = vocabulary.tools.find(({ name }) => typeof handlers[name] !== "function");
    if (missing) throw new Error(`The tool ${missing.name} has no handler.`);
    this.#dispatcher = new Dispatcher(this.#app);
  }

  say(command: string, { signal = NEVER } = {}): Promise<Outcome> {
    return this.#queue.add(() => this.#say(command.toWellFormed().trim(), signal));
  }

  run(calls: Call[]): Promise<Outcome> {
    return this.#dispatcher.run(calls);
  }

  async warmUp({ signal = NEVER } = {}): Promise<void> {
    if (!this.model || this.model.tier === "cloud") return;
    const things = this.#dispatcher.things();
    const prompt = this.model.tunedFor
      ? tunedPrompt("hello", things, this.#app.vocabulary)
      : buildPrompt(await this.#request(this.model, "hello", things, signal));
    await this.model.generate({ ...prompt, maxTokens: 1 }, signal);
  }

  forget(): void {
    this.#history = [];
    this.#pending = undefined;
  }

  share(): boolean {
    return registerTools(this.#app.vocabulary.tools, (calls) => this.run(calls));
  }

  get #tools(): Tool[] {
    return this.#app.vocabulary.tools.filter(({ common }) => common || this.full);
  }

  async #say(typed: string, signal: AbortSignal): Promise<Outcome> {
    signal.throwIfAborted();
    if (!typed) return outcome("nothing", NOTHING);
    if (typed.length > LONGEST_COMMAND) {
      return outcome("failed", `A command can have at most ${LONGEST_COMMAND} characters.`);
    }
    const labels = this.#dispatcher.things().all.flatMap(({ label }) => label?.trim() || []);
    const command =
      this.#app.translate === false
        ? typed
        : await this.#translator.toEnglish(typed, labels, signal);
    const completed = this.#completePending(command);
    if (completed) return this.#dispatch(completed);

    const { model } = this;
    if (!model) throw new Error("The assistant has no model. Load one from offerModels.");
    const things = this.#dispatcher.things();
    const decision = model.tunedFor
      ? await decideTuned(command, things, this.#app.vocabulary, this.#tools, model, signal)
      : await decide(await this.#request(model, command, things, signal), model, signal);
    signal.throwIfAborted();
    const { output } = decision;
    this.#history = [...this.#history, { command, output }].slice(-HISTORY_LENGTH);
    if ("outcome" in decision) return { ...decision.outcome, output };
    const { calls, unsure } = decision;
    return {
      ...(unsure ? this.#askToConfirm(calls, things) : await this.#dispatch(calls)),
      output,
    };
  }

  #askToConfirm(calls: Call[], things: Things): Outcome {
    this.#pending = { calls };
    const descriptions = calls.map((call) => describeCall(call, things));
    const message = `I’m not sure. Do you mean: ${descriptions.join("; ")}?`;
    return { ...outcome("ask", message), options: ["Yes"], unsure: true };
  }

  async #request(
    model: Model,
    command: string,
    things: Things,
    signal: AbortSignal,
  ): Promise<CommandRequest> {
    const all = this.#tools;
    const tools = await this.#shortlist.of(all, command, model, signal);
    // Earlier turns distract a small model, and the snapshot already says what "it" means.
    const history = model.tier === "cloud" ? this.#history : [];
    const { vocabulary } = this.#app;
    const notation = notationFor(model, vocabulary);
    return { vocabulary, notation, tools, shortlisted: tools !== all, things, history, command };
  }

  #dispatch(calls: Call[]): Promise<Outcome> {
    return this.#dispatcher.run(calls, (unclear) => {
      this.#pending = { calls, unclear };
    });
  }

  /** The pending calls, completed, if this reply answers the question that was asked back. */
  #completePending(reply: string): Call[] | undefined {
    const pending = this.#pending;
    this.#pending = undefined;
    if (!pending) return undefined;
    if (!pending.unclear) return YES.test(reply) ? pending.calls : undefined;
    const { reference, matches } = pending.unclear;
    const things = this.#dispatcher.things();
    const [meant, another] = things.matching(
      reply,
      things.all.filter((thing) => !matches.length || matches.some(({ id }) => id === thing.id)),
    );
    if (!meant || another) return undefined;
    return replaceReference(pending.calls, this.#tools, reference, meant.id);
  }
}
