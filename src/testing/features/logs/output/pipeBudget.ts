/** About 3,000 lines, which take main 40 ms to read. */
const MAX_LENGTH_A_SECOND = 256 * 1024;
const LEFT_OUT = '\nwarn: More than 256 KB a second is written to this pipe. The rest of that second is not logged.\n';

/** For a stdout that the app reads itself, which may carry data and not logs. The result gives what to log of each text. */
export function pipeBudget(): (text: string) => string {
  let [since, used] = [0, 0];
  return (text) => {
    if (Date.now() - since > 1000) [since, used] = [Date.now(), 0];
    const wasSpent = used > MAX_LENGTH_A_SECOND;
    used += text.length;
    return wasSpent ? '' : used > MAX_LENGTH_A_SECOND ? LEFT_OUT : text;
  };
}
