/** Gathers the items that are asked for until the promise callbacks have run out, and has them done in one go. */
export function batched<Item, Result>(
  doAll: (items: Item[]) => Result[] | Promise<Result[]>,
): (item: Item) => Promise<Result> {
  let open: { items: Item[]; results: Promise<Result[]> } | undefined;
  const begin = (): NonNullable<typeof open> => {
    const items: Item[] = [];
    const results = new Promise((resolve) => process.nextTick(resolve)).then(() => {
      open = undefined;
      return doAll(items);
    });
    return { items, results };
  };
  return async (item) => {
    const { items, results } = (open ??= begin());
    const index = items.push(item) - 1;
    return (await results)[index] as Result;
  };
}
