/** Adds confirmations, copy buttons and live job status to the admin's pages. */

import "./admin.css";

const REFRESH_MS = 1000;

addEventListener("submit", (event) => {
  const question = (event.target as HTMLElement).dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

for (const button of document.querySelectorAll<HTMLElement>("[data-copy]")) {
  button.onclick = async () => {
    await navigator.clipboard.writeText(button.previousElementSibling?.textContent ?? "");
    button.textContent = "Copied";
  };
}

/** A part of the page that shows a job is replaced until the job ends. */
async function refresh(): Promise<void> {
  const part = document.querySelector<HTMLElement>("[data-refresh]");
  if (!part?.dataset.refresh) return;
  const csrf = document.querySelector<HTMLInputElement>("[name=csrf]")?.value ?? "";
  const init = { headers: { "X-CSRF": csrf }, redirect: "manual" as const };
  const response = await fetch(part.dataset.refresh, init).catch(() => undefined);
  if (response?.ok) part.outerHTML = await response.text();
  setTimeout(refresh, REFRESH_MS);
}
setTimeout(refresh, REFRESH_MS);

const test = document.getElementById("test");
if (test) import("./model-test/view").then(({ mount }) => mount(test));
