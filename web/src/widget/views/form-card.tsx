/** A form that the assistant offers to fill in. Nothing reaches the page before the click. */

import type { FormField } from "../../shared/api";
import type { FormAssistant, FormOffer } from "../forms/assistant";
import type { FillResult, FormValues } from "../forms/types";
import { useText } from "../strings";
import { Icon } from "./icon";

export function FormCard({ offer, forms }: { offer: FormOffer; forms: FormAssistant }) {
  const text = useText();
  const { form, values, wanted } = offer;

  function confirm(event: SubmitEvent) {
    event.preventDefault();
    const typed = new FormData(event.currentTarget as HTMLFormElement);
    const entries = form.fields.map(({ name }, at) => [name, String(typed.get(`${at}`)).trim()]);
    forms.confirm(offer, Object.fromEntries(entries) as FormValues);
  }

  return (
    <details class="card form-card" open={wanted}>
      <summary>
        <Icon name="form" />
        <span>
          <b>{text.form.offer}</b>
          <bdi lang={form.lang}>{form.purpose}</bdi>
        </span>
      </summary>
      <form onSubmit={confirm}>
        {form.fields.map((field, at) => (
          <FieldInput key={field.name} field={field} name={`${at}`} value={values[field.name]} />
        ))}
        <p dir="auto">{text.form.terms}</p>
        <button type="submit" class="button primary" data-action="fill">
          {text.form.confirm}
        </button>
      </form>
    </details>
  );
}

function FieldInput({
  field,
  name,
  value = "",
}: {
  field: FormField;
  name: string;
  value?: string;
}) {
  const { type, label, options } = field;
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: one of the three is inside
    <label>
      <bdi>{label}</bdi>
      {options.length ? (
        <select name={name}>
          <option value="" />
          {options.map(([key, wording]) => (
            <option key={key} value={key} ref={key === value ? preselect : undefined}>
              {wording}
            </option>
          ))}
        </select>
      ) : type === "textarea" ? (
        <textarea name={name} rows={3} dir="auto" defaultValue={value} />
      ) : (
        <input name={name} type={type as "text"} step="any" dir="auto" defaultValue={value} />
      )}
    </label>
  );
}

function preselect(option: HTMLOptionElement | null): void {
  if (option) option.defaultSelected = true;
}

export function Filled({ result }: { result: FillResult }) {
  const { form } = useText();
  const lines =
    result.status === "filled"
      ? [
          result.written.length > 0 && form.filled(result.written.join(", ")),
          result.kept.length > 0 && form.kept(result.kept.join(", ")),
          form.check,
        ]
      : [form.faults[result.status]];
  return (
    <div class="problem filled" role="status" data-filled={result.status}>
      <Icon name={result.status === "filled" ? "check" : "alert"} />
      <p dir="auto">{lines.filter(Boolean).join(" ")}</p>
    </div>
  );
}
