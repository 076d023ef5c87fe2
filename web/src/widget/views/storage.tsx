/** The models that this browser holds, unfinished downloads among them. */

import { useEffect, useState } from "preact/hooks";
import { type StoredModel, storedModels } from "../../models/cache/store";
import type { AnswerModel } from "../answer-model";
import { formatSize, useText } from "../strings";

export function Storage({ model }: { model: AnswerModel }) {
  const text = useText();
  const [failed, setFailed] = useState(false);
  const [stored, setStored] = useState<StoredModel[]>([]);

  useEffect(() => {
    storedModels().then(setStored);
  }, [model.stored]);

  if (!stored.length) return null;
  return (
    <>
      <h2>{text.storage}</h2>
      {stored.map((each) => (
        <div class="card mode" key={each.label}>
          <p class="facts">
            <bdi>{each.label || text.storage}</bdi>
          </p>
          <p dir="auto">{text.storedBody(formatSize(each.size, text))}</p>
          <button
            type="button"
            class="button danger"
            onClick={() => model.erase(each).catch(() => setFailed(true))}
          >
            {text.erase}
          </button>
        </div>
      ))}
      {failed && <p role="alert">{text.eraseFailed}</p>}
    </>
  );
}
