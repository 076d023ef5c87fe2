/**
 * Follows a grammar byte by byte, as an automaton whose states are built when they are reached.
 *
 * A stack is what remains to be matched along one way through the grammar, and a state is the set
 * of stacks that the bytes so far allow. Equal stacks and equal states are each made only once, so
 * a step that was taken before costs one look-up.
 */

import { type Expression, repeat } from "./expression";

/** A rule that starts with itself would grow a stack for ever. */
const MAX_STACKS = 100_000;

interface Stack {
  id: number;
  /** Absent on the empty stack, which means that the text is complete. */
  top?: Expression;
  rest?: Stack;
  /** The stacks that have this one as their rest, by their top. */
  taller: Map<Expression, Stack>;
}

interface Edge {
  low: number;
  high: number;
  to: Stack;
}

export class GrammarState {
  readonly #next: (GrammarState | null)[] = new Array(256);

  constructor(
    private readonly matcher: Matcher,
    private readonly edges: Edge[],
    /** Whether the text may end here. */
    readonly complete: boolean,
  ) {}

  /** Null if the grammar does not allow this byte. */
  next(byte: number): GrammarState | null {
    const known = this.#next[byte];
    if (known !== undefined) return known;
    const taken = this.edges.filter(({ low, high }) => low <= byte && byte <= high);
    const state = taken.length ? this.matcher.state(taken.map(({ to }) => to)) : null;
    this.#next[byte] = state;
    return state;
  }

  /** The byte that must come next, if there is no other way on. */
  get forcedByte(): number | undefined {
    const only = this.edges[0]?.low;
    const forced = this.edges.every(({ low, high }) => low === only && high === only);
    return forced && !this.complete ? only : undefined;
  }
}

export function startOf(grammar: Expression): GrammarState {
  const matcher = new Matcher();
  return matcher.state([matcher.push(grammar, { id: 0, taller: new Map() })]);
}

class Matcher {
  readonly #states = new Map<string, GrammarState>();
  readonly #shorterRepeats = new Map<Expression, Expression>();
  #stackCount = 0;

  push(top: Expression, rest: Stack): Stack {
    const stack = rest.taller.get(top) ?? { id: ++this.#stackCount, top, rest, taller: new Map() };
    rest.taller.set(top, stack);
    return stack;
  }

  state(stacks: Stack[]): GrammarState {
    const key = [...new Set(stacks.map(({ id }) => id))].sort().join();
    const state = this.#states.get(key) ?? this.#build(new Set(stacks));
    this.#states.set(key, state);
    return state;
  }

  /** Expands each stack until it has a byte on top. The loop also visits what it adds. */
  #build(stacks: Set<Stack>): GrammarState {
    const edges: Edge[] = [];
    let complete = false;
    for (const { top, rest } of stacks) {
      if (stacks.size > MAX_STACKS) throw new Error("The grammar has a left-recursive rule.");
      if (!top || !rest) complete = true;
      else if (top.kind === "byte") edges.push({ low: top.low, high: top.high, to: rest });
      else for (const stack of this.#expand(top, rest)) stacks.add(stack);
    }
    return new GrammarState(this, edges, complete);
  }

  #expand(top: Exclude<Expression, { kind: "byte" }>, rest: Stack): Stack[] {
    switch (top.kind) {
      case "rule":
        return [this.push(top.resolve(), rest)];
      case "choice":
        return top.items.map((item) => this.push(item, rest));
      case "sequence":
        return [top.items.reduceRight((below, item) => this.push(item, below), rest)];
      case "repeat": {
        const again =
          top.most > 0 ? [this.push(top.item, this.push(this.#shorter(top), rest))] : [];
        return top.least > 0 ? again : [...again, rest];
      }
    }
  }

  /** What remains of a repeat after one round. */
  #shorter(whole: Extract<Expression, { kind: "repeat" }>): Expression {
    const { item, least, most } = whole;
    if (least === 0 && most === Infinity) return whole;
    const rest = this.#shorterRepeats.get(whole) ?? repeat(item, Math.max(least - 1, 0), most - 1);
    this.#shorterRepeats.set(whole, rest);
    return rest;
  }
}
