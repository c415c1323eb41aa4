import type { VNode } from 'preact';
import { withQuery } from './api.js';
import { useAction } from './hooks.js';
import { Bar, Choice, counted, Empty, Facts, inMs, Problem, type Choices, type ViewProps } from './parts.js';
import type { Profile } from './replies.js';

const LENGTHS: Choices = [1, 2, 5, 10, 30].map((seconds) => [String(seconds), `${seconds} s`]);
/** For the profilers to start, and to be read. */
const MARGIN_MS = 10_000;

export function ProfileView({ window, options, set }: ViewProps): VNode {
  const { start, isWaiting, reply } = useAction<{ data: Profile }>();
  const { seconds = '5' } = options;
  const ms = Number(seconds) * 1000;
  const record = (): void => start(withQuery('/debug/profile', { window, ms, timeout: ms + MARGIN_MS }));
  return (
    <section class="column">
      <div class="bar">
        <button class="primary" aria-disabled={isWaiting} onClick={record}>
          Record
        </button>
        <Choice label="Length" value={seconds} choices={LENGTHS} set={(value) => set({ seconds: value })} />
      </div>
      <Problem failure={reply?.ok === false ? reply : undefined} />
      <div class="scroller padded">
        {isWaiting && <Empty>Recording. Do what is slow in the app now.</Empty>}
        {!isWaiting && !reply && (
          <Empty>
            Record while you use the app, to see where its time goes. For one call, tick “With profile” under Channels.
          </Empty>
        )}
        {reply?.ok && <ProfileBars profile={reply.data} />}
      </div>
    </section>
  );
}

export function ProfileBars({ profile }: { profile: Profile }): VNode {
  const { ms, top = [], waitingMs, harnessMs, page = {}, file, gaps = [] } = profile;
  const longest = Math.max(...top.map(({ selfMs = 0, totalMs = selfMs }) => totalMs));
  return (
    <>
      {top.length === 0 && <Empty>None of the app's functions took measurable time.</Empty>}
      <ul class="bars" aria-label="Functions">
        {top.map(({ name, at, process, window, mostlyIn, selfMs = 0, totalMs = selfMs }, index) => (
          <li key={index}>
            <div class="about">
              <code>{name}</code> <span class="tag">{[process, window].filter(Boolean).join(' ')}</span>{' '}
              {mostlyIn && <span class="muted">mostly in {mostlyIn}</span>}
            </div>
            <span>
              {inMs(selfMs)} {totalMs > selfMs && <span class="muted">of {inMs(totalMs)}</span>}
            </span>
            <Bar
              outer={totalMs / longest}
              inner={selfMs / longest}
              title="Its own time, and with the functions that it called"
            />
            {at && <code class="muted">{at}</code>}
          </li>
        ))}
      </ul>
      <Facts
        facts={{
          'In all': inMs(ms),
          Waiting: waitingMs && inMs(waitingMs),
          Layout: page.layoutMs && inMs(page.layoutMs),
          Paint: page.paintMs && inMs(page.paintMs),
          Blocking: page.longTasks && `${counted(page.longTasks, 'long task')}, of up to ${inMs(page.longestTaskMs)}`,
          'The harness': harnessMs && inMs(harnessMs),
          'For DevTools': file,
        }}
      />
      {gaps.map((gap) => (
        <p key={gap} class="warn">
          {gap}
        </p>
      ))}
    </>
  );
}
