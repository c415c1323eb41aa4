/** Milliseconds a round trip, with a payload of this many rows and characters. */
window.timeCalls = async (calls, rowCount, textLength = 0) => {
  const text = 'x'.repeat(textLength);
  const rows = Array.from({ length: rowCount }, (_, id) => ({ id, title: `Row ${id}`, tags: ['a', 'b'], done: false }));
  const startedAt = performance.now();
  for (let count = 0; count < calls; count++) {
    const reply = await window.api.echo({ count, rows, text });
    if (reply.count !== count || reply.rows.length !== rowCount || reply.text !== text)
      throw new Error('The echo differs.');
  }
  return (performance.now() - startedAt) / calls;
};
