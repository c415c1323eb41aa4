import { render, type VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { FROZEN_AFTER_MS, hasToken, setToken, takeTokenFromAddress, WINDOWS, withQuery, type Failure } from './api.js';
import { ChannelsView } from './channelsView.js';
import { LogsView, TraceView } from './feedViews.js';
import { IsShown, useRoute } from './hooks.js';
import { Choice, Problem } from './parts.js';
import type { WindowEntry } from './replies.js';
import { ScreenView } from './screenView.js';
import { StateView } from './stateView.js';

const VIEWS = Object.entries({
  Channels: ChannelsView,
  State: StateView,
  Logs: LogsView,
  Trace: TraceView,
  Screen: ScreenView,
});
const HEARTBEAT_MS = 1000;
const ABSENCES: Record<string, string> = {
  'app-starting': 'Starting…',
  'startup-error': 'Failed to start',
  'app-exited': 'Exited',
  'main-blocked': 'Not responding',
  frozen: 'Not responding',
};

const viewInAddress = (): number =>
  Math.max(
    0,
    VIEWS.findIndex(([name]) => `#${name.toLowerCase()}` === location.hash),
  );

function Dashboard(): VNode {
  const [view, setView] = useState(viewInAddress);
  const [tokens, setTokens] = useState(0);
  const [chosenWindow, chooseWindow] = useState('');
  const { reply, failure } = useRoute<{ data: WindowEntry[] }>(WINDOWS, HEARTBEAT_MS, [tokens], FROZEN_AFTER_MS);
  const name = decodeURIComponent(reply?.headers.get('X-Harness-App') ?? 'electron-dev-harness');
  const windows = reply?.data ?? [];
  const window = windows.find(({ id }) => String(id) === chosenWindow)?.id;
  // A page is known to be busy only once something has asked it.
  const health = useRoute(
    withQuery('/health', { window, wait: HEARTBEAT_MS }),
    HEARTBEAT_MS,
    [tokens],
    FROZEN_AFTER_MS,
  );
  const trouble = failure ?? (health.failure?.reason === 'startup-error' ? health.failure : undefined);
  const run = reply?.headers.get('X-Harness-Pid');

  const open = (index: number): void => {
    history.replaceState(null, '', `#${VIEWS[index]?.[0].toLowerCase()}`);
    setView(index);
    document.getElementById(`tab-${index}`)?.focus();
  };
  useEffect(() => void (document.title = `${name} · harness`), [name]);
  useEffect(() => {
    addEventListener('hashchange', () => {
      takeTokenFromAddress();
      setView(viewInAddress());
    });
    addEventListener('keydown', (event) => {
      const search = document.querySelector<HTMLElement>('[role=tabpanel]:not([hidden]) [type=search]');
      if (event.key !== '/' || !search || (event.target as Element).matches('input, textarea')) return;
      event.preventDefault();
      search.focus();
    });
  }, []);

  return (
    <>
      <header>
        <h1>{name}</h1>
        <div
          role="tablist"
          aria-label="Views"
          onKeyDown={({ key }) => {
            const step = { ArrowRight: 1, ArrowLeft: VIEWS.length - 1 }[key];
            if (step) open((view + step) % VIEWS.length);
          }}
        >
          {VIEWS.map(([label], index) => (
            <button
              key={label}
              id={`tab-${index}`}
              role="tab"
              aria-selected={index === view}
              tabIndex={index === view ? 0 : -1}
              onClick={() => open(index)}
            >
              {label}
            </button>
          ))}
        </div>
        {windows.length > 1 && (
          <Choice
            label="Window"
            value={window === undefined ? '' : chosenWindow}
            options={[
              ['', 'Main window'],
              ...windows.map(({ id, title: text }): [string, string] => [String(id), `${id}: ${text.slice(0, 40)}`]),
            ]}
            set={chooseWindow}
          />
        )}
        <Link
          failure={trouble}
          page={reply && (windows.find(({ id }) => id === window) ?? windows.find((entry) => entry.default) ?? null)}
        />
      </header>
      <Problem failure={trouble} />
      {failure?.reason === 'other-app' && (
        <p class="problem" role="alert">
          Another app has taken this port. <button onClick={() => location.reload()}>Switch to it</button>
        </p>
      )}
      {failure?.reason === 'bad-token' ? (
        <TokenForm onGiven={() => setTokens(tokens + 1)} />
      ) : (
        <main>
          {run &&
            VIEWS.map(([label, View], index) => (
              <div key={label} class="column" role="tabpanel" aria-label={label} hidden={index !== view}>
                <IsShown.Provider value={index === view}>
                  <View run={run} window={window} />
                </IsShown.Provider>
              </div>
            ))}
        </main>
      )}
    </>
  );
}

/** `page` is null if the app has none, and undefined until the first reply. */
function Link({ failure, page }: { failure?: Failure; page?: WindowEntry | null }): VNode {
  const away = failure?.code === 'UNAUTHORIZED' ? 'Refused' : (ABSENCES[failure?.reason ?? ''] ?? 'Reconnecting…');
  const trouble = failure ? away : (page?.status === 'busy' || page?.status === 'crashed') && `Page ${page.status}`;
  return (
    <span role="status" class={`link ${trouble ? 'bad' : 'good'}`}>
      {trouble || (page === undefined ? 'Connecting…' : 'Connected')}
    </span>
  );
}

function TokenForm({ onGiven }: { onGiven(): void }): VNode {
  const submit = (event: Event): void => {
    event.preventDefault();
    setToken(String(new FormData(event.currentTarget as HTMLFormElement).get('token')));
    onGiven();
  };
  return (
    <form class="padded token" onSubmit={submit}>
      <label for="token">
        {hasToken() ? 'That token is wrong.' : 'This app needs its token.'} Enter the value of DEV_HARNESS_TOKEN.
      </label>
      <div class="actions">
        <input id="token" name="token" type="password" autocomplete="off" required />
        <button class="primary">Connect</button>
      </div>
    </form>
  );
}

takeTokenFromAddress();
render(<Dashboard />, document.body);
