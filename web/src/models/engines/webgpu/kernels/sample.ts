/**
 * Picks the likeliest allowed token, and works out its probability among all tokens. A workgroup
 * takes one output. The last output's token also goes into `tokens`, as the next batch's input, so
 * that the next batch need not wait for the page.
 *
 * `logits` is [output][padded vocabulary]. `masks` is [output][a bit for each token], and is used
 * if `batch.masked` is set. `choices` is [output][token, log probability].
 */

import { IDS, type Kernel, reads, writes } from "./shader";

const THREADS = 256;

export interface SampleBuffers {
  logits: GPUBuffer;
  masks: GPUBuffer;
  tokens: GPUBuffer;
  choices: GPUBuffer;
}

export const maskWords = (vocabulary: number) => Math.ceil(vocabulary / 32);
/** The length of a row of logits. */
export const paddedVocabulary = (vocabulary: number) => maskWords(vocabulary) * 32;

export function sample(vocabulary: number, buffers: SampleBuffers): Kernel {
  const quads = paddedVocabulary(vocabulary) / 4;
  const code = /* wgsl */ `
    const LOWEST = -1e9;

    struct Choice { token: u32, log_probability: f32 }
    // The best allowed token so far, and the softmax's denominator as total * exp(maximum).
    struct Tally { token: u32, logit: f32, maximum: f32, total: f32 }

    var<workgroup> tallies: array<Tally, ${THREADS}>;

    fn merge(a: Tally, b: Tally) -> Tally {
      let better = b.logit > a.logit || (b.logit == a.logit && b.token < a.token);
      let maximum = max(a.maximum, b.maximum);
      let total = a.total * exp(a.maximum - maximum) + b.total * exp(b.maximum - maximum);
      return Tally(select(a.token, b.token, better), max(a.logit, b.logit), maximum, total);
    }

    fn largest(x: vec4f) -> f32 {
      return max(max(x.x, x.y), max(x.z, x.w));
    }

    fn tally_quad(output: u32, quad: u32) -> Tally {
      let ids = quad * 4u + vec4u(0u, 1u, 2u, 3u);
      let four = select(vec4f(LOWEST), logits[output * ${quads}u + quad], ids < vec4u(${vocabulary}u));
      let mask = select(~0u, masks[output * ${quads / 8}u + quad / 8u], batch.masked != 0u);
      let allowed = select(vec4f(LOWEST), four, (vec4u(mask) >> (ids % 32u)) % 2u == vec4u(1u));
      let best = largest(allowed);
      let winners = select(vec4u(~0u), ids, allowed == vec4f(best));
      let token = min(min(winners.x, winners.y), min(winners.z, winners.w));
      return Tally(token, best, largest(four), dot(exp(four - largest(four)), vec4f(1.0)));
    }

    @compute @workgroup_size(${THREADS})
    fn main(${IDS}) {
      var own = Tally(0u, LOWEST, LOWEST, 0.0);
      for (var quad = thread; quad < ${quads}u; quad += ${THREADS}u) {
        own = merge(own, tally_quad(group.x, quad));
      }
      tallies[thread] = own;
      for (var half = ${THREADS / 2}u; half > 0u; half /= 2u) {
        workgroupBarrier();
        if (thread < half) { tallies[thread] = merge(tallies[thread], tallies[thread + half]); }
      }
      if (thread == 0u) {
        let whole = tallies[0];
        choices[group.x] = Choice(whole.token, whole.logit - whole.maximum - log(whole.total));
        if (group.x == batch.outputs - 1u) { tokens[batch.position + batch.count] = whole.token; }
      }
    }`;
  const bindings = {
    logits: reads(buffers.logits),
    masks: reads(buffers.masks, "u32"),
    tokens: writes(buffers.tokens, "u32"),
    choices: writes(buffers.choices, "Choice"),
  };
  return { code, bindings, grid: ({ outputs }) => [outputs, 1] };
}
