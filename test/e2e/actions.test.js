import { describe, expect, it } from 'vitest';
import { sharedRun } from '../support/run.js';
import { bundleJsx, uiOf } from '../support/ui.js';

const app = sharedRun();
const { show, act, snapshot, inWindow } = uiOf(app);

const recording = (types, fields) => `<script>
  seen = [];
  for (const type of ${JSON.stringify(types)}) addEventListener(type, (e) => seen.push([type, e.isTrusted, ${fields}].join(' ')));
</script>`;
const seen = () => app.inPage('seen.splice(0)');
const BRIEF = { timeout: 400 };

describe('click', () => {
  it('sends trusted events, with any button, count and modifiers', async () => {
    await show(`<button>Go</button>${recording(['click', 'dblclick', 'contextmenu'], 'e.detail, e.shiftKey')}`);
    expect((await act('click', { role: 'button', name: 'go' })).data).toEqual({
      target: { selector: 'button', text: 'Go' },
    });
    await act('click', { selector: 'button', count: 2, hold: 'shift' });
    await act('click', { selector: 'button', button: 'right' });
    expect(await seen()).toEqual([
      'click true 1 false',
      'click true 1 true',
      'click true 2 true',
      'dblclick true 2 true',
      'contextmenu true 0 false',
    ]);
  });

  it.each([
    ['below the fold', '<div style="height:3000px"></div><button id="t">x</button>'],
    [
      'in a scroller',
      '<div style="height:50px;overflow:auto"><div style="height:900px"></div><button id="t">x</button></div>',
    ],
    ['that wraps over two lines', '<p style="width:130px">some words <a id="t" href="#">ab cd ef gh</a> more</p>'],
    [
      'whose middle is another button',
      '<div id="t" style="display:flex;justify-content:center"><button id="no">x</button></div>',
    ],
    ['that is styled through its label', '<label>Agree <input id="t" type="checkbox" style="display:none"></label>'],
    [
      'under a sticky column',
      '<div style="width:400px;overflow:auto"><div style="display:flex;width:1200px"><button id="t" style="margin:0 auto 0 950px">x</button><div style="position:sticky;right:0;width:100px;background:#ccc">Act</div></div></div>',
    ],
    [
      'that is an open branch of a tree',
      `<ul role="tree"><li role="treeitem" id="t">Trees<ul role="group">${'<li role="treeitem">Oak</li>'.repeat(90)}</ul></li></ul>`,
    ],
    ['that is transparent until hovered', '<button id="t" style="opacity:0">x</button>'],
    [
      'under a sticky bar',
      '<div style="position:fixed;top:0;height:80px;width:100%;background:red"></div><div style="height:900px"></div><button id="t">x</button><div style="height:900px"></div><script>scrollTo(0, 890)</script>',
    ],
  ])('reaches a target %s', async (_, html) => {
    await show(html + recording(['click'], 'e.target.id'));
    expect((await act('click', { selector: '#t' })).ok).toBe(true);
    expect((await seen()).at(-1)).toBe('click true t');
  });

  it('goes to a drop-down where it is drawn, and never to the label of a field that is covered', async () => {
    await show(`<label for="who">Who</label>
      <div style="position:relative;width:140px"><input id="who" role="combobox" style="width:100%"><span id="drawn" style="position:absolute;inset:0 -9px">Ann</span></div>
      <label for="age">Age</label><p style="position:relative"><input id="age"><span style="position:absolute;inset:0"></span></p>
      ${recording(['mousedown'], 'e.target.id')}`);
    await act('click', { role: 'combobox', name: 'Who' });
    expect((await act('click', { selector: '#age' }, BRIEF)).reason).toBe('covered');
    expect(await seen()).toEqual(['mousedown true drawn']);
  });

  it('ticks a component that is only a checkbox, but not a row that has one', async () => {
    const component = (id, more) =>
      `<div id="${id}"><template shadowrootmode="open"><div><label><input type="checkbox"><slot></slot></label>${more}</div></template>Dark</div>`;
    await show(component('only', '') + component('row', 'Due today'));
    expect((await act('click', { selector: '#only' })).data.checked).toBe(true);
    await act('click', { selector: '#row' });
    expect(await app.inPage('row.shadowRoot.querySelector("input").checked')).toBe(false);
  });

  it('hits its target in a zoomed page', async () => {
    await show(`<button id="t" style="margin:150px 0 0 200px">x</button>${recording(['click'], 'e.target.id')}`);
    await inWindow('contents.setZoomFactor(1.5)');
    await act('wait', { js: 'devicePixelRatio === 1.5' });
    await act('click', { selector: '#t' });
    await inWindow('contents.setZoomFactor(1)');
    expect(await seen()).toEqual(['click true t']);
  });

  it.each([
    [
      'not-visible',
      '<div id="in" hidden><button>x</button></div>',
      '#in has display: none',
      'document.querySelector("#in").hidden = false',
    ],
    ['disabled', '<fieldset id="f" disabled><button>x</button></fieldset>', 'is disabled', 'f.disabled = false'],
    ['disabled', '<button id="b" aria-disabled="true">x</button>', 'is disabled', 'b.ariaDisabled = null'],
    [
      'covered',
      '<button>x</button><div id="veil" style="position:fixed;inset:0">Busy</div>',
      'covered by #veil ("Busy")',
      'veil.remove()',
    ],
    [
      'covered',
      '<button>x</button><dialog id="d">Sure?</dialog><script>d.showModal()</script>',
      'covered by #d',
      'd.close()',
    ],
    [
      'covered',
      '<body style="pointer-events:none"><button>x</button><div id="m" role="menu" style="pointer-events:auto">Cut</div>',
      'covered by #m',
      'm.remove(); document.body.style = ""',
    ],
    [
      'disabled',
      '<p id="p" style="pointer-events:none"><button>x</button></p>',
      '#p has pointer-events',
      'p.style = ""',
    ],
    ['no-element', '<p id="p"></p>', 'Nothing in the page', 'p.innerHTML = "<button>x</button>"'],
  ])('says %s of %s, and waits until that has passed', async (reason, html, words, remedy) => {
    await show(html + recording(['click'], 'e.target.localName'));
    const refused = await act('click', { selector: 'button' }, BRIEF);
    expect(refused).toMatchObject({ reason, mayHaveRun: false, detail: expect.stringContaining(words) });
    const waiting = act('click', { selector: 'button' });
    await act('wait', { selector: 'html' }, BRIEF);
    expect(await seen()).toEqual([]);
    await app.inPage(remedy);
    expect((await waiting).ok).toBe(true);
    expect(await seen()).toEqual(['click true button']);
  });

  it('does not click what slides under the mouse at the last moment', async () => {
    await show(`<button onmouseover="trap.hidden = false">Keep</button>
      <button id="trap" hidden style="position:fixed;inset:0;width:100%;height:100%">Delete</button>${recording(['click', 'mousedown'], '')}`);
    await act('hover', { selector: 'html' });
    expect(await act('click', { name: 'Keep' }, BRIEF)).toMatchObject({
      reason: 'covered',
      data: { coveredBy: '#trap' },
    });
    expect(await seen()).toEqual([]);
  });

  it('refuses several matches with the candidates, and never takes a part of a name', async () => {
    await show(`<button>Save all</button><p><button>Edit</button><button>Edit</button></p>${recording(['click'], '')}`);
    const { reason, data } = await act('click', { role: 'button', name: 'Edit' });
    expect([reason, data.candidates.map(({ selector }) => selector)]).toEqual([
      'ambiguous-target',
      ['p > button:nth-of-type(1)', 'p > button:nth-of-type(2)'],
    ]);
    expect((await act('click', { role: 'button', name: 'Save' }, BRIEF)).recovery).toContain('button "Save all"');
    expect(await seen()).toEqual([]);
    expect((await act('click', { ref: data.candidates[1].ref })).ok).toBe(true);
  });

  it.each([
    ['Zoom -', 'Zoom +'],
    ['+1', '-1'],
    ['C', 'C++'],
  ])('does not take %j for %j', async (name, label) => {
    await show(`<button>${label}</button>`);
    expect((await act('click', { name }, BRIEF)).reason).toBe('no-element');
  });

  it('refuses a component whose button is disabled, and tells of a target that slips from under the mouse', async () => {
    await show(`<x-button><template shadowrootmode="open"><button disabled>x</button></template></x-button>
      <input onblur="error.hidden = false"><p id="error" hidden>Required</p><div><button>Send</button></div>`);
    expect((await act('click', { selector: 'x-button' }, BRIEF)).reason).toBe('disabled');
    await act('fill', { selector: 'input', text: 'a' });
    expect(await act('click', { name: 'Send' })).toMatchObject({
      reason: 'interrupted',
      detail: expect.stringContaining('no click event'),
    });
    expect((await act('click', { name: 'Send' })).ok).toBe(true);
  });

  it('succeeds when it navigates, adds a frame or closes the window, and runs once', async () => {
    await show(
      `<a href="index.html">Away</a><button onclick="document.body.append(document.createElement('iframe'))">Add</button>`,
    );
    expect((await act('click', { name: 'Add' })).ok).toBe(true);
    expect(await app.inPage('frames.length')).toBe(1);
    expect((await act('click', { name: 'Away' })).data.navigated).toBe(true);
    await show('<button onclick="window.close()">Close</button>');
    const window = await app.open('openWindow', { page: 'shown.html' });
    expect((await act('click', { name: 'Close' }, { window })).ok).toBe(true);
    await expect.poll(async () => (await app.get('/dev/windows')).data).toHaveLength(1);
  });

  it('says that it may have run when its handler hangs', async () => {
    await show('<button onclick="for (;;);">Spin</button>');
    expect(await act('click', { name: 'Spin' }, { timeout: 1500 })).toMatchObject({
      reason: 'timeout',
      mayHaveRun: true,
    });
    expect((await app.post('/control/reload')).ok).toBe(true);
    expect((await act('hover', { name: 'Spin' })).ok).toBe(true);
  });
});

describe('fill', () => {
  it("works on React's controlled fields", async () => {
    const script = await bundleJsx(`
      import { useState } from 'react';
      import { createRoot } from 'react-dom/client';
      function Form() {
        const [state, setState] = useState({ title: 'old', body: 'old', day: '', theme: 'light', done: false });
        window.state = state;
        const bind = (name, read = (field) => field.value) =>
          ({ name, value: state[name], onChange: (event) => setState({ ...state, [name]: read(event.target) }) });
        return <>
          <input {...bind('title', (field) => field.value.toUpperCase())} /><textarea {...bind('body')} />
          <input type="date" {...bind('day')} /><input type="checkbox" checked={state.done} {...bind('done', (field) => field.checked)} />
          <select {...bind('theme')}><option>light</option><option>dim</option><option>dark</option></select>
        </>;
      }
      createRoot(document.querySelector('main')).render(<Form />);`);
    await show('<main></main><script src="form.js"></script>', { 'form.js': script });
    expect((await act('fill', { selector: '[name=title]', text: 'größe 😀' })).data.value).toBe('GRÖSSE 😀');
    await act('fill', { selector: 'textarea', text: '</script>\n"two"' });
    await act('fill', { selector: '[name=day]', text: '2030-01-31' });
    await act('select', { selector: 'select', value: 'dark' });
    await act('click', { role: 'checkbox' });
    const filled = { title: 'GRÖSSE 😀', body: '</script>\n"two"', day: '2030-01-31', theme: 'dark', done: true };
    expect(await app.inPage('state')).toEqual(filled);
    await act('fill', { selector: 'textarea', text: '' });
    expect(await app.inPage('state.body')).toBe('');
  });

  it('replaces the text of an editor, and follows a label', async () => {
    await show(
      `<div contenteditable><p id="line">old</p><p>text</p></div><label>Age <input type="number" value="1"></label>${recording(['input'], 'e.data')}`,
    );
    expect((await act('fill', { selector: '#line', text: 'new' })).data.value).toBe('new\ntext');
    expect((await act('fill', { selector: 'label', text: 42 })).data.value).toBe('42');
    expect(await seen()).toEqual(['input true new', 'input true 42']);
    expect((await act('fill', { selector: 'div', text: 'a\n\nb' })).data.value).toBe('a\n\nb');
    expect(await snapshot({ selector: 'div' })).toContain('"a\\n\\nb"');
  });

  it('changes nothing that cannot take the text', async () => {
    await show(`<input id="n" type="number" value="7"><input id="r" readonly value="r"><button>b</button>
      <input id="slip" onfocus="other.focus()"><input id="other" value="kept">${recording(['input'], '')}`);
    const reasonOf = async (selector) => (await act('fill', { selector, text: 'abc' }, BRIEF)).reason;
    const reasons = [await reasonOf('#n'), await reasonOf('#r'), await reasonOf('button'), await reasonOf('#slip')];
    expect(reasons).toEqual(['bad-option', 'not-editable', 'wrong-action', 'no-focus']);
    expect(await seen()).toEqual([]);
  });

  it('keeps fills that come at once apart', async () => {
    const names = ['a', 'b', 'c', 'd'];
    await show(names.map((name) => `<input id="${name}">`).join(''));
    await Promise.all(names.map((name) => act('fill', { selector: `#${name}`, text: name })));
    expect(await app.inPage('[a, b, c, d].map((field) => field.value)')).toEqual(names);
  });
});

describe('press', () => {
  it('sends a chord as a keyboard does, however it is spelt', async () => {
    await show(`<input autofocus>${recording(['keydown', 'keyup'], 'e.key, e.code, e.ctrlKey')}`);
    for (const key of ['Control+K', 'ctrl + k']) {
      await act('press', { selector: 'input', key });
      expect(await seen()).toEqual([
        'keydown true Control ControlLeft true',
        'keydown true k KeyK true',
        'keyup true k KeyK true',
        'keyup true Control ControlLeft false',
      ]);
    }
    expect(await app.inPage('document.querySelector("input").value')).toBe('');
    expect((await act('press', { key: 'Entr' })).recovery).toContain('Enter');
  });

  it('types at the caret, moves the focus and submits', async () => {
    await show(
      `<form onsubmit="sent = a.value + b.value; return false"><input id="a" value="Oh "><input id="b"><button>Go</button></form>`,
    );
    await act('press', { selector: '#a', text: 'Hi, é!\t+x' });
    await act('press', { key: 'Backspace' });
    await act('press', { key: 'Enter' });
    expect(await app.inPage('sent')).toBe('Oh Hi, é!+');
  });
});

it('types into a terminal that hides its field, and shows its lines in the snapshot', async () => {
  await show(`<div class="xterm"><textarea class="xterm-helper-textarea" aria-label="Input" style="position:absolute;left:-999px;opacity:0"></textarea>
    <div class="xterm-rows" aria-hidden="true"><div>$ ready</div><div id="line"></div></div></div>
    <script>onkeypress = (event) => { line.append(event.key); event.preventDefault() }</script>`);
  await act('press', { name: 'Input', text: 'ls' });
  expect(await snapshot()).toContain(': "$ ready\\nls"');
});

describe('select', () => {
  it('makes one trusted change, by value or by label', async () => {
    await show(`<select><option value="a">Ant<option disabled>Bee<optgroup label="g"><option value="c">Cat</optgroup><option value="d">Dog</select>
      ${recording(['change'], 'e.target.value')}`);
    for (const value of ['dog', 'c', 'Cat', 'Ant']) await act('select', { role: 'combobox', value });
    expect(await seen()).toEqual(['change true d', 'change true c', 'change true a']);
    expect((await act('select', { selector: 'select', value: 'Bee' }, BRIEF)).reason).toBe('disabled');
    expect((await act('select', { selector: 'select', value: 'Cow' }, BRIEF)).recovery).toContain('Cat');
    expect((await act('click', { selector: 'select' })).recovery).toContain('/ui/select');
  });

  it('chooses several', async () => {
    await show(`<select multiple size="2"><option selected>a<option>b<option>c<option>d</select>`);
    const { data } = await act('select', { selector: 'select', value: ['b', 'd'] });
    expect(data.selected.map(({ value }) => value)).toEqual(['b', 'd']);
  });
});

describe('hover', () => {
  const ROW = `<style>li button { display: none } li:hover button { display: inline }</style>
    <p style="height:300px">Head</p><li>Row <button>Delete</button></li>${recording(['click'], 'e.target.localName')}`;
  const isHovered = () => app.inPage('document.querySelector("li").matches(":hover")');

  it('shows what CSS keeps for the mouse, and that stays for the next click', async () => {
    await show(ROW);
    await act('hover', { selector: 'li' });
    await act('click', { name: 'Delete' });
    expect(await seen()).toEqual(['click true button']);
  });

  it('reaches the wrapper that has the tooltip of a disabled button', async () => {
    await show('<li><button disabled style="pointer-events:none">Publish</button></li>');
    await act('hover', { name: 'Publish' });
    expect(await isHovered()).toBe(true);
  });

  it("holds for the next action when the person's mouse has crossed the window, and for no later one", async () => {
    await show(ROW);
    const crossWindow = async () => {
      await inWindow(`contents.sendInputEvent({ type: 'mouseMove', x: 20, y: 20 })`);
      await expect.poll(isHovered).toBe(false);
    };
    await act('hover', { selector: 'li' });
    await crossWindow();
    await act('click', { name: 'Delete' });
    expect(await seen()).toEqual(['click true button']);
    await crossWindow();
    expect((await act('click', { name: 'Delete' }, BRIEF)).reason).toBe('no-element');
    expect(await isHovered()).toBe(false);
  });
});

it('scroll turns the wheel, goes to an edge, or brings an element into view', async () => {
  await show(`<body style="margin:0"><main style="height:300px;overflow:auto"><div style="height:1000px"></div><div id="end" style="height:300px">End</div></main>
    ${recording(['wheel'], '')}`);
  const topAfter = async (body) => (await act('scroll', body)).data.position.top;
  expect(await topAfter({ dy: 250 })).toBe(250);
  expect(await seen()).toEqual(['wheel true']);
  expect(await topAfter({ selector: 'main', dy: '-50' })).toBe(200);
  expect(await topAfter({ to: 'bottom' })).toBe(1000);
  expect(await topAfter({ to: 'top' })).toBe(0);
  expect(await topAfter({ selector: '#end' })).toBe(1000);
});

it('scroll moves and reports the scroller inside a grid, and that of a row which scrolling removes', async () => {
  await show(`<div role="grid">Head<div id="rows" style="height:80px;overflow:auto" onscroll="window.first?.remove()">
    <div style="height:5000px"><p id="first" style="margin:0">Row</p></div></div></div><div style="height:900px"></div>`);
  expect((await act('scroll', { selector: '#first', dy: 400 })).data.position).toMatchObject({
    top: 400,
    maxTop: 4920,
  });
  expect((await act('scroll', { role: 'grid', to: 'bottom' })).data.position.top).toBe(4920);
  expect(await app.inPage('[rows.scrollTop, scrollY]')).toEqual([4920, 0]);
});

it.each([
  ['click', {}],
  ['click', { ref: 'e1', selector: 'a' }],
  ['click', { ref: 'button' }],
  ['fill', { selector: 'a' }],
  ['press', {}],
  ['press', { key: 'a+b' }],
  ['select', { selector: 'a' }],
  ['scroll', {}],
  ['wait', {}],
  ['wait', { js: '1', text: 'a' }],
  ['menu', { path: [] }],
])('refuses %s with %j', async (verb, body) => {
  expect(await act(verb, body)).toMatchObject({ code: 'VALIDATION', mayHaveRun: false });
});
