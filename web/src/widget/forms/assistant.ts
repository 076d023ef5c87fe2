/** The panel's part in filling a form: the offer, and the visitor's confirmation. No DOM. */

import { asModel } from "../../actions/engine-model";
import type { Api, Reply } from "../../shared/api";
import { Observable } from "../../shared/observable";
import type { Model } from "../answer-model";
import type { FillResult, Form, Proposal, Values } from "./types";

const LIFETIME_MS = 10 * 60 * 1000;

export interface FormOffer {
  form: Form;
  /** The visitor's messages about it. */
  said: string[];
  values: Values;
  /** Whether the visitor gave details for it, beyond asking a question. */
  wanted: boolean;
  expires: number;
}

export class FormHelp extends Observable {
  result?: FillResult;
  /** Absent when the panel is a page of its own. */
  send?: (proposal: Proposal) => void;

  constructor(
    private readonly api: Api,
    private readonly model: Model,
  ) {
    super();
  }

  /** `earlier` is the offer of the exchange before, which more details may add to. */
  async offer(
    question: string,
    reply: Reply,
    earlier: FormOffer | undefined,
    signal: AbortSignal,
  ): Promise<FormOffer | undefined> {
    if (!this.send || !(reply.form || earlier)) return undefined;
    const [forms, { concerns, hasDetails, propose }] = await Promise.all([
      this.#authorised(signal),
      import("./propose"),
    ]);
    const goesOn = earlier && hasDetails(earlier.form, question);
    const form = forms.find(({ id }) => id === (goesOn ? earlier.form.id : reply.form));
    if (!form || !(goesOn || (form.lang === reply.lang && concerns(form, question)))) return;
    const said = [...(goesOn ? earlier.said : []), question];
    const wanted = hasDetails(form, question) || reply.status === "not_found";
    const byModel =
      wanted && this.model.wanted
        ? await this.model.run(signal, async ({ engine }, signal) =>
            propose(form, said, asModel(await engine), signal),
          )
        : undefined;
    const values = byModel ?? (await propose(form, said, undefined, signal));
    return { form, said, values, wanted, expires: Date.now() + LIFETIME_MS };
  }

  async confirm({ form, expires }: FormOffer, values: Values): Promise<void> {
    const forms = await this.#authorised().catch(() => []);
    if (!forms.some(({ id }) => id === form.id)) return this.report({ status: "withdrawn" });
    const { lang, fields } = form;
    this.send?.({ url: new URL(form.url, location.origin).href, lang, fields, values, expires });
  }

  report(result: FillResult | undefined): void {
    this.result = result;
    this.changed();
  }

  #authorised(signal?: AbortSignal): Promise<Form[]> {
    return this.api.get("forms", signal);
  }
}
