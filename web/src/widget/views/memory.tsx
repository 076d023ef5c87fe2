/** The part of the settings that is about the browser's memory. */

import { useEffect, useState } from "preact/hooks";
import type { MemorySettings } from "../memory-settings";
import { useText } from "../strings";

export function MemorySection({ memory }: { memory: MemorySettings }) {
  const text = useText();
  const [count, setCount] = useState(0);
  const [failed, setFailed] = useState(false);
  const recount = () => memory.count().then(setCount);
  const after = (change: Promise<void>) => change.then(recount, () => setFailed(count > 0));

  useEffect(() => void recount(), []);

  // A visitor can still erase a memory that the owner has since turned off.
  if (!memory.allowed && count === 0) return null;
  return (
    <>
      <h2>{text.memory}</h2>
      {memory.allowed && (
        <label class="switch">
          <input
            type="checkbox"
            checked={memory.enabled}
            onChange={({ currentTarget }) => after(memory.setEnabled(currentTarget.checked))}
          />
          <span dir="auto">{text.memorySwitch}</span>
        </label>
      )}
      <p dir="auto">{text.memoryBody}</p>
      {failed && <p role="alert">{text.eraseFailed}</p>}
      {count > 0 && (
        <button type="button" class="button danger" onClick={() => after(memory.erase())}>
          {text.eraseMemory(count)}
        </button>
      )}
    </>
  );
}
