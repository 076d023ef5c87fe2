/** The dialog that reports a failed command to the site's owner. */

import { useState } from "preact/hooks";
import type { Api } from "../../shared/api";
import { errorMessage } from "../../shared/errors";
import type { Chat, LogEntry } from "../chat";
import { Button, Dialog } from "./controls";

export function ReportDialog(props: { api: Api; chat: Chat; entry: LogEntry; onClose(): void }) {
  const { api, chat, entry, onClose } = props;
  const [problem, setProblem] = useState("");
  const { command: say, output = "", model = "" } = entry;
  const report = { say, output, model, scene: chat.scenes.get(entry) };

  async function send() {
    try {
      await api.postJson("studio/reports", report);
      chat.updateEntry(entry, { reported: true });
      onClose();
    } catch (error) {
      setProblem(`It was not sent. ${errorMessage(error)}`);
    }
  }

  return (
    <Dialog title="Report this command" onClose={onClose}>
      <p>This, and nothing else, goes to the site’s owner to help improve the assistant.</p>
      <textarea
        aria-label="What will be sent"
        readOnly
        rows={12}
        value={JSON.stringify(report, null, 2)}
      />
      {problem && <p role="alert">{problem}</p>}
      <div class="row end">
        <Button class="lined" onClick={onClose}>
          Cancel
        </Button>
        <Button class="primary" onClick={send}>
          Send report
        </Button>
      </div>
    </Dialog>
  );
}
