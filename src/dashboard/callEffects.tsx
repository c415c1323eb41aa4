import type { VNode } from 'preact';
import { ExchangeDetails } from './exchangeDetails.js';
import { actLine, changeLine, exchangeLine, logLine, Row, traceLine } from './lines.js';
import { Empty, Section, SourceProblems } from './parts.js';
import type { Act, Effects, Exchange } from './replies.js';

/** What a call has caused. `run` is the start of the app that took the call. */
export function CallEffects({ effects, run }: { effects: Effects; run?: string }): VNode {
  const { logs, ipc, io, native, state, ui = {}, errors, omitted = {}, hint } = effects;
  const rows = <Item extends object>(list: Item[] = [], line: (entry: Item) => VNode): VNode[] =>
    list.map((entry, index) => (
      <Row key={index} entry={entry}>
        {line(entry)}
      </Row>
    ));
  const ioRow = (act: Act, index: number): VNode => {
    const exchange = act.kind === 'http' ? (act as unknown as Exchange) : undefined;
    return (
      <Row key={index} entry={act} inside={exchange && <ExchangeDetails entry={exchange} run={run} />}>
        {exchange ? exchangeLine(exchange) : actLine(act)}
      </Row>
    );
  };
  const marked = (lines: string[] = [], Tag: 'ins' | 'del'): VNode[] =>
    lines.map((line, index) => (
      <Tag key={`${Tag} ${index}`}>
        {Tag === 'ins' ? '+' : '−'} {line.trim()}
      </Tag>
    ));
  const sections = Object.entries({
    Logs: rows(logs, logLine),
    Messages: rows(ipc, traceLine),
    'Files, requests and programs': (io ?? []).map(ioRow),
    'Outside the window': rows(native, actLine),
    'Changed state': rows(state, changeLine),
    'On screen': [...marked(ui.removed, 'del'), ...marked(ui.added, 'ins')],
  });
  const left = Object.entries(omitted).map(([name, count]) => `${count} of ${name}`);

  return (
    <div class="effects">
      {sections.every(([, lines]) => lines.length === 0) && <Empty>No effects were seen.</Empty>}
      {sections.map(([title, lines]) => (
        <Section key={title} title={title}>
          {lines}
        </Section>
      ))}
      <SourceProblems errors={errors} />
      {left.length > 0 && <Empty>Left out: {left.join(', ')}.</Empty>}
      {hint && <Empty>{hint}</Empty>}
    </div>
  );
}
