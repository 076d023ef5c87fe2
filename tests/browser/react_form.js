/** The booking form again, drawn late by React, which shows its own state below it. */

import { createElement as h, useState } from "react";
import { createRoot } from "react-dom/client";

function Booking() {
  const [state, setState] = useState({ name: "", email: "", room: "", meal: "", notes: "" });
  const bind = (name, value = state[name]) => ({
    name,
    value,
    onChange: ({ target }) => setState((old) => ({ ...old, [name]: target.value })),
  });
  const meal = (value) => h("input", { type: "radio", checked: state.meal === value, ...bind("meal", value) });
  return h(
    "form",
    null,
    h("input", bind("name")),
    h("input", { type: "email", ...bind("email") }),
    h("select", bind("room"), ...["", "in", "out"].map((value) => h("option", { value }, value))),
    meal("l"),
    meal("d"),
    h("textarea", bind("notes")),
    h("output", null, JSON.stringify(state)),
  );
}

setTimeout(() => createRoot(document.querySelector("main")).render(h(Booking)), 500);
