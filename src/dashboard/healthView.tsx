import type { VNode } from 'preact';
import { withQuery } from './api.js';
import { FaultList } from './faults.js';
import { logLine, Row } from './lines.js';
import { clockTime, counted, Facts, Section, type ViewProps } from './parts.js';
import { go, optionsSetter } from './place.js';
import type { Health, LogEntry, Uncaught } from './replies.js';

/** What a failure tells of an app that cannot answer. */
type Evidence = {
  error?: { stack?: string; message?: string };
  stack?: string[];
  logs?: LogEntry[];
  output?: string[];
};

export const faultsIn = ({ faults = [], networkFaults = [] }: Health): NonNullable<Health['faults']> => [
  ...faults,
  ...networkFaults,
];

export function HealthView({ app }: ViewProps): VNode {
  const { name, version, appPath, pid, startedAt, electron, previous, errors } = app.health;
  const { stale = [], warnings = [], degraded = [] } = app.health;
  const { error, stack = [], logs = [], output = [] }: Evidence = app.trouble?.data ?? {};
  const faults = faultsIn(app.health);
  const block = (lines: (string | undefined)[]): VNode | false =>
    lines.some(Boolean) && <pre class="block">{lines.join('\n')}</pre>;
  const openErrors = (): void => {
    go({ view: 'logs' }, 'step');
    optionsSetter('logs')({ level: 'error', search: '', source: '' });
  };

  return (
    <div class="scroller padded">
      <Section title="Where it threw">{block([error?.stack ?? error?.message])}</Section>
      <Section title="Where it is stuck">{block(stack)}</Section>
      <Section title="Its last logs">
        {logs.map((entry) => (
          <Row key={entry.seq} entry={entry}>
            {logLine(entry)}
          </Row>
        ))}
      </Section>
      <Section title="The command's last output">{block(output)}</Section>
      <Section title="Changed since the app loaded them">{block(stale)}</Section>
      {errors && (
        <Section title={`${counted(errors.count, 'uncaught error')}${errors.count > 1 ? ', the newest' : ''}`}>
          <UncaughtError error={errors.newest} />
          <button onClick={openErrors}>See the errors in the logs</button>
        </Section>
      )}
      <Section title="Faults">{faults.length > 0 && <FaultList app={app} faults={faults} />}</Section>
      <Section title="Warnings">
        {[...warnings, ...degraded.map(({ feature, detail }) => `${feature}: ${detail}`)].map((text) => (
          <p key={text} class="warn">
            {text}
          </p>
        ))}
      </Section>
      <Section title="The app">
        {pid && (
          <Facts
            facts={{
              Name: [name, version].join(' '),
              Folder: appPath,
              Electron: electron,
              Process: pid,
              Started: startedAt && clockTime(startedAt),
              'The start before': previous && endingOf(previous),
            }}
          />
        )}
      </Section>
      <Section title="Windows">
        {pid &&
          app.windows.map(({ id, title, url, type, status = 'ready' }) => (
            <p key={id} class="about">
              <b>
                {id}: {title}
              </b>{' '}
              {type && <span class="tag">{type}</span>}{' '}
              <span class={`tag ${status === 'ready' ? '' : 'warn'}`}>{status}</span> <code class="muted">{url}</code>
              <button
                class="quiet"
                aria-label={`Reload window ${id}`}
                aria-disabled={app.control.isWaiting}
                onClick={() => app.control.start(withQuery('/control/reload', { window: id }))}
              >
                Reload
              </button>
            </p>
          ))}
      </Section>
    </div>
  );
}

export function UncaughtError({ error: { message, source, at, time } }: { error: Uncaught }): VNode {
  return (
    <p>
      <span class="bad">{message}</span>{' '}
      <code class="muted">{[source, at, time && clockTime(time)].filter(Boolean).join(' · ')}</code>
    </p>
  );
}

function endingOf({ endedAt = '', signal, code, wasBlocked }: NonNullable<Health['previous']>): string {
  const how = signal ? ` by ${signal}` : code === undefined ? '' : ` with code ${code}`;
  return `Ended${how} at ${clockTime(endedAt)}${wasBlocked ? ', while it was blocked' : ''}`;
}
