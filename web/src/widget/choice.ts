/** What the visitor chose about written answers, kept between visits where storage allows. */

const CHOICES = ["gpu", "cpu", "off"] as const;
export type Choice = (typeof CHOICES)[number] | undefined;

const key = (site: string) => `tabside:${site}:writer`;

export function recallChoice(site: string): Choice {
  try {
    const saved = localStorage.getItem(key(site));
    return CHOICES.find((choice) => choice === saved);
  } catch {
    return undefined;
  }
}

export function rememberChoice(site: string, choice: Choice): void {
  try {
    if (choice) localStorage.setItem(key(site), choice);
    else localStorage.removeItem(key(site));
  } catch {
    // Storage is blocked or full, so the choice lasts as long as the page.
  }
}
