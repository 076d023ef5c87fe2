/** Lets the page do other work. A timer would be slowed to one a second in a hidden tab. */

export function yieldToPage(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
  });
}
