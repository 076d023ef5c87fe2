/** The list without its page, so that `tabside tune` can open one too. */
export function open(saved = []) {
  const tasks = new Map(saved.map((task) => [crypto.randomUUID(), task]));
  return {
    tasks,
    handlers: {
      add: ({ title }) => tasks.set(crypto.randomUUID(), { title, done: false }),
      finish: ({ task }) => Object.assign(tasks.get(task), { done: true }),
      remove: ({ task }) => tasks.delete(task),
    },
    snapshot: () => ({
      things: [...tasks].map(([id, { title, done }]) => ({
        id,
        kind: "task",
        label: title,
        traits: [done ? "done" : "open"],
      })),
    }),
  };
}
