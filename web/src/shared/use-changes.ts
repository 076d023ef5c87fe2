/** A Preact hook that redraws a view when an `Observable` changes. */

import { useLayoutEffect, useState } from "preact/hooks";
import type { Observable } from "./observable";

/** The subscription is never ended, so use it in views that last as long as their sources. */
export function useChanges(...sources: (Observable | undefined)[]): void {
  const [, redraw] = useState({});
  useLayoutEffect(() => {
    for (const source of sources) source?.subscribe(() => redraw({}));
  }, sources);
}
