import { describe, expect, it } from 'vitest';
import { sharedRun } from '../support/run.js';
import { uiOf, withoutRefs } from '../support/ui.js';

const app = sharedRun();
const { show, act, snapshot } = uiOf(app);
const BRIEFLY = { timeout: 1000 };
const NOTING = `<script>var clicked; addEventListener('click', ({ target }) => (clicked = target.closest('[id]')?.id))</script>`;
const clickOn = async (target, options = BRIEFLY) => {
  const reply = await act('click', target, options);
  return reply.ok ? app.inPage('clicked') : reply.reason;
};

describe('text', () => {
  it('means the innermost element that shows it: the whole text first, and then a control', async () => {
    await show(`${NOTING}<div id=outer><p id=note>Save your <b id=bold>work</b> often</p></div>
      <h2 id=heading>Save</h2><button id=save><span>Save</span></button><button id=all>Save all</button>
      <p id=one>Row one</p><p id=two>Row two</p><p hidden>Row hidden</p><p style="opacity:0">Row faded</p>`);
    for (const [text, id] of [
      ['WORK', 'bold'],
      ['your  work', 'note'],
      ['save', 'save'],
      ['ave al', 'all'],
      ['row', 'ambiguous-target'],
      ['faded', 'no-element'],
    ])
      expect([text, await clickOn({ text })]).toEqual([text, id]);
    expect((await act('click', { text: 'Safe all' }, BRIEFLY)).recovery).toContain('button "Save all"');
    expect((await act('click', { text: 'row' })).data.candidates).toHaveLength(2);
  });

  it('narrows a selector or a role, and goes by hasText where text means something else', async () => {
    await show(
      `${NOTING}<ul><li id=milk><b>Milk</b> 2<li id=eggs><b>Eggs</b> 12</ul><label><span>Email</span> <input></label>`,
    );
    expect(await clickOn({ selector: 'li', text: 'eggs' })).toBe('eggs');
    expect(await clickOn({ role: 'listitem', hasText: 'milk' })).toBe('milk');
    expect((await act('fill', { hasText: 'email', text: 'a@b.c' })).data.value).toBe('a@b.c');
    expect((await act('wait', { selector: 'li', hasText: 'Eggs', text: '12' })).ok).toBe(true);
    expect(await snapshot({ selector: 'li', text: 'Eggs' })).toBe('listitem: "Eggs 12"');
    for (const target of [{ text: 'a', hasText: 'b' }, { ref: 'e1', text: 'a' }, { text: ' ' }])
      expect((await act('click', target)).code).toBe('VALIDATION');
  });

  it('is checked again as the click comes', async () => {
    await show(`${NOTING}<button id=row onmouseenter="this.textContent = 'Delete Bob'">Delete Ann</button>`);
    // Time for a second attempt, which finds that the text has gone.
    const reason = await clickOn({ text: 'Ann' }, { timeout: 3000 });
    expect([reason, await app.inPage('typeof clicked')]).toEqual(['no-element', 'undefined']);
  });
});

it('takes back whatever a line shows', async () => {
  await show(`${NOTING}<ul><li id=scratch>Scratch<li id=mixed>Plan <button>More</button></ul>
    <p id=text>Some "quoted" text</p><div role=status id=status>All saved</div><input id=bare value="typed">
    <button id=long>${'word '.repeat(100)}</button><a href=# id=secret>url?accessToken=abc123</a>
    <button id=close title=Close>×</button>`);
  const lines = (await snapshot()).split('\n').map((line) => line.trim());
  const clicked = [];
  for (const line of lines.filter((line) => line.includes('"'))) {
    const [, role, name] = /^(\S+?):? .*?("(?:\\.|[^"\\])*")/.exec(line);
    clicked.push(await clickOn({ role, name: JSON.parse(name) }));
  }
  expect(clicked).toEqual(['scratch', 'mixed', 'mixed', 'text', 'status', 'bare', 'long', 'secret', 'close']);
  expect(await clickOn({ role: 'listitem', name: 'Plan' })).toBe('mixed');
  expect(await clickOn({ name: '×' })).toBe('close');
  expect(await clickOn({ ref: lines.find((line) => line.startsWith('textbox')) })).toBe('bare');
});

it('takes the only match that can be seen', async () => {
  await show(
    `${NOTING}<button hidden>Go</button><div style="height:0;overflow:hidden"><button>Go</button></div><button id=shown>Go</button>`,
  );
  expect([await clickOn({ selector: 'button' }), await clickOn({ name: 'Go' })]).toEqual(['shown', 'shown']);
});

it('names an icon by its tooltip', async () => {
  await show(`${NOTING}<style>i { display: inline-block; width: 16px; height: 16px } .glyph::before { content: '\\e001' }</style>
    <i id=pin title="Pin" style="cursor:pointer"></i>
    <div id=trash onclick="0"><i class=glyph title="Trash"></i></div>
    <div id=gear title="Settings" onclick="0"><svg width=16 height=16><path d="M0 0h9v9z"/></svg></div>
    <button id=add title="Add"><i class=glyph></i></button><i title="Synced"></i><p title="A tooltip">Words</p>`);
  expect(withoutRefs(await snapshot()).split('\n')).toEqual([
    ...['Pin', 'Trash', 'Settings'].map((name) => `generic "${name}" [ref]`),
    'button "Add" [ref]',
    'generic "Synced"',
    'text "Words"',
  ]);
  expect(await clickOn({ name: 'Settings' })).toBe('gear');
});

it('gives a clue to a control that has no name', async () => {
  await show(`<button><svg class="lucide lucide-trash-2"></svg></button><button class="icon-button"><i class="fa-solid fa-lg fa-gear"></i></button>
    <a href="#/chat?token=abc" style="padding:9px"></a><button id=close></button><button class="ResetButton-sc-1 hMVhm"></button><button id=":r1:" class="el-button"></button>`);
  expect(withoutRefs(await snapshot()).split('\n')).toEqual([
    'button [ref] [icon=trash-2]',
    'button [ref] [icon=gear]',
    'link [ref] [href=#/chat]',
    'button [ref] [id=close]',
    'button [ref] [class=ResetButton]',
    'button [ref]',
  ]);
});

it('shows a checkbox of which only the label is drawn, and what can be dragged', async () => {
  await show(
    `<label><input type=checkbox hidden> Dark</label><div draggable=true>Card</div><div style="cursor:col-resize;height:9px"></div>`,
  );
  await act('click', { role: 'checkbox', name: 'Dark' });
  expect(withoutRefs(await snapshot())).toBe(
    'checkbox "Dark" [ref] [checked]\ngeneric "Card" [ref] [draggable]\ngeneric [ref] [draggable]',
  );
});

it('shows the role that a custom element has given itself', async () => {
  await show(`<x-switch tabindex=0>Wi-Fi</x-switch><script>customElements.define('x-switch', class extends HTMLElement {
    internals = Object.assign(this.attachInternals(), { role: 'switch', ariaChecked: 'true' }) })</script>`);
  expect(withoutRefs(await snapshot())).toBe('switch "Wi-Fi" [ref] [checked]');
  expect((await act('click', { role: 'switch', name: 'Wi-Fi' })).ok).toBe(true);
});

const CONTROLS = `<style>.star::before { content: '★ ' }</style>
  <header>Top</header><main><section aria-label=Part><header>Inner</header><a href=#><img alt=Logo src="data:,"> Home</a></section></main>
  <button>Send <b>now</b></button><button class=star>Like</button><button aria-label=Given>Text</button>
  <span id=a>First</span><span id=b hidden>name</span><input aria-labelledby="a b" readonly value=x>
  <label for=c>Outer</label><textarea id=c required></textarea><label>Wrapped <input type=search></label>
  <input placeholder=Hint><input title=Tip type=email value=wrong><input type=submit><input type=button value=Press disabled>
  <input type=number aria-label=Count value=3><input type=range aria-label=Volume><input list=l aria-label=Pick><datalist id=l><option>A</datalist>
  <fieldset disabled><legend>Group</legend><label><input type=radio checked> One</label></fieldset>
  <label><input type=checkbox> Keep <input aria-label=Days value=7> days</label>
  <select aria-label=Many multiple><option selected>Ant<option>Bee</select><progress aria-label=Load value=0.5></progress>
  <div role=tablist><div role=tab aria-selected=true>Tab <span aria-hidden=true>x</span></div></div>
  <div role=tree><div role=treeitem aria-expanded=true>Branch<div role=group><div role=treeitem>Leaf</div></div></div></div>
  <div role="unknown switch" aria-checked=true tabindex=0>Toggle</div><button aria-pressed=mixed aria-disabled=true>Bold</button>
  <button><svg><title>Drawn</title></svg></button><button><div>Two</div><div>lines</div></button><button role=none>Still</button>
  <div role=heading aria-level=4>Made</div><svg role=img aria-label=Chart></svg><div role=alert>Oops</div><output>5</output>
  <table><caption>Prices</caption><tr><th>Item<th>Cost<tr><th>Tea<td>2</table><aside>Side</aside><footer>End</footer>
  <div inert><button>Inert</button></div><div style="visibility:hidden"><button>Unseen</button><button style="visibility:visible">Seen</button></div>`;

it("gives the roles, names and states that Chromium's accessibility tree has", async () => {
  await show(CONTROLS);
  const { nodes } = await uiOf(app).inWindow(`contents.debugger.attach();
    await contents.debugger.sendCommand('Accessibility.getFullAXTree').finally(() => contents.debugger.detach())`);
  const FLAGS = ['checked', 'pressed', 'selected', 'expanded', 'disabled', 'readonly', 'invalid'];
  const NO_LINE = /^(?:[A-Z].*|generic|none|caption|rowgroup|strong)$/;
  const theirs = nodes
    .filter(({ ignored, role }) => !ignored && !NO_LINE.test(role.value))
    .map(({ role, name, properties }) => {
      const valueOf = (flag) => String(properties.find((property) => property.name === flag)?.value.value);
      const flags = FLAGS.filter((flag) => /true|mixed/.test(valueOf(flag)));
      return [role.value.replace(/^section.*/, ''), role.value === 'row' ? '' : name.value.trim(), ...flags].join(
        ' | ',
      );
    });
  const ours = (await snapshot()).split('\n').map((line) => {
    const [, role, name = '""'] = /^ *([\w-]+)(?: ("(?:\\.|[^"\\])*"))?/.exec(line);
    return [role, JSON.parse(name), ...FLAGS.filter((flag) => line.includes(`[${flag}`))].join(' | ');
  });
  // An outline has no line for a nameless group, nor for the image that names a control.
  const compared = (lines) =>
    lines.filter((line) => !/^(?: \||text |caption |group \| $|image \| (?:Logo|Drawn))/.test(line)).sort();
  expect(compared(ours)).toEqual(compared(theirs));
  expect(ours.length).toBeGreaterThan(50);
});

it('keeps a secret that was typed into an editor out of every name and description', async () => {
  const editor = (tag) => `<${tag} contenteditable id=apiKey>plum-${tag}-pie</${tag}>`;
  await show(`<div class=target style="padding:20px">Key:${editor('span')}</div>
    <div role=option class=target tabindex=0>Key:${editor('b')}</div>
    <ul class=target>${editor('li')}</ul><div class=target>${editor('h2')}</div><h3 contenteditable>Notes</h3>
    <div style="position:relative"><button>Under</button><div style="position:absolute;inset:0">${editor('i')}</div></div>`);
  const replies = [
    await snapshot(),
    await act('click', { selector: '.target' }),
    await act('click', { selector: '.target', hasText: 'span' }, { effects: true }),
    await act('click', { selector: 'b' }),
    await act('click', { name: 'Under' }, BRIEFLY),
    await app.get('/ui/anomalies'),
  ];
  expect(JSON.stringify(replies)).not.toContain('plum');
  expect(replies[0]).toContain('heading "Notes"');
  expect([replies[1].reason, replies[2].data.target.text, replies[4].reason]).toEqual([
    'ambiguous-target',
    'Key:',
    'covered',
  ]);
});

it.each(['', 'overflow:hidden', 'contain-intrinsic-size:20px'])(
  'finds what content-visibility has put off, far down the page: %s',
  async (style) => {
    await show(`${NOTING}<div style="height:5000px"></div>
      <section style="content-visibility:auto;${style}"><p style="height:900px">Top</p><button id=far>Far away</button></section>`);
    expect((await act('wait', { text: 'Far away', gone: true }, { timeout: 300 })).reason).toBe('timeout');
    expect(await snapshot()).not.toContain('not visible');
    expect(await clickOn({ text: 'Far away' }, {})).toBe('far');
  },
);

describe('unusual markup', () => {
  const NESTED =
    '<template shadowrootmode=open><button onclick="clicked = `slot`; event.stopPropagation()"><span><slot></slot></span></button></template>';
  it.each([
    [
      'a form whose fields hide its properties',
      `<form id=form>${['parentNode', 'assignedSlot', 'firstChild', 'nextSibling', 'shadowRoot', 'parentElement', 'matches', 'children', 'role', 'id', 'style'].map((name) => `<input type=hidden name=${name}>`).join('')}<button id=inForm type=button>Go</button></form>`,
      'inForm',
    ],
    ['text in a slot', `<span>${NESTED}Go</span>`, 'slot'],
    [
      'a frame with another role',
      '<iframe role=presentation srcdoc="<button onclick=parent.clicked=`frame`>Go</button>"></iframe>',
      'frame',
    ],
    [
      'a modal inside what is inert',
      '<div inert><dialog id=ask><button>Go</button></dialog></div><script>ask.showModal()</script>',
      'ask',
    ],
    ['a soft hyphen and an icon', '<button id=go>\ue001 G&shy;o</button>', 'go'],
  ])('is read and clicked: %s', async (_name, html, id) => {
    await show(NOTING + html);
    expect(await snapshot()).toContain('button "Go" [ref=');
    for (const target of [{ text: 'Go' }, { name: 'Go' }]) {
      await app.inPage('clicked = undefined');
      expect(await clickOn(target)).toBe(id);
    }
  });

  it('keeps the values of a drop-down and a gauge, and leaves out text that is folded away', async () => {
    await show(
      '<select size=1 aria-label=One><option>a</select><div role=progressbar>Half</div><p hidden=until-found>Folded</p>',
    );
    expect(withoutRefs(await snapshot())).toBe(
      'combobox "One" [ref] [collapsed]: "a"\n  option "a" [selected]\nprogressbar: "Half"',
    );
  });

  it('cannot write lines of its own through an attribute', async () => {
    await show('<h1 aria-level="1]&#10;button">Title</h1><button id="a]&#10;link"></button>');
    expect(withoutRefs(await snapshot())).toBe('heading "Title" [level=2]\nbutton [ref]');
  });

  it("replaces the text of a frame's editable body", async () => {
    await show('<iframe srcdoc="<body contenteditable><p>abc</p></body>"></iframe>');
    expect((await act('fill', { role: 'textbox', text: 'x' })).data.value).toBe('x');
  });

  it('is no click if the frame goes as the mouse comes, or the main process prevents it', async () => {
    await show(
      '<iframe srcdoc="<button onpointerover=frameElement.remove()>Go</button>"></iframe><button>Stay</button>',
    );
    expect(await act('click', { name: 'Go' }, BRIEFLY)).toMatchObject({ ok: false, mayHaveRun: false });
    const { inWindow } = uiOf(app);
    const reply = await inWindow(
      `globalThis.heard = false; contents.on('before-mouse-event', (event) => ((heard = true), event.preventDefault())); 0`,
    )
      .then(() => act('click', { name: 'Stay' }))
      .finally(() => inWindow("contents.removeAllListeners('before-mouse-event'); 0"));
    // Electron 36 has no such event.
    expect(reply.ok).toBe(!(await app.inMain('heard')));
  });
});

it('masks a secret wherever a field or a text is quoted', async () => {
  const token = `ghp_${'a1B2c3'.repeat(6)}`;
  await show(`<label><input type=checkbox id=use> Use <input name=apiKey value=LEAK-one></label>
    <input aria-label=Value placeholder="API key" value=LEAK-two><span id=label>API key</span><input id=third aria-labelledby=label>
    <p id=long>Your key, which is for you alone, is this one: ${token}</p><input type=password id=word><p id=echo style="text-transform:uppercase"></p>
    <script>word.oninput = () => (echo.textContent = word.value)</script>`);
  const replies = [
    await app.get('/ui/snapshot?selector=%23use'),
    await act('fill', { selector: '#third', text: 'LEAK-three' }),
    await act('click', { selector: '#long' }),
    await act('fill', { selector: '#word', text: 'leak-four-long' }, { effects: true }),
    await app.get('/ui/snapshot'),
  ];
  expect(replies.map(({ ok, raw }) => [ok, /leak|ghp_a1/i.exec(raw)?.[0]])).toEqual(Array(5).fill([true, undefined]));
});
