/** Lets the page do its own work. A timer would be slowed to one a second in a hidden tab. */
export function nextTurn(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
  });
}
