import type { VNode } from 'preact';
import { MAX_BYTES, runOf, withQuery } from './api.js';
import { useRoute } from './hooks.js';
import { counted, Empty, Facts, Problem, Section } from './parts.js';
import type { Exchange, Message } from './replies.js';
import { Tree } from './tree.js';

const OMISSIONS: Record<string, string> = {
  'not-kept': 'The body was not kept.',
  binary: 'The body is not text.',
  'too-long': 'Only the start of the body was kept.',
};

type Details = Exchange & { request?: Message; response?: Message; hint?: string };

/** The headers and bodies of one HTTP request. `run` is the start of the app that made it. */
export function ExchangeDetails({ entry, run }: { entry: Exchange; run?: string }): VNode {
  const path = withQuery(`/dev/network/${entry.seq}`, { maxBytes: MAX_BYTES });
  const { reply, failure } = useRoute<{ data: Details }>(path, Infinity, [entry.pending, entry.status]);
  // A new start gives the same numbers to other requests.
  if ((runOf(failure ?? reply) ?? run) !== run) return <Empty>The app has restarted since this request.</Empty>;
  if (!reply) return <Problem failure={failure} />;
  const { url, error, request, response, hint } = reply.data;
  return (
    <>
      <Facts facts={{ Address: url, Error: error && <span class="bad">{error}</span> }} />
      {hint && <Empty>{hint}</Empty>}
      <div class="pair">
        <Side title="Request" message={request} />
        <Side title="Response" message={response} />
      </div>
    </>
  );
}

function Side({ title, message: { headers, body, bytes, omitted } = {} }: { title: string; message?: Message }): VNode {
  return (
    <Section title={bytes ? `${title}, ${counted(bytes, 'byte')}` : title}>
      {headers && <Facts facts={headers} />}
      {body !== undefined &&
        (typeof body === 'string' ? <pre class="block">{body}</pre> : <Tree value={body} openDepth={1} />)}
      {omitted && <Empty>{OMISSIONS[omitted] ?? omitted}</Empty>}
    </Section>
  );
}
