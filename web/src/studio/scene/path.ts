/** SVG path data, read as numbers so that it can be checked and scaled. */

export interface Segment {
  command: string;
  numbers: number[];
}

const NUMBER = /[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?/gi;
const ARITY: Record<string, number> = {
  m: 2,
  l: 2,
  h: 1,
  v: 1,
  c: 6,
  s: 4,
  q: 4,
  t: 2,
  a: 7,
  z: 0,
};

/** The segments of a path, or null if it is anything but path data. */
export function readPath(data: string): Segment[] | null {
  if (!/^\s*m/i.test(data)) return null;
  const segments: Segment[] = [];
  for (const [, command = "", rest = ""] of data.matchAll(/([mlhvcsqtaz])([^mlhvcsqtaz]*)/gi)) {
    const numbers = (rest.match(NUMBER) ?? []).map(Number);
    const arity = ARITY[command.toLowerCase()];
    const whole = arity ? numbers.length > 0 && numbers.length % arity === 0 : !numbers.length;
    const junk = /[^\s,]/.test(rest.replace(NUMBER, ""));
    if (!whole || junk || !numbers.every(Number.isFinite)) return null;
    segments.push({ command, numbers });
  }
  return segments;
}
