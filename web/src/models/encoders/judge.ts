/** Interprets the judge model's logits. Mirrors src/tabside/models/judge.py. */

import type { Calibration, Intent } from "../../shared/api";
import { FOLLOWS, INTENT, INTENTS, LANGUAGE, LANGUAGES, MARKS, SCORE } from "./pairs";
import type { JudgeCall } from "./protocol";

export interface Classification {
  intent: Intent;
  /** Whether the message needs the conversation before it. */
  follows: boolean;
  languages: Map<string, number>;
}

interface PassageScores {
  score: number;
  /** For each part of the passage, the chance that it is the decisive one. */
  marks: number[];
}

export class Judge {
  constructor(
    readonly calibration: Calibration,
    private readonly run: (call: JudgeCall) => Promise<Float32Array>,
  ) {}

  async classify(message: string, earlier = ""): Promise<Classification> {
    const logits = [...(await this.run({ message, earlier, parts: [] }))];
    const intents = logits.slice(INTENT, LANGUAGE);
    const chances = softmax(logits.slice(LANGUAGE, MARKS));
    return {
      intent: INTENTS[intents.indexOf(Math.max(...intents))] ?? "question",
      follows: Boolean(earlier) && (logits[FOLLOWS] ?? 0) > 0,
      languages: new Map(LANGUAGES.map((lang, i) => [lang, chances[i] ?? 0])),
    };
  }

  /** Scores a passage against the message. A passage is given as parts, such as sentences. */
  async read(call: JudgeCall): Promise<PassageScores> {
    const logits = [...(await this.run(call))];
    return { score: logits[SCORE] ?? 0, marks: softmax(logits.slice(MARKS)) };
  }
}

function softmax(logits: number[]): number[] {
  const powers = logits.map((logit) => Math.exp(logit - Math.max(...logits)));
  const total = powers.reduce((sum, power) => sum + power, 0);
  return powers.map((power) => power / total);
}
