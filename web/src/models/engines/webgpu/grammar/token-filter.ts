/** Applies a grammar to a model's tokens: which may come next, and which must. */

import { maskWords } from "../kernels/sample";
import type { GrammarState } from "./matcher";

/** A node of the vocabulary's trie, which is stored depth first. */
interface Node {
  byte: number;
  depth: number;
  /** The token that ends here, or -1. */
  token: number;
  /** The place of the first node that is not below this one. */
  end: number;
}

export class TokenFilter {
  readonly #trie: Node[] = [];
  readonly #byBytes = new Map<string, number>();
  readonly #masks = new WeakMap<GrammarState, Uint32Array<ArrayBuffer>>();
  #longest = 0;

  /** `pieces` has each token's bytes, one to a character. A token without any is never allowed. */
  constructor(
    private readonly pieces: string[],
    private readonly stopTokens: Set<number>,
  ) {
    for (const [token, piece] of pieces.entries()) if (piece) this.#byBytes.set(piece, token);
    const sorted = pieces.map((piece, token) => ({ piece, token })).filter(({ piece }) => piece);
    sorted.sort((a, b) => (a.piece < b.piece ? -1 : a.piece > b.piece ? 1 : 0));
    const path: Node[] = [];
    for (const { piece, token } of sorted) {
      // The last byte always gets a new node, since two tokens may have the same bytes.
      let depth = 0;
      while (depth < piece.length - 1 && path[depth]?.byte === piece.charCodeAt(depth)) depth++;
      for (const node of path.splice(depth)) node.end = this.#trie.length;
      for (; depth < piece.length; depth++) {
        const ending = depth === piece.length - 1 ? token : -1;
        const node = { byte: piece.charCodeAt(depth), depth, token: ending, end: 2 ** 30 - 1 };
        path.push(node);
        this.#trie.push(node);
      }
      this.#longest = Math.max(this.#longest, piece.length);
    }
  }

  /** A bit for each token that the grammar allows next. */
  mask(state: GrammarState): Uint32Array<ArrayBuffer> {
    const mask = this.#masks.get(state) ?? this.#walk(state);
    this.#masks.set(state, mask);
    return mask;
  }

  /** The state after a token, or null if the grammar does not allow it. */
  after(state: GrammarState, token: number): GrammarState | null {
    const piece = this.pieces[token] ?? "";
    let reached = piece ? state : null;
    for (let at = 0; reached && at < piece.length; at++) {
      reached = reached.next(piece.charCodeAt(at));
    }
    return reached;
  }

  /** Up to `most` tokens that spell the text which must come next, each as long as it can be. */
  forced(state: GrammarState, most: number): number[] {
    let text = "";
    for (let at: GrammarState | null = state; at?.forcedByte !== undefined; ) {
      text += String.fromCharCode(at.forcedByte);
      at = text.length < most * this.#longest ? at.next(at.forcedByte) : null;
    }
    const tokens: number[] = [];
    for (let piece = this.#longestPrefix(text); piece && tokens.length < most; ) {
      tokens.push(this.#byBytes.get(piece) as number);
      text = text.slice(piece.length);
      piece = this.#longestPrefix(text);
    }
    return tokens;
  }

  /** The longest start of the text that is a token, which may be empty. */
  #longestPrefix(text: string): string {
    let piece = text.slice(0, this.#longest);
    while (piece && !this.#byBytes.has(piece)) piece = piece.slice(0, -1);
    return piece;
  }

  #walk(start: GrammarState): Uint32Array<ArrayBuffer> {
    const mask = new Uint32Array(maskWords(this.pieces.length));
    const allow = (token: number) => {
      mask[token >>> 5] = (mask[token >>> 5] ?? 0) | (1 << (token & 31));
    };
    const states = [start];
    for (let at = 0; at < this.#trie.length; ) {
      const { byte, depth, token, end } = this.#trie[at] as Node;
      const state = (states[depth] as GrammarState).next(byte);
      if (state) {
        states[depth + 1] = state;
        if (token >= 0) allow(token);
      }
      at = state ? at + 1 : end;
    }
    if (start.complete) for (const token of this.stopTokens) allow(token);
    if (!mask.some(Boolean)) throw new Error("The grammar needs text that the model cannot write.");
    return mask;
  }
}
