/**
 * Causal attention. A workgroup takes one head of one token, and goes through the cache in chunks
 * of 256 positions, so its memory does not depend on the context's length.
 *
 * In a chunk, each thread first scores one position. The threads then form teams, in which each
 * member has eight of the head's values. A team sums its share of the positions under a running
 * softmax of its own, and the teams are merged at the end.
 *
 * `queries` and `output` are [token][head][head size]. `cache` is as in `stores.ts`.
 */

import type { Config } from "../architecture";
import { IDS, type Kernel, reads, unroll, writes } from "./shader";

const THREADS = 256;

export function attention(
  { heads, kvHeads, headSize, context }: Config,
  queries: GPUBuffer,
  cache: GPUBuffer,
  output: GPUBuffer,
): Kernel {
  const members = headSize / 8;
  const [teams, quads] = [THREADS / members, headSize / 4];
  const code = /* wgsl */ `
    // A position after the token's own scores so far below any maximum that its weight is zero.
    const LOWEST_MAXIMUM = -1e9;
    const MASKED = -2e9;

    var<workgroup> query: array<vec4f, ${quads}>;
    var<workgroup> scores: array<f32, ${THREADS}>;
    var<workgroup> team_sums: array<vec4f, ${2 * THREADS}>;
    var<workgroup> team_maxima: array<f32, ${teams}>;
    var<workgroup> team_totals: array<f32, ${teams}>;

    fn unpack(words: vec2u) -> vec4f {
      return vec4f(unpack2x16float(words.x), unpack2x16float(words.y));
    }

    fn score(key: u32) -> f32 {
      var products = vec4f();
      ${unroll(
        members,
        (at) => `{
          let eight = cache[key + ${at * context}u];
          products += unpack(eight.xy) * query[${2 * at}];
          products += unpack(eight.zw) * query[${2 * at + 1}];
        }`,
      )}
      return dot(products, vec4f(1.0));
    }

    fn merge_teams(quad: u32) -> vec4f {
      var maximum = LOWEST_MAXIMUM;
      for (var team = 0u; team < ${teams}u; team++) { maximum = max(maximum, team_maxima[team]); }
      var sum = vec4f();
      var total = 0.0;
      for (var team = 0u; team < ${teams}u; team++) {
        let weight = exp(team_maxima[team] - maximum);
        sum += weight * team_sums[team * ${quads}u + quad];
        total += weight * team_totals[team];
      }
      return sum / total;
    }

    @compute @workgroup_size(${THREADS})
    fn main(${IDS}) {
      let last = batch.position + group.x;
      let head = (group.x * ${heads}u + group.y) * ${quads}u;
      let keys = group.y / ${heads / kvHeads}u * ${members * context}u;
      let values = keys + ${kvHeads * members * context}u + thread % ${members}u;
      let team = thread / ${members}u;
      if (thread < ${quads}u) { query[thread] = queries[head + thread] * ${headSize ** -0.5}; }

      var maximum = LOWEST_MAXIMUM;
      var total = 0.0;
      var low = vec4f();
      var high = vec4f();
      for (var start = 0u; start <= last; start += ${THREADS}u) {
        workgroupBarrier();
        var own = MASKED;
        if (start + thread <= last) { own = score(keys + start + thread); }
        scores[thread] = own;
        workgroupBarrier();

        ${unroll(members, (at) => `let score${at} = scores[team + ${at * teams}u];`)}
        let before = maximum;
        ${unroll(members, (at) => `maximum = max(maximum, score${at});`)}
        let rescale = exp(before - maximum);
        total *= rescale;
        low *= rescale;
        high *= rescale;
        ${unroll(
          members,
          (at) => `{
            let eight = cache[min(start + team + ${at * teams}u, last) * ${members}u + values];
            let weight = exp(score${at} - maximum);
            total += weight;
            low += weight * unpack(eight.xy);
            high += weight * unpack(eight.zw);
          }`,
        )}
      }

      team_sums[2u * thread] = low;
      team_sums[2u * thread + 1u] = high;
      if (thread % ${members}u == 0u) {
        team_maxima[team] = maximum;
        team_totals[team] = total;
      }
      workgroupBarrier();
      if (thread < ${quads}u) { output[head + thread] = merge_teams(thread); }
    }`;
  const bindings = {
    queries: reads(queries),
    cache: reads(cache, "vec4u"),
    output: writes(output),
  };
  return { code, bindings, grid: ({ count }) => [count, heads] };
}
