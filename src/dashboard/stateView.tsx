import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { isJsonObject, type Json, type JsonObject } from '../shared/values/json.js';
import type { Failure } from './api.js';
import { useRedraw } from './hooks.js';
import { Empty, OwnProblem, Search, Section, SourceProblems, wordsTest, type ViewProps } from './parts.js';
import { ReadingControls, useReading } from './reading.js';
import { partsOf, preview, Tree } from './tree.js';

/** Less than for a list, since it may be read each second. */
const MAX_STATE_BYTES = 2_000_000;
const MAX_MATCHES = 200;

type State = { data?: JsonObject; errors?: Record<string, Failure>; meta?: { hint?: string }; cut?: string };

export function StateView(view: ViewProps): VNode {
  const { app, options, set } = view;
  const [refreshes, refresh] = useRedraw();
  const reading = useReading<State>(view, '/dev/state-full', { maxBytes: MAX_STATE_BYTES }, refreshes);
  const { data, errors, meta, cut } = reading.reply ?? {};
  const { stores = {}, ...sources } = data ?? {};
  const search = options.search?.trim();
  const matches = useMemo(() => (search ? find({ stores, ...sources }, wordsTest(search)) : undefined), [data, search]);
  const hasStores = !isJsonObject(stores) || Object.keys(stores).length > 0;

  return (
    <section class="column">
      <div class="bar">
        <Search label="Search keys and values" value={options.search} set={(text) => set({ search: text })} />
        <ReadingControls view={view} reading={reading} refresh={refresh} />
      </div>
      <OwnProblem failure={reading.failure} app={app} />
      <SourceProblems errors={errors} />
      {cut && <p class="note">The state is too large to show whole, and parts of it are cut.</p>}
      <div class={`scroller padded ${reading.isOutdated ? 'outdated' : ''}`}>
        {data && matches && (
          <>
            <Tree value={Object.fromEntries(matches)} />
            {matches.length === 0 && <Empty>Nothing matches.</Empty>}
            {matches.length === MAX_MATCHES && <Empty>These are the first {MAX_MATCHES} matches.</Empty>}
          </>
        )}
        {data && (
          // Hidden, so that its open branches outlast a search.
          <div hidden={Boolean(matches)}>
            <Section title="Stores">
              {hasStores && <Tree value={stores} openDepth={1} />}
              {!hasStores && !errors?.stores && !errors?.renderer && (
                <Empty>No Redux, Zustand, Pinia, Vuex or electron-store store was found.</Empty>
              )}
              {meta?.hint && <Empty>{meta.hint}</Empty>}
            </Section>
            <Section title="Other state">
              <Tree value={sources} openDepth={1} />
            </Section>
          </div>
        )}
      </div>
    </section>
  );
}

/** The outermost parts whose path, with their value if it is a plain one, passes the test. */
function find(state: Json, passes: (text: string) => boolean): [path: string, value: Json][] {
  const found: [string, Json][] = [];
  const look = (parts: [string, Json][], above: string): void => {
    for (const [name, value] of parts) {
      if (found.length === MAX_MATCHES) return;
      const [path, inner] = [above + name, partsOf(value)];
      if (passes(inner ? path : `${path} ${typeof value === 'string' ? value : preview(value)}`))
        found.push([path, value]);
      else if (inner) look(inner, `${path}.`);
    }
  };
  look(partsOf(state) ?? [], '');
  return found;
}
