/** The controls of the Design tab. */

import { useState } from "preact/hooks";
import { clamp } from "../scene/geometry";
import { colorName } from "../tools/palette";
import { Button, capitalize } from "./controls";

const SWATCHES = [
  "#1B1F3B",
  "#FFFFFF",
  "#E53935",
  "#FB7A2A",
  "#FFD447",
  "#1FB98A",
  "#2F6FED",
  "#9D5CF0",
  "#FF5C93",
];

interface FieldProps<T> {
  label: string;
  value: T;
  set(value: T): void;
}

export function Colors({ label, value, set }: FieldProps<string>) {
  return (
    <fieldset class="colors">
      <legend>{label}</legend>
      {SWATCHES.map((color) => (
        <button
          key={color}
          type="button"
          aria-label={color === SWATCHES[0] ? "ink" : colorName(color)}
          aria-pressed={color === value.toUpperCase()}
          style={{ background: color }}
          onClick={() => set(color)}
        />
      ))}
      <input
        type="color"
        aria-label={`${label}: any other`}
        title="Any other colour"
        value={value}
        onInput={(event) => set(event.currentTarget.value.toUpperCase())}
      />
    </fieldset>
  );
}

export function NumberField({
  label,
  value,
  set,
  min,
  max,
}: FieldProps<number> & { min: number; max: number }) {
  // Text being typed has its own state, so that a redraw does not overwrite it.
  const [typed, setTyped] = useState<string>();
  return (
    <label class="field">
      <span>{label}</span>
      <input
        type="number"
        min={min}
        max={max}
        value={typed ?? Math.round(value)}
        onInput={({ currentTarget: { value: text, valueAsNumber } }) => {
          setTyped(text);
          if (!Number.isNaN(valueAsNumber)) set(clamp(Math.round(valueAsNumber), min, max));
        }}
        onBlur={() => setTyped(undefined)}
      />
    </label>
  );
}

export function Select<T extends string>({
  label,
  value,
  set,
  options,
}: FieldProps<T> & { options: readonly T[] }) {
  return (
    <label class="field">
      <span>{label}</span>
      <select value={value} onChange={(event) => set(event.currentTarget.value as T)}>
        {options.map((option) => (
          <option key={option} value={option}>
            {capitalize(option)}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Switch({
  label,
  value = false,
  set,
}: Omit<FieldProps<boolean>, "value"> & { value?: boolean }) {
  return (
    <Button class="lined" aria-pressed={value} onClick={() => set(!value)}>
      {label}
    </Button>
  );
}
