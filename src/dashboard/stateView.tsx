import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Json } from '../shared/values/json.js';
import { withQuery, type Failure } from './api.js';
import { useRoute } from './hooks.js';
import { Check, Problem, type ViewProps } from './parts.js';
import { Tree } from './tree.js';

const LIVE_MS = 1000;
/** A person can browse far more of a store than the default shows. */
const MAX_BYTES = 2_000_000;

export function StateView({ run, window }: ViewProps): VNode {
  // Off at first, since a large state holds the app up while it is read.
  const [isLive, setLive] = useState(false);
  const [reads, setReads] = useState(0);
  const path = withQuery('/dev/state-full', { window, maxBytes: MAX_BYTES });
  const { reply, failure } = useRoute<{ data: Json; errors?: Record<string, Failure> }>(
    path,
    isLive ? LIVE_MS : Infinity,
    [run, reads],
  );
  return (
    <section class="column">
      <div class="bar">
        <button onClick={() => setReads(reads + 1)}>Refresh</button>
        <Check label="Every second" isOn={isLive} set={setLive} />
      </div>
      <Problem failure={failure} />
      {Object.entries(reply?.errors ?? {}).map(([name, error]) => (
        <Problem key={name} failure={{ ...error, detail: `${name}: ${error.detail}` }} />
      ))}
      <div class="scroller padded">{reply && <Tree value={reply.data} openDepth={1} />}</div>
    </section>
  );
}
