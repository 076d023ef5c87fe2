/** Writes confirmed values into the host page's form. The loader imports it when there are some. */

import type { FormField } from "../../shared/api";
import patterns from "../../shared/generated/forms.json";
import type { FillResult, Proposal } from "./types";

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

const PRIVATE = new RegExp(patterns.private, "i");
const CONSENT = new RegExp(patterns.consent, "i");
const POLL_MS = 100;

/** `waitMs` is how long the page's scripts may take to draw the form. */
export async function fill(proposal: Proposal, waitMs: number): Promise<FillResult> {
  const { fields, values, lang, expires } = proposal;
  if (!(Date.now() < expires)) return { status: "expired" };
  const find = () => [...document.forms].find((form) => fields.every((field) => has(form, field)));
  let form = find();
  for (let left = waitMs; !form && left > 0; left -= POLL_MS) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    form = find();
  }
  if (!form) return { status: "missing" };
  const declared = form.closest("[lang]")?.getAttribute("lang")?.toLowerCase().split(/[-_]/)[0];
  if (declared && declared !== lang) return { status: "language" };

  const result = { status: "filled" as const, written: [] as string[], kept: [] as string[] };
  for (const field of fields) {
    const value = Object.hasOwn(values, field.name) && values[field.name];
    if (value) result[write(controls(form, field), value) ? "written" : "kept"].push(field.label);
  }
  form.scrollIntoView({ block: "center" });
  return result;
}

/** Not through `form.elements`, which a field named "elements" would hide. */
function controls(form: HTMLFormElement, { name, type }: FormField): Control[] {
  return [...form.querySelectorAll<Control>("input, textarea, select")].filter(
    (each) => (each.name || each.id) === name && each.type.replace("-one", "") === type,
  );
}

function has(form: HTMLFormElement, field: FormField): boolean {
  const found = controls(form, field);
  const choices = found.flatMap<{ value: string }>((each) =>
    "options" in each ? [...each.options] : [each],
  );
  const offers = ([value]: [string, string]) => choices.some((choice) => choice.value === value);
  return found.length > 0 && field.options.every(offers);
}

/** The page may have changed since it was authorised, so each control is judged as it is now. */
function mayWrite(control: Control): boolean {
  const labels = [...(control.labels ?? [])].map((label) => label.firstChild?.textContent);
  const about = [control.name, control.getAttribute("autocomplete"), ...labels].join(" ");
  const isChoice = /^(radio|select)/.test(control.type);
  const { right, bottom } = control.getBoundingClientRect();
  const drawn = control.getClientRects().length > 0 && !control.closest("details:not([open])");
  const seen = drawn && getComputedStyle(control).visibility === "visible" && right + scrollX > 0;
  const open = !control.matches(":disabled, [readonly]") && seen && bottom + scrollY > 0;
  return open && !PRIVATE.test(about) && !(isChoice && CONSENT.test(about));
}

function write(group: Control[], value: string): boolean {
  const control = group.find((each) => each.type !== "radio" || each.value === value);
  if (!control || !mayWrite(control)) return false;
  if (control.type === "radio") {
    if (group.some((each) => each.matches(":checked"))) return false;
    control.click();
    return true;
  }
  // A list shows its first choice although no one has picked it.
  const untouched =
    "options" in control && !control.selectedIndex && !control.options[0]?.defaultSelected;
  if (control.value && !untouched) return false;
  const before = control.value;
  // React replaces the element's own setter, and ignores a value that it has seen being set.
  const set = (text: string) => Reflect.set(Object.getPrototypeOf(control), "value", text, control);
  set(value);
  // A date or number field drops what it cannot read.
  if (control.value !== value) {
    set(before);
    return false;
  }
  for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
  return true;
}
