/** Reads and saves small settings in the browser, and ignores blocked or full storage. */

type StorageArea = "localStorage" | "sessionStorage";

export function readSetting(area: StorageArea, site: string, name: string): string | null {
  try {
    return globalThis[area].getItem(`tabside:${site}:${name}`);
  } catch {
    return null;
  }
}

export function saveSetting(
  area: StorageArea,
  site: string,
  name: string,
  value: string | undefined,
): void {
  try {
    if (value === undefined) globalThis[area].removeItem(`tabside:${site}:${name}`);
    else globalThis[area].setItem(`tabside:${site}:${name}`, value);
  } catch {
    // The page carries on with what it has in memory.
  }
}
