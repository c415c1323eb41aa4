import type { VNode } from 'preact';
import type { Json } from '../shared/values/json.js';
import { runOf, type Reply } from './api.js';
import { CallEffects } from './callEffects.js';
import { UncaughtError } from './healthView.js';
import { Row } from './lines.js';
import { clockTime, Empty, inMs, Problem, Section } from './parts.js';
import { ProfileBars } from './profileView.js';
import type { CallMeta, Effects, Profile } from './replies.js';
import { Tree } from './tree.js';

export interface Call {
  sentAt: number;
  withEffects: boolean;
  /** Absent while it is under way. */
  reply?: Reply<{ data?: Json }> & { meta?: CallMeta; effects?: Effects; profile?: Profile };
}

export function CallReply({ call: { sentAt, withEffects, reply } }: { call: Call }): VNode {
  if (!reply) return <Empty>Waiting for the reply…</Empty>;
  const { data, meta = {}, profile } = reply;
  const effects = reply.effects ?? (withEffects && reply.ok ? {} : undefined);
  const fault = !reply.ok
    ? `Failed: ${reply.reason ?? reply.code}`
    : meta.handlerFailed
      ? 'The handler answered with a failure'
      : meta.errors?.length && 'Answered, with uncaught errors';
  const warnings = [
    !reply.ok && reply.reason && reply.mayHaveRun && 'The call may have run.',
    meta.stale?.length && `The app runs code from before the last change to ${meta.stale.join(', ')}.`,
    (meta.fault || meta.networkFault) && 'A fault has affected this call.',
    ...(meta.dialogs ?? []).map(
      ({ method, title, message = title, outcome, hint = '' }) =>
        `${method}${message ? ` “${message}”` : ''}: ${outcome}. ${hint}`,
    ),
  ];

  return (
    <>
      <h3>
        <span class={fault ? 'bad' : 'good'}>{fault || 'Succeeded'}</span>{' '}
        <small class="muted">
          at {clockTime(sentAt)}
          {meta.ms !== undefined && `, in ${inMs(meta.ms)}`}
        </small>
      </h3>
      {!reply.ok && <Problem failure={reply} />}
      {meta.error?.stack && <pre class="block">{meta.error.stack}</pre>}
      {meta.errors?.map((error, index) => (
        <UncaughtError key={index} error={error} />
      ))}
      {warnings.map(
        (warning, index) =>
          typeof warning === 'string' && (
            <p key={index} class="warn">
              {warning}
            </p>
          ),
      )}
      {data !== undefined && <Tree value={{ data }} openDepth={reply.ok ? 2 : 1} />}
      {effects && <CallEffects effects={effects} run={runOf(reply)} />}
      <Section title="Profile">{profile && <ProfileBars profile={profile} />}</Section>
      {meta.hint && <Empty>{meta.hint}</Empty>}
      <Row entry={reply}>
        <span class="muted">Show the whole reply</span>
      </Row>
    </>
  );
}
