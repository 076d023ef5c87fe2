/** Small values kept in the browser. Where storage is blocked or full they last as long as the page. */

type Area = "localStorage" | "sessionStorage";

export function recall(area: Area, site: string, name: string): string | null {
  try {
    return globalThis[area].getItem(`tabside:${site}:${name}`);
  } catch {
    return null;
  }
}

export function save(area: Area, site: string, name: string, value: string | undefined): void {
  try {
    if (value === undefined) globalThis[area].removeItem(`tabside:${site}:${name}`);
    else globalThis[area].setItem(`tabside:${site}:${name}`, value);
  } catch {
    // The page carries on with what it has in memory.
  }
}
