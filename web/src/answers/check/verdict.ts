export type Fault =
  | "empty"
  | "repetition"
  | "commentary"
  | "refusal"
  | "incomplete"
  | "number"
  | "name"
  | "link"
  | "negation"
  | "stray"
  | "unsupported";

export interface Rejection {
  ok: false;
  fault: Fault;
  /** The offending figure, name or words. */
  detail: string;
}

/** `cited` holds indexes into the evidence, best first. */
export type Verdict = { ok: true; cited: number[] } | Rejection;

export const reject = (fault: Fault, detail: string): Rejection => ({ ok: false, fault, detail });

/** The first rejection that `judge` makes of any item. */
export function firstFault<T>(
  items: Iterable<T>,
  judge: (item: T) => Rejection | undefined,
): Rejection | undefined {
  for (const item of items) {
    const rejection = judge(item);
    if (rejection) return rejection;
  }
  return undefined;
}
