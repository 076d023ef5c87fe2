/** Offers to fill in a form, and passes on the values that the visitor confirms. */

import { asModel } from "../../actions/engine-model";
import type { Api, Form, Reply } from "../../shared/api";
import { Observable } from "../../shared/observable";
import type { AnswerModel } from "../answer-model";
import type { FillResult, FormValues, Proposal } from "./types";

const LIFETIME_MS = 10 * 60 * 1000;

export interface FormOffer {
  form: Form;
  /** The visitor's messages about it. */
  said: string[];
  values: FormValues;
  /** Whether the visitor gave details for it, beyond asking a question. */
  wanted: boolean;
  expires: number;
}

export class FormAssistant extends Observable {
  result?: FillResult;
  /** Absent when the panel is a page of its own. */
  send?: (proposal: Proposal) => void;

  constructor(
    private readonly api: Api,
    private readonly model: AnswerModel,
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
    const [forms, { isAboutForm, hasDetails, propose }] = await Promise.all([
      this.#authorised(signal),
      import("./propose"),
    ]);
    const continues = earlier && hasDetails(earlier.form, question);
    const form = forms.find(({ id }) => id === (continues ? earlier.form.id : reply.form));
    if (!form || !(continues || (form.lang === reply.lang && isAboutForm(form, question)))) return;
    const said = [...(continues ? earlier.said : []), question];
    const wanted = hasDetails(form, question) || reply.status === "not_found";
    const byModel =
      wanted && this.model.enabled
        ? await this.model.run(signal, async ({ engine, writer }, signal) =>
            writer.answers_only ? undefined : propose(form, said, asModel(await engine), signal),
          )
        : undefined;
    const values = byModel ?? (await propose(form, said, undefined, signal));
    return { form, said, values, wanted, expires: Date.now() + LIFETIME_MS };
  }

  async confirm({ form, expires }: FormOffer, values: FormValues): Promise<void> {
    const forms = await this.#authorised().catch(() => []);
    if (!forms.some(({ id }) => id === form.id)) return this.showResult({ status: "withdrawn" });
    const { lang, fields } = form;
    this.send?.({ url: new URL(form.url, location.origin).href, lang, fields, values, expires });
  }

  showResult(result: FillResult | undefined): void {
    this.result = result;
    this.changed();
  }

  #authorised(signal?: AbortSignal): Promise<Form[]> {
    return this.api.get("forms", signal);
  }
}
