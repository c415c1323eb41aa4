import { expect, it } from 'vitest';
import { sharedRun } from '../support/run.js';
import { refIn, uiOf, withoutRefs } from '../support/ui.js';

const app = sharedRun();
const { show, act, inWindow } = uiOf(app);
const EFFECTS = { effects: true };
const changesOf = async (js) => (await app.post('/test/execute?effects=true', { js })).effects;
const plain = ({ added, removed }) => ({ added: added.map(withoutRefs), removed });

it('lists the lines that an action has changed, with refs that can be used', async () => {
  await show(`<p>Same</p><p id=count>0 notes</p><ul id=list></ul>
    <button onclick="list.innerHTML = '<li>Milk <button onclick=this.remove()>Drop</button>'; count.textContent = '1 note'">Add</button>`);
  const { ui } = (await act('click', { name: 'Add' }, EFFECTS)).effects;
  expect(plain(ui)).toEqual({
    added: ['text "1 note"', 'text "Milk"', 'button "Drop" [ref]'],
    removed: ['text "0 notes"'],
  });
  const next = await act('click', { ref: refIn(ui.added.join('\n'), 'Drop') }, EFFECTS);
  expect(next.effects.ui.removed).toContain('button "Drop"');
});

it('is absent when nothing has changed, and shows where a key has moved the focus', async () => {
  await show('<button>One</button><button>Two</button>');
  expect((await act('click', { name: 'One' }, EFFECTS)).effects.ui).toBeUndefined();
  expect(plain((await act('press', { key: 'Tab' }, EFFECTS)).effects.ui)).toEqual({
    added: ['button "Two" [ref] [focused]'],
    removed: [],
  });
});

it('shows a row that has moved, and the new refs of rows that were only drawn anew', async () => {
  await show('<ul id=list><li>Ann<li>Bob<li>Cy</ul><div id=bar><button>Save</button></div>');
  expect((await changesOf('void list.append(list.firstChild)')).ui).toEqual({
    added: ['listitem: "Ann"'],
    removed: ['listitem: "Ann"'],
    moved: ['listitem: "Ann" is now before button "Save"'],
  });
  expect((await changesOf('list.innerHTML += ""')).ui).toBeUndefined();
  expect(plain((await changesOf('bar.innerHTML += ""')).ui)).toEqual({ added: ['button "Save" [ref]'], removed: [] });
});

it.each([
  ['a <dialog>', '<dialog id=box aria-label=Ask>', 'box.open ? box.close() : box.showModal()', 'dialog "Ask" [modal]'],
  [
    'its own',
    '<div role=dialog id=box aria-label=Ask hidden>',
    'page.ariaHidden = !(box.hidden = !box.hidden)',
    'dialog "Ask"',
  ],
])('does not list all of a page as gone, and then as new, for a modal that is %s', async (_kind, box, toggle, line) => {
  await show(`<main id=page><h1>Notes</h1><p id=count>1</p></main>${box}<p>Sure?</p><p>Really?</p>`);
  const lines = [line, 'text "Sure?"', 'text "Really?"'];
  const opened = (await changesOf(toggle)).ui;
  expect([opened.added.map((each) => each.replace(' [focused]', '')), opened.removed]).toEqual([lines, []]);
  expect((await changesOf(`${toggle}; count.textContent = 2`)).ui).toEqual({
    added: ['text "2"'],
    removed: ['text "1"', ...lines],
  });
});

it('waits for what fades in or out', async () => {
  await show('<p id=old>Old</p><p id=toast hidden>Saved</p>');
  const { ui } = await changesOf(`toast.hidden = false; toast.animate({ opacity: [0, 0, 1] }, 200);
    old.animate({ opacity: 0 }, 200).onfinish = () => old.remove(); 0`);
  expect(ui).toEqual({ added: ['text "Saved"'], removed: ['text "Old"'] });
});

it('waits for a fade in a shadow root too', async () => {
  await show('<div id=host><template shadowrootmode=open><p>Old</p></template></div>');
  const { ui } = await changesOf(
    'void (host.shadowRoot.firstChild.animate({ opacity: 0 }, 200).onfinish = () => host.remove())',
  );
  expect(ui.removed).toEqual(['text "Old"']);
});

it('stays under 1.5 KB, says how much is left out, and masks', async () => {
  await show('<input type=password aria-label=Word><div id=list></div>');
  expect((await act('fill', { name: 'Word', text: 'hunter2' }, EFFECTS)).effects.ui.added.join()).toMatch(
    /Word.*\[redacted\]/,
  );
  const rows = (word) =>
    `list.innerHTML = Array.from({ length: 900 }, (_, row) => '<p><button>${word} ' + row + '</button>').join(''); 0`;
  await app.inPage(rows('語'));
  const { ui, omitted, hint } = await changesOf(rows('New'));
  expect(Buffer.byteLength(JSON.stringify(ui))).toSatisfy((bytes) => bytes > 1200 && bytes < 1500);
  expect([ui.added.length + ui.removed.length + omitted.ui, ui.removed[0]]).toEqual([1800, 'button "語 0"']);
  expect(hint).toContain('/ui/snapshot');
});

it('follows a navigation, and names a window that has opened', async () => {
  await show('<a href="next.html">Next</a>', {
    'next.html': `<title>Second</title><button onclick="window.open('next.html')">Open</button>`,
  });
  expect(plain((await act('click', { name: 'Next' }, EFFECTS)).effects.ui)).toEqual({
    added: ['button "Open" [ref]'],
    removed: ['link "Next"'],
  });
  expect((await act('click', { name: 'Open' }, EFFECTS)).effects.ui.added).toEqual([
    expect.stringMatching(/^window .*\[window=2\]$/),
  ]);
  await inWindow('window.destroy()', 2);
});

it('does not wake a hidden page, and says so when a page cannot be read', async () => {
  await show(
    '<p id=note>Old</p><script>var woken = 0; document.onvisibilitychange = () => document.hidden || woken++</script>',
  );
  await inWindow('window.hide()');
  await expect.poll(() => app.inPage('document.hidden')).toBe(true);
  expect((await changesOf('note.textContent = "New"')).ui).toEqual({ added: ['text "New"'], removed: ['text "Old"'] });
  expect(await app.inPage('woken')).toBe(0);
  const showing = "require('electron').BrowserWindow.fromId(1).showInactive()";
  expect((await app.post('/test/execute?process=main&effects', { js: showing })).effects.ui.added).toEqual([
    'window [window=1]',
  ]);
  await inWindow("void contents.executeJavaScript('for (;;);')");
  const reply = await app.post('/test/execute?process=main&effects=true&timeout=1000', { js: '1' });
  expect([reply.data, reply.effects.ui, reply.effects.errors.ui.reason]).toEqual([1, undefined, 'timeout']);
});
