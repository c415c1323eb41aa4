import type { Protocol } from 'devtools-protocol';

type Profile = Protocol.Profiler.Profile;

/** DevTools looks for these right under the root. */
const SPECIAL = new Set(['(idle)', '(program)', '(garbage collector)']);

const frameNamed = (functionName: string): Protocol.Runtime.CallFrame => ({
  functionName,
  scriptId: '0',
  url: '',
  lineNumber: -1,
  columnNumber: -1,
});

/** A `.cpuprofile` has one thread. So the processes follow one another in it, each under a frame with its name. */
export function mergeProfiles(parts: { name: string; profile: Profile }[]): Profile {
  const root = { id: 1, callFrame: frameNamed('(root)'), children: [] as number[] };
  const nodes: Protocol.Profiler.ProfileNode[] = [root];
  const special = new Map(
    Array.from(SPECIAL, (name) => {
      const id = nodes.length + 1;
      nodes.push({ id, callFrame: frameNamed(name) });
      root.children.push(id);
      return [name, id];
    }),
  );
  const samples: number[][] = [];
  const timeDeltas: number[][] = [];
  for (const { name, profile } of parts) {
    const ids = new Map<number, number>();
    const own = profile.nodes.filter(({ callFrame }) => !SPECIAL.has(callFrame.functionName));
    for (const { id, callFrame } of profile.nodes) ids.set(id, special.get(callFrame.functionName) ?? 0);
    for (const [index, { id }] of own.entries()) ids.set(id, nodes.length + 1 + index);
    const idOf = (id: number): number => ids.get(id) as number;
    root.children.push(nodes.length + 1);
    for (const [index, node] of own.entries()) {
      const children = node.children?.map(idOf).filter((id) => id > SPECIAL.size + 1);
      nodes.push({ ...node, id: idOf(node.id), children, callFrame: index === 0 ? frameNamed(name) : node.callFrame });
    }
    samples.push(profile.samples?.map(idOf) ?? []);
    timeDeltas.push(profile.timeDeltas ?? []);
  }
  const startTime = parts[0]?.profile.startTime ?? 0;
  const endTime = timeDeltas.flat().reduce((time, delta) => time + delta, startTime);
  return { nodes, startTime, endTime, samples: samples.flat(), timeDeltas: timeDeltas.flat() };
}
