import { build } from 'esbuild';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterEach, beforeAll, describe, expect, it } from 'vitest';
import { root } from '../../scripts/lib/paths.js';
import { sharedRun } from '../support/run.js';
import { bundleJsx, refIn, uiOf } from '../support/ui.js';

const app = sharedRun();
const { show, act, snapshot, inWindow } = uiOf(app);
const BRIEFLY = { timeout: 400 };
const seen = () => app.inPage('seen.splice(0)');

afterEach(async () => expect(await app.logs('level=error')).toEqual([]));

describe('a position', () => {
  const CANVAS = `<body style="margin:0"><canvas id=c width=200 height=50 style="margin:30px 20px 2000px;border:4px solid;display:block"></canvas>
    <script>var seen = []; c.onclick = (e) => seen.push([e.offsetX, e.offsetY]); c.onmousemove = (e) => (over = [e.offsetX, e.offsetY])</script>`;

  it("counts from the target's corner, or from the window's, as people write it", async () => {
    await show(CANVAS);
    for (const position of [{ x: 5, y: 5 }, [5, 5], '5, 5']) await act('click', { selector: '#c', position });
    expect((await act('click', { position: { x: 29, y: 39 } })).data.target.selector).toBe('#c');
    await app.inPage('scrollTo(0, 900)');
    await act('click', { ref: refIn(await snapshot(), 'canvas'), position: { x: 5, y: 5 } });
    expect(await seen()).toEqual(Array(5).fill([5, 5]));
    await act('hover', { selector: '#c', position: { x: 150, y: 40 } });
    expect(await app.inPage('over')).toEqual([150, 40]);
  });

  it("in the window is in a screenshot's pixels, whatever the zoom", async () => {
    await show(CANVAS);
    await inWindow('contents.setZoomFactor(2)');
    await act('wait', { js: 'devicePixelRatio === 2' });
    await act('click', { position: { x: 58, y: 78 } });
    await inWindow('contents.setZoomFactor(1)');
    expect(await seen()).toEqual([[5, 5]]);
    await act('wait', { js: 'devicePixelRatio === 1' });
  });

  it('counts in the pixels of a target that is scaled', async () => {
    await show(`${CANVAS}<style>#c { transform: scale(2); transform-origin: 0 0 }</style>`);
    await act('click', { selector: '#c', position: { x: 150, y: 40 } });
    expect(await seen()).toEqual([[150, 40]]);
  });

  it('outside the target or the window is refused', async () => {
    await show(CANVAS);
    expect((await act('click', { selector: '#c', position: { x: 300, y: 5 } })).detail).toContain('208 by 58');
    for (const position of [{ x: 5000, y: 5 }, { x: -1, y: 5 }, { x: 5 }, 'middle'])
      expect((await act('click', { position })).code).toBe('VALIDATION');
    expect(await seen()).toEqual([]);
  });

  it('is hovered for a frame first, as a chart needs', async () => {
    await show(`<canvas id=c></canvas><script>var seen = [], mouse, under;
      onmousemove = (e) => (mouse = e.offsetX); onclick = () => seen.push(under);
      (function draw() { under = mouse; requestAnimationFrame(draw) })()</script>`);
    for (const x of [10, 20, 30]) await act('click', { selector: '#c', position: { x, y: 5 } });
    expect(await seen()).toEqual([10, 20, 30]);
  });
});

describe('a drag', () => {
  const ITEMS = ['Ann', 'Bob', 'Cy', 'Di'];
  const order = () => app.inPage('[...document.querySelectorAll("li")].map((row) => row.textContent).join()');
  const sortable = (options) => `import Sortable from 'sortablejs';
    document.body.innerHTML = '<ul>${ITEMS.map((item) => `<li>${item}</li>`).join('')}</ul>';
    Sortable.create(document.querySelector('ul'), ${JSON.stringify(options)});`;
  const DND_KIT = `import { DndContext, PointerSensor, useSensor, useSensors } from '@dnd-kit/core';
    import { arrayMove, SortableContext, useSortable } from '@dnd-kit/sortable';
    import { useState } from 'react';
    import { createRoot } from 'react-dom/client';
    function Row({ id }) {
      const { listeners, setNodeRef, transform, transition } = useSortable({ id });
      return <li ref={setNodeRef} {...listeners} style={{ transition, transform: 'translateY(' + (transform?.y ?? 0) + 'px)' }}>{id}</li>;
    }
    function List() {
      const [items, setItems] = useState(${JSON.stringify(ITEMS)});
      const sensors = useSensors(useSensor(PointerSensor, { activationConstraint: { distance: 8 } }));
      const move = ({ active, over }) => setItems(arrayMove(items, items.indexOf(active.id), items.indexOf(over.id)));
      return <DndContext sensors={sensors} onDragEnd={move}><SortableContext items={items}><ul>{items.map((id) => <Row key={id} id={id} />)}</ul></SortableContext></DndContext>;
    }
    createRoot(document.body.appendChild(document.createElement('div'))).render(<List />);`;

  it.each([
    ['SortableJS, by HTML drag and drop', sortable({ animation: 150 })],
    ['SortableJS, by pointer', sortable({ animation: 150, forceFallback: true })],
    ['dnd-kit', DND_KIT],
  ])('reorders a list of %s', async (_name, code) => {
    await show('<style>li { height: 40px; width: 200px }</style><body><script src="list.js"></script>', {
      'list.js': await bundleJsx(code),
    });
    const row = (text) => ({ selector: 'li', text });
    expect(await act('drag', { from: row('Ann'), to: row('Cy') })).toMatchObject({
      data: { target: { text: 'Ann' }, to: { text: 'Cy' } },
    });
    expect(await order()).toBe('Bob,Cy,Ann,Di');
    await act('drag', { from: row('Di'), to: row('Bob') });
    expect(await order()).toBe('Di,Bob,Cy,Ann');
  });

  it('keeps still first, for a list that wants a long press', async () => {
    await show('<style>li { height: 40px; width: 200px }</style><body><script src="list.js"></script>', {
      'list.js': await bundleJsx(DND_KIT.replace('distance: 8', 'delay: 400, tolerance: 5')),
    });
    await act('drag', { from: { text: 'Ann' }, to: { text: 'Cy' }, pressMs: 700 });
    expect(await order()).toBe('Bob,Cy,Ann,Di');
  });

  it('moves a splitter by a distance, or to a point', async () => {
    await show(`<body style="margin:0;display:flex;height:200px"><div id=pane style="width:100px"></div><div id=bar style="width:6px;cursor:col-resize"></div><script>
      bar.onpointerdown = (down) => {
        const offset = down.clientX - pane.offsetWidth;
        bar.setPointerCapture(down.pointerId);
        bar.onpointermove = (move) => move.buttons && (pane.style.width = move.clientX - offset + 'px');
      };
      bar.onpointerup = () => (bar.onpointermove = null);</script>`);
    const from = refIn(await snapshot(), '[draggable]');
    await act('drag', { from, by: { x: 120 } });
    expect(await app.inPage('pane.offsetWidth')).toBe(220);
    await act('drag', { from: { selector: '#bar' }, to: { position: { x: 53, y: 100 } } });
    expect(await app.inPage('[pane.offsetWidth, bar.onpointermove]')).toEqual([50, null]);
  });

  it('draws on a canvas, with the keys that are held', async () => {
    await show(`<canvas id=c></canvas><script>var seen = [];
      c.onmousedown = c.onmouseup = (e) => seen.push([e.type, e.offsetX, e.offsetY, e.shiftKey, e.isTrusted])</script>`);
    const at = (x, y) => ({ selector: '#c', position: { x, y } });
    await act('drag', { from: at(10, 10), to: at(90, 60), hold: 'Shift' });
    expect(await seen()).toEqual([
      ['mousedown', 10, 10, true, true],
      ['mouseup', 90, 60, true, true],
    ]);
  });

  const CARDS = `<div id=card draggable=true ondragstart="event.dataTransfer.setData('text', 'card')" ondragend="seen.push('end')">Card</div>
    <p id=wall>Wall</p><div style="height:3000px"></div>
    <p id=bin ondragover="event.preventDefault()" ondrop="seen.push(event.dataTransfer.getData('text'))">Bin</p><script>var seen = []</script>`;

  it('scrolls to a goal that is far away', async () => {
    await show(CARDS);
    expect((await act('drag', { from: { text: 'Card' }, to: { text: 'Bin' } })).ok).toBe(true);
    expect(await seen()).toEqual(['card', 'end']);
  });

  it('fails where the page takes no drop, and leaves no drag going', async () => {
    await show(CARDS);
    expect(await act('drag', { from: { text: 'Card' }, to: { text: 'Wall' } })).toMatchObject({
      reason: 'drop-refused',
      mayHaveRun: true,
    });
    expect(await seen()).toEqual(['end']);
    expect(await act('drag', { from: { text: 'Card' }, to: { text: 'Nowhere' } }, BRIEFLY)).toMatchObject({
      reason: 'no-element',
      mayHaveRun: false,
    });
    expect([(await act('click', { text: 'Wall' })).ok, await seen()]).toEqual([true, []]);
  });

  it.each([
    ['drag', 'ondragstart', { from: { text: 'File' }, by: { y: 50 } }],
    ['click', 'onmousedown', { text: 'File' }],
  ])("does not start a drag of the system's, which would wait for the person's mouse: %s", async (verb, on, body) => {
    await show(`<p draggable=true ${on}="event.preventDefault(); electronAPI.echo(1)">File</p>`);
    await inWindow(
      `contents.ipc.handleOnce('echo', ({ sender }) => sender.startDrag({ file: '/a.txt', icon: 'none.png' }))`,
    );
    expect((await act(verb, body)).detail).toContain('startDrag with ["/a.txt"]');
    expect(
      await inWindow(
        "try { contents.startDrag({ file: '/a.txt', icon: 'none.png' }) } catch (error) { error.message }",
      ),
    ).toContain('none.png');
  });

  const FOLDER = (atStart) => `<p draggable=true ondragstart="${atStart}">Note</p>
    <p id=trash hidden>Trash</p><p id=folder>Folder</p><script>var seen = [];
    ondragover = (event) => event.preventDefault(); ondrop = ({ target }) => seen.push(target.id)</script>`;

  it('follows a goal that moves as the drag begins, and drops nothing if it goes', async () => {
    const body = { from: { text: 'Note' }, to: { text: 'Folder' } };
    await show(FOLDER('trash.hidden = false'));
    expect([(await act('drag', body)).ok, await seen()]).toEqual([true, ['folder']]);
    await show(FOLDER('trash.hidden = false; folder.remove()'));
    expect([(await act('drag', body)).reason, await seen()]).toEqual(['not-visible', []]);
  });

  it('does not pick up another element than it was asked for', async () => {
    await show(
      `<p id=row class=ann onmouseenter="this.className = 'bob'" onmousedown="seen.push('down')">Row</p><script>var seen = []</script>`,
    );
    expect([(await act('drag', { from: { selector: '.ann' }, by: { y: 50 } }, BRIEFLY)).ok, await seen()]).toEqual([
      false,
      [],
    ]);
  });

  it('drops files, on an area that appears as they enter and on a file field', async () => {
    const files = ['a b.txt', 'é.md'].map((name) => join(app.folder, name));
    await Promise.all(files.map((file) => writeFile(file, 'text')));
    await show(`<input type=file multiple><p>Wall</p><main style="height:90px" ondragenter="veil.hidden = false">Notes</main>
      <div id=veil hidden style="position:fixed;inset:0" ondragover="event.preventDefault()"></div><script>var seen = [];
      veil.ondrop = async (event) => {
        event.preventDefault();
        veil.hidden = true;
        for (const file of [...event.dataTransfer.files]) seen.push(file.name, await file.text());
      };</script>`);
    await act('drag', { files, to: { role: 'main' } });
    await expect.poll(() => app.inPage('seen')).toEqual(['a b.txt', 'text', 'é.md', 'text']);
    await act('drag', { files: files[0], to: { selector: 'input' } });
    expect(await app.inPage('document.querySelector("input").files[0].name')).toBe('a b.txt');
    expect((await act('drag', { files, to: { text: 'Wall' } })).reason).toBe('drop-refused');
  });

  it.each([
    [{ files: ['a.txt'], to: { text: 'x' } }, 'absolute'],
    [{ files: [join(root, 'missing')], to: { text: 'x' } }, 'no file'],
    [{ from: { text: 'x' } }, '"to" or "by"'],
    [{ from: { text: 'x' }, to: { text: 'y' }, by: { x: 1 } }, '"to" or "by"'],
    [{ from: {}, to: { text: 'y' } }, 'No target'],
    [{ from: '#card', to: { text: 'y' } }, 'ref'],
  ])('refuses %j', async (body, cause) => {
    expect(await act('drag', body)).toMatchObject({ code: 'VALIDATION', detail: expect.stringContaining(cause) });
  });
});

it.each([
  ['drag', { from: { text: 'Slow' }, by: { x: 5 } }, 'pointerdown', ['pointerup']],
  ['click', { text: 'Slow' }, 'pointerdown', ['pointerup']],
  ['click', { text: 'Slow' }, 'click', ['pointerup']],
  ['press', { key: 'Control+a' }, 'keydown', ['a', 'Control']],
])('lets go of what a %s holds down, once, when it runs out of time: %j in %s', async (verb, body, slow, released) => {
  await show(`<p>Slow</p><script>var seen = [];
    on${slow} = ({ key }) => { if (key !== 'Control') for (const end = Date.now() + 1500; Date.now() < end; ); };
    onpointerup = onkeyup = ({ key, type }) => seen.push(key ?? type)</script>`);
  await app.inPage('0');
  const reply = await act(verb, body, { timeout: 700 });
  expect([reply.reason, reply.data.stack[0]]).toEqual(['timeout', expect.stringContaining('shown.html')]);
  await expect.poll(() => app.inPage('seen')).toEqual(released);
  await act('hover', { text: 'Slow' });
  expect(await seen()).toEqual(released);
});

describe('fill', () => {
  const CODE = 'if (a) {\n  b("😀");\n}';
  beforeAll(async () => {
    const contents = `import { Terminal } from '@xterm/xterm';
      import '@xterm/xterm/css/xterm.css';
      import { editor, languages } from 'monaco-editor/editor/editor.api.js';
      const pairs = [['{', '}'], ['(', ')']];
      languages.register({ id: 'braces' });
      languages.setLanguageConfiguration('braces', { brackets: pairs, autoClosingPairs: [...pairs, ['"', '"']].map(([open, close]) => ({ open, close })) });
      const value = Array.from({ length: 500 }, (_, line) => 'line ' + line).join('\\n');
      const create = (id, options) => editor.create(document.getElementById(id), { value, language: 'braces', ariaLabel: id, ...options });
      window.editors = { newer: create('newer'), older: create('older', { editContext: false }), locked: create('locked', { readOnly: true }) };
      const terminal = new Terminal({ rows: 4 });
      terminal.open(document.getElementById('terminal'));
      window.typed = '';
      terminal.onData((data) => ((typed += data), terminal.write(data)));`;
    await build({
      stdin: { contents, resolveDir: root },
      bundle: true,
      loader: { '.ttf': 'empty' },
      outfile: join(app.folder, 'editors.js'),
    });
    await show(`<link rel=stylesheet href=editors.css><style>body > div { height: 90px }</style>
      <div id=newer></div><div id=older></div><div id=locked></div><div id=terminal></div><script src=editors.js></script>`);
  });

  it.each(['newer', 'older'])("replaces Monaco's text with the very same, through its %s field", async (id) => {
    const line = (await snapshot()).split('\n').find((each) => each.includes(`textbox "${id}"`));
    expect(line).toMatch(/\[ref=e\d+\]: "line 0\\nline 1/);
    for (const [target, text] of [
      [{ ref: line }, CODE],
      [{ selector: `#${id}` }, ''],
      [{ role: 'textbox', name: id }, '{'],
    ]) {
      expect((await act('fill', { ...target, text })).data.value).toBe(text);
      expect(await app.inPage(`editors.${id}.getValue()`)).toBe(text);
    }
  });

  it('fails on a Monaco that is read-only', async () => {
    for (const held of ['old', '', 'x']) {
      await app.inPage(`editors.locked.setValue('${held}')`);
      await act('wait', { js: `locked.querySelector('.view-lines').textContent === '${held}'` });
      expect((await act('fill', { selector: '#locked', text: 'a x' })).reason).toBe('not-editable');
    }
  });

  it("pastes into xterm.js, and leaves the person's clipboard alone", async () => {
    await app.inMain("require('electron').clipboard.writeText('mine')");
    await act('fill', { selector: '#terminal', text: 'echo "😀" {\n' });
    expect([await app.inPage('typed'), await app.inMain("require('electron').clipboard.readText()")]).toEqual([
      'echo "😀" {\r',
      'mine',
    ]);
  });
});
