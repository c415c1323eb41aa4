/** The arguments that a Windows program reads from its command line: double quotes group, and `\"` is a quote. */
export function windowsArguments(line) {
  const words = line.match(/(?:\\"|"(?:\\"|[^"])*"|[^\s"])+/g);
  return words.map((word) => word.replace(/\\"|"/g, (quote) => (quote === '"' ? '' : '"')));
}
