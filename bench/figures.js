const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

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

export function reportRatio(name, times, peerTimes) {
  const ratios = times.map((ms, round) => ms / peerTimes[round]);
  const [ratio, low, high, ms, peerMs] = [
    median(ratios),
    Math.min(...ratios),
    Math.max(...ratios),
    median(times),
    median(peerTimes),
  ].map((value) => value.toFixed(2));
  console.log(`${name}: ${ratio}× (${low} to ${high}), ${ms} ms against ${peerMs} ms`);
}
