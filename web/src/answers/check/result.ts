/** The result of checking a draft, and the reasons for rejecting one. */

export type DraftFault =
  | "empty"
  | "repetition"
  | "commentary"
  | "refusal"
  | "incomplete"
  | "code"
  | "number"
  | "name"
  | "link"
  | "negation"
  | "stray"
  | "unsupported";

export interface Rejection {
  ok: false;
  fault: DraftFault;
  /** The offending figure, name or words. */
  detail: string;
}

/** `cited` holds indexes into the evidence, best first. */
export type CheckResult = { ok: true; cited: number[] } | Rejection;

export const reject = (fault: DraftFault, detail: string): Rejection => ({
  ok: false,
  fault,
  detail,
});

/** The first rejection that `judge` returns for any item. */
export function firstRejection<T>(
  items: Iterable<T>,
  judge: (item: T) => Rejection | undefined,
): Rejection | undefined {
  for (const item of items) {
    const rejection = judge(item);
    if (rejection) return rejection;
  }
  return undefined;
}
