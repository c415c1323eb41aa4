import { render, type VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { hasToken, setToken } from './api.js';
import { ChannelsView } from './channelsView.js';
import { LogsView, NetworkView, TraceView } from './feedViews.js';
import { HealthView } from './healthView.js';
import { IsShown } from './hooks.js';
import { Choice, type Choices } from './parts.js';
import { go, optionsSetter, place, watchPlace, type Place } from './place.js';
import { ProfileView } from './profileView.js';
import { ScreenView } from './screenView.js';
import { StateView } from './stateView.js';
import { Banners, Status } from './status.js';
import { useApp } from './useApp.js';

const VIEWS = Object.entries({
  Channels: ChannelsView,
  State: StateView,
  Logs: LogsView,
  Trace: TraceView,
  Network: NetworkView,
  Screen: ScreenView,
  Profile: ProfileView,
  Health: HealthView,
}).map(([label, View]) => ({ label, View, name: label.toLowerCase() }));
/** With no window chosen, these show all. The others show the default one. */
const LISTS = ['logs', 'trace', 'network'];

function Dashboard({ view, window, options }: Place): VNode {
  const app = useApp(window);
  const shown = VIEWS.findIndex(({ name }) => name === view);
  const title = app.name ?? 'electron-dev-harness';
  useEffect(() => void (document.title = `${title} · ${VIEWS[shown]?.label}`), [title, shown]);
  const open = (index: number): void => {
    go({ view: VIEWS[index]?.name }, 'step');
    document.getElementById(`tab-${index}`)?.focus();
  };
  const windows = app.windows.map(({ id, title: text = '' }): Choices[0] => [
    String(id),
    `${id}: ${text.slice(0, 30)}`,
  ]);

  return (
    <>
      <header>
        <h1>{title}</h1>
        <div
          role="tablist"
          aria-label="Views"
          onKeyDown={({ key, altKey, metaKey }) => {
            const step = { ArrowRight: 1, ArrowLeft: VIEWS.length - 1 }[key];
            // With these keys, an arrow is the browser's Back or Forward.
            if (step && !altKey && !metaKey) open((shown + step) % VIEWS.length);
          }}
        >
          {VIEWS.map(({ label }, index) => (
            <button
              key={label}
              id={`tab-${index}`}
              role="tab"
              aria-selected={index === shown}
              tabIndex={index === shown ? 0 : -1}
              onClick={() => open(index)}
            >
              {label}
            </button>
          ))}
        </div>
        {(window || windows.length > 1) && (
          <Choice
            label="Window"
            value={window}
            choices={[['', LISTS.includes(view) ? 'All windows' : 'Default window'], ...windows]}
            set={(id) => go({ window: id || undefined }, 'step')}
          />
        )}
        <Status app={app} />
      </header>
      <Banners app={app} />
      {app.trouble?.reason === 'bad-token' ? (
        <TokenForm onGiven={app.refresh} />
      ) : (
        <main>
          {app.name &&
            VIEWS.map(({ label, View, name }, index) => (
              <div key={name} class="column" role="tabpanel" aria-label={label} hidden={index !== shown}>
                <IsShown.Provider value={index === shown}>
                  <View app={app} window={window} options={options[name] ?? {}} set={optionsSetter(name)} />
                </IsShown.Provider>
              </div>
            ))}
        </main>
      )}
    </>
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

/** A quick app has answered before the second click of a double click, or the first repeat of a held key. */
function ignoreRepeat(event: MouseEvent | KeyboardEvent): void {
  const target = event.target as Element;
  const isRepeat =
    event instanceof KeyboardEvent
      ? event.repeat && event.key === 'Enter' && (event.ctrlKey || event.metaKey || !target.matches('textarea'))
      : event.detail > 1 && target.closest('button');
  if (!isRepeat) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

addEventListener('click', ignoreRepeat, true);
addEventListener('keydown', ignoreRepeat, true);
addEventListener('keydown', (event) => {
  const search = document.querySelector<HTMLElement>('[role=tabpanel]:not([hidden]) [type=search]');
  if (event.key !== '/' || !search || (event.target as Element).matches('input:not([type=checkbox]), textarea')) return;
  event.preventDefault();
  search.focus();
});
watchPlace(
  VIEWS.map(({ name }) => name),
  () => render(<Dashboard {...place} />, document.body),
);
