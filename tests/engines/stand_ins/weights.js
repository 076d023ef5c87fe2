/** Stands in for weights that cannot be had: it counts, or writes the shortest reply that fits. */

export const CONTEXT = 256;

function instance(schema) {
  if (schema.anyOf) return instance(schema.anyOf[0]);
  if (schema.enum) return schema.enum[0];
  if (schema.type === "array") return [instance(schema.items)];
  if (schema.type !== "object") return { boolean: true, string: "" }[schema.type] ?? 0;
  const members = Object.entries(schema.properties ?? {});
  return Object.fromEntries(members.map(([name, part]) => [name, instance(part)]));
}

export const fitting = instance;
export const length = (messages) => JSON.stringify(messages).split(" ").length;

export async function* counting(most = Infinity) {
  for (let number = 1; number <= most; number++) {
    await new Promise((resolve) => setTimeout(resolve, 5));
    yield `${number} `;
  }
}

export const streamOf = (chunks) =>
  new ReadableStream({
    async pull(controller) {
      const { value, done } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });
