/** Runs on-device answering in Node, for the Python test that compares it with `/ask`. */

import { Tokenizer } from "@huggingface/tokenizers";
import { Judge } from "../models/encoders/judge";
import { judgePair, type Network } from "../models/encoders/pairs";
import type { SearchModels } from "../shared/api";
import { Api, type AskRequest, type Reply, request } from "../shared/api";
import { askOnDevice } from "./ask-on-device";

/** The models run in the test's process, at `networks`, which is ten times as quick as wasm. */
export async function replies(server: string, networks: string, asked: AskRequest[]) {
  const api = new Api("default", server);
  const [config, models] = [await api.config(), await api.get("search-models")];
  const { files, frame, calibration } = models.judge as NonNullable<SearchModels["judge"]>;
  const read = (name: string) =>
    request<object>(server + files.find(({ url }) => url.endsWith(`/${name}`))?.url, {});
  const tokenizer = new Tokenizer(
    await read("tokenizer.json"),
    await read("tokenizer_config.json"),
  );
  const run = async (input: object) =>
    Float32Array.from(
      await request<number[]>(networks, { method: "POST", body: JSON.stringify(input) }),
    );
  const network: Network = {
    tokens: (text) => tokenizer.encode(text, { add_special_tokens: false }).ids,
    run: (ids, types) => run({ ids, types }),
  };
  const encoders = {
    models,
    embed: (text: string) => run({ text }),
    judge: () => new Judge(calibration, (call) => judgePair(network, frame, call)),
  };
  const made: Reply[] = [];
  for (const each of asked) {
    made.push(await askOnDevice(api, encoders, config, each, new AbortController().signal));
  }
  return made;
}
