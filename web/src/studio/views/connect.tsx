/** The dialog that shows the code for pairing an MCP client. */

import { useEffect, useState } from "preact/hooks";
import { ownServer } from "../../shared/api";
import { errorMessage } from "../../shared/errors";
import type { Pairing } from "../pairing";
import { Button, Dialog } from "./controls";

export function Connect({ pairing, onClose }: { pairing: Pairing; onClose(): void }) {
  const [problem, setProblem] = useState("");
  useEffect(() => void pairing.open().catch((error) => setProblem(errorMessage(error))), []);
  const disconnect = () => {
    pairing.close();
    onClose();
  };
  return (
    <Dialog title="Connect your own assistant" onClose={onClose}>
      <p>
        Add <code>{`${location.origin}${ownServer()}/mcp${location.search}`}</code> to an MCP
        client, and ask it to pair with Studio by this code.
      </p>
      {problem ? (
        <p role="alert">{problem}</p>
      ) : (
        <output class="code">{pairing.code ?? "…"}</output>
      )}
      <p>
        Whoever has the code can see and change this canvas, until you disconnect or close the tab.
      </p>
      <div class="row end">
        <Button class="lined" onClick={disconnect}>
          Disconnect
        </Button>
        <Button class="primary" onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}
