export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const timed = (work) => async () => {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
};

/** One figure for each contender and round. They take turns, so a busy moment hits all alike. */
export async function inTurns(rounds, contenders) {
  const WARM_UP_ROUNDS = 2;
  const figures = contenders.map(() => []);
  for (let round = -WARM_UP_ROUNDS; round < rounds; round++) {
    for (const [index, measure] of contenders.entries()) {
      const figure = await measure();
      if (round >= 0) figures[index].push(figure);
    }
  }
  return figures;
}

function report(name, ratios, times, peerTimes) {
  const [ratio, low, high] = [median(ratios), Math.min(...ratios), Math.max(...ratios)].map((value) =>
    value.toFixed(2),
  );
  const [ms, peerMs] = [median(times), median(peerTimes)].map((value) => Number(value.toPrecision(3)));
  console.log(`${name}: ${ratio}× (${low} to ${high}), ${ms} ms against ${peerMs} ms`);
}

/** Of time, so less is better. */
export const reportRatio = (name, times, peerTimes) =>
  report(
    name,
    times.map((ms, round) => ms / peerTimes[round]),
    times,
    peerTimes,
  );

/** Of calls a second, so more is better. */
export const reportRate = (name, times, peerTimes) =>
  report(
    `${name} (rate)`,
    times.map((ms, round) => peerTimes[round] / ms),
    times,
    peerTimes,
  );
