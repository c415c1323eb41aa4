import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, it, onTestFinished } from 'vitest';
import { sharedRun } from '../support/run.js';
import { refIn, uiOf, withoutRefs } from '../support/ui.js';

const app = sharedRun();
const { show, snapshot, act, inWindow } = uiOf(app);

it('outlines roles, names, values and states, and says each thing once', async () => {
  await show(`
    <nav aria-label="Main"><a href="#a" aria-current="page"><img alt="" src="data:,"><b>Home</b></a></nav>
    <h2>Your <em>notes</em></h2>
    <div><div><p>Two <b>bold</b> words<br>and more</p><p>Next</p></div></div>
    <ul><li>One</li><li>Two <button disabled>Drop</button></li></ul>
    <input aria-label="Title" value='Say "hi"' required>
    <label><input type="checkbox" checked> Done</label>
    <select aria-label="Theme"><option>Light<option selected>Dark</select>
    <details><summary>More</summary>Folded away</details>
    <div contenteditable aria-label="Body"><p>Rich</p></div>
    <table><tr><th>Name<th>Act</tr><tr><td>Ann<td><button>Edit</button></tr></table>
    <div hidden>Hidden</div><div aria-hidden="true">Decoration</div>`);
  expect(withoutRefs(await snapshot()).split('\n')).toEqual([
    'navigation "Main"',
    '  link "Home" [ref] [current]',
    'heading "Your notes" [level=2]',
    'text "Two bold words\\nand more"',
    'text "Next"',
    'list',
    '  listitem: "One"',
    '  listitem',
    '    text "Two"',
    '    button "Drop" [ref] [disabled]',
    'textbox "Title" [ref] [required]: "Say \\"hi\\""',
    'checkbox "Done" [ref] [checked]',
    'combobox "Theme" [ref] [collapsed]: "Dark"',
    '  option "Light"',
    '  option "Dark" [selected]',
    'button "More" [ref] [collapsed]',
    'textbox "Body" [ref]: "Rich"',
    'table',
    '  row',
    '    columnheader "Name"',
    '    columnheader "Act"',
    '  row',
    '    cell "Ann"',
    '    cell',
    '      button "Edit" [ref]',
  ]);
});

it('shows a sorted column, an empty number field, and the text of a panel that takes the focus', async () => {
  await show(`<table><tr><th aria-sort="ascending">Age<tr><td>1</table>
    <input role="spinbutton" aria-label="Empty"><input role="spinbutton" aria-label="Full" value="7">
    <div tabindex="0"><p>Sure?</p><button>OK</button></div>`);
  const lines = withoutRefs(await snapshot()).split('\n');
  expect([lines[2], ...lines.slice(5)]).toEqual([
    '    columnheader "Age" [sorted=ascending]',
    'spinbutton "Empty" [ref]',
    'spinbutton "Full" [ref]: "7"',
    'generic [ref]',
    '  text "Sure?"',
    '  button "OK" [ref]',
  ]);
});

it('gives a ref to plain elements that take clicks, but not to a root that only delegates them', async () => {
  await show(`
    <div id="root"><div id="row">Listens</div><p>Go <span style="cursor:pointer">there</span></p><button>Real</button></div>
    <script>for (const element of [root, row]) element.addEventListener('click', () => {})</script>`);
  expect(withoutRefs(await snapshot()).split('\n')).toEqual([
    'generic "Listens" [ref]',
    'text "Go"',
    'generic "there" [ref]',
    'button "Real" [ref]',
  ]);
});

it.each(['opacity:0', 'height:0;overflow:hidden', 'position:fixed;left:100%'])(
  'does not pass off a toast with %s as visible',
  async (style) => {
    await show(`<p>Page</p><div style="${style}"><p>Saved</p></div>`);
    expect(await snapshot()).toBe('text "Page"\ntext "Saved" [not visible]');
    for (const condition of [{ text: 'Saved' }, { selector: 'div p' }]) {
      expect((await act('wait', condition, { timeout: 200 })).reason).toBe('timeout');
      expect((await act('wait', { ...condition, gone: true })).ok).toBe(true);
    }
  },
);

it('masks passwords, their length, and values with a secret name', async () => {
  await show(`
    <input type="password" aria-label="First" value="hunter2">
    <table><tr><th>Key<tr><td><input aria-label="API key" value="sk-12345"></table>
    <input name="password" aria-label="Revealed" value="opensesame">
    <label><input type="checkbox"> Use <input aria-label="Token" value="hunter6"></label>
    <input aria-label="PIN" style="-webkit-text-security:disc" value="hunter4">
    <input aria-label="Token count" value="17"><p>url?accessToken=abc123</p>`);
  const text = await snapshot();
  expect(text).not.toMatch(/hunter|•|sk-12345|opensesame|abc123/);
  expect(text.match(/\[redacted\]/g)).toHaveLength(7);
  expect(text).toContain(': "17"');
  expect((await act('fill', { name: 'First', text: 'newsecret' })).raw).not.toContain('newsecret');
  await app.inPage('electronAPI.echo(document.querySelector("input").value)');
  expect((await app.get('/ipc/trace')).data.entries.at(-1).args).toEqual(['[redacted]']);
});

it('sees and acts in shadow roots and in frames of the same process, whatever their origin', async () => {
  const button = (name) => `<button onclick="this.textContent += '!'">${name}</button>`;
  const serve = async (html) => {
    const server = createServer((_, response) => response.setHeader('Content-Type', 'text/html').end(html));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    return `http://127.0.0.1:${server.address().port}`;
  };
  const other = await serve(`<body style="margin:300px 40px">${button('Other')}`);
  const page = await serve(`
    <div id="host"><template shadowrootmode="open">${button('Shadow')}<slot></slot></template>Slotted</div>
    <iframe id="own" title="Own" style="padding:20px;border:9px solid" srcdoc='<iframe srcdoc="<input aria-label=Deep>"></iframe>'></iframe>
    <div style="height:2000px"></div><iframe id="far" title="Far" src="${other}"></iframe>`);
  await inWindow(`await contents.loadURL(${JSON.stringify(page)})`);

  const text = await snapshot();
  expect(withoutRefs(text).split('\n')).toEqual([
    'button "Shadow" [ref]',
    'text "Slotted"',
    'iframe "Own"',
    '  iframe',
    '    textbox "Deep" [ref]',
    'iframe "Far"',
    '  button "Other" [ref]',
  ]);
  expect((await act('click', { ref: refIn(text, 'Other') })).data.target.selector).toBe('#far >>> button');
  await act('click', { selector: '#far >>> button' });
  await act('click', { selector: '#host >>> button' });
  await act('click', { selector: 'button' });
  await act('fill', { selector: 'input', text: 'typed' });
  expect(await snapshot()).toMatch(/"Shadow!!".*: "typed".*"Other!!"/s);
  expect((await act('wait', { text: 'shadow!!' })).ok && (await act('wait', { text: 'other!!' })).ok).toBe(true);
});

it('keeps a ref on its element while the page changes, and refuses it once that is gone', async () => {
  await show(
    `<div id="list"><button>A</button><button>B</button></div><script>onclick = (e) => (clicked = e.target.textContent)</script>`,
  );
  const first = await snapshot();
  const [a, b] = [refIn(first, '"A"'), refIn(first, '"B"')];
  await app.inPage(`list.prepend(list.lastChild); list.lastChild.replaceWith(list.lastChild.cloneNode(true))`);
  const second = await snapshot();
  expect(refIn(second, '"B"')).toBe(b);
  expect(refIn(second, '"A"')).not.toBe(a);

  const stale = { code: 'NOT_FOUND', reason: 'stale-ref', mayHaveRun: false };
  expect(await act('click', { ref: a })).toMatchObject(stale);
  await act('click', { ref: `[ref=${b}]` });
  expect(await app.inPage('clicked')).toBe('B');
  await app.post('/control/reload');
  await snapshot();
  expect(await act('click', { ref: b })).toMatchObject(stale);
  expect(await act('click', { ref: 'e1' })).toMatchObject(stale);
  expect(await app.inPage('typeof clicked')).toBe('undefined');
});

it('takes a ref to its own window, and to no other', async () => {
  await show('<button>Same</button>');
  const id = await app.open('openWindow', { page: 'shown.html' });
  const ref = refIn(await snapshot({ window: id }), 'Same');
  expect((await act('click', { ref })).meta.window).toBe(id);
  expect((await act('click', { ref }, { window: 1 })).reason).toBe('stale-ref');
  await inWindow('window.destroy()', id);
  await expect.poll(async () => (await act('click', { ref })).reason).toBe('stale-ref');
});

it('narrows to a selector, also of a plain wrapper, or to a role', async () => {
  await show(
    `<p>Out</p><span id="part"><b>In</b> <button>Go</button></span><nav><a href="#">X</a></nav><i hidden>h</i>`,
  );
  expect(withoutRefs(await snapshot({ selector: '#part' }))).toBe('text "In"\nbutton "Go" [ref]');
  expect(withoutRefs(await snapshot({ role: 'Navigation' }))).toBe('navigation\n  link "X" [ref]');
  expect((await app.get('/ui/snapshot?selector=i')).data.hint).toContain('hidden');
  expect((await app.get('/ui/snapshot?selector=.none')).reason).toBe('no-element');
  expect((await app.get('/ui/snapshot?selector=a:has-text(x)')).reason).toBe('bad-selector');
  expect((await app.get('/ui/snapshot?selector=')).detail).toContain('%23');
});

it('cuts long lists and texts first, keeps what follows them, and says how to get the rest', async () => {
  const rows = Array.from({ length: 2000 }, (_, index) => `<li><a href="#">Row ${index}</a></li>`).join('');
  await show(`<ul>${rows}</ul><pre>start${'語'.repeat(50_000)}end</pre><button>Last</button>`);
  for (const [query, limit] of [
    ['', 30_000],
    ['?maxBytes=3000', 3000],
  ]) {
    const reply = await app.get(`/ui/snapshot${query}`);
    expect(Buffer.byteLength(reply.raw)).toSatisfy((bytes) => bytes <= limit && bytes > limit * 0.7);
    expect(reply.data.text).toMatch(/^list \[ref=.*Row 0.*… \d+ more.*Row 1999.*start語.*語end.*button "Last"/s);
    expect(reply.data.cut).toContain('selector');
  }
  expect(await snapshot({ selector: 'li:nth-child(n+1000):nth-child(-n+1001)' })).toMatch(/Row 999.*Row 1000/s);
  const whole = await app.get('/ui/snapshot?maxBytes=1000000');
  expect([whole.data.cut, whole.data.text.split('\n').length]).toEqual([undefined, 4003]);
});

it('is not put off by a page that replaces built-ins, and leaves nothing in it', async () => {
  await show(`<form><input name="children" aria-label="Kids"><button type="button" onclick="done = 1">Go</button></form>
    <script>requestAnimationFrame = setTimeout = Element.prototype.getClientRects = Document.prototype.querySelectorAll = null</script>`);
  const globals = 'Reflect.ownKeys(window).map(String).filter((key) => key !== "done").join()';
  const before = await app.inPage(globals);
  await act('click', { selector: 'button' });
  expect((await app.get('/dev/ui-anomalies')).data.anomalies).toEqual([]);
  expect([await app.inPage('done'), await app.inPage(globals)]).toEqual([1, before]);
});
