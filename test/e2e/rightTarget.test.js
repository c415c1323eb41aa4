import { afterEach, describe, expect, it } from 'vitest';
import { sharedRun } from '../support/run.js';
import { refIn, uiOf } from '../support/ui.js';

const app = sharedRun();
const { show, act, snapshot } = uiOf(app);
const clicked = () => app.inPage('clicked.splice(0)');
const BRIEFLY = { timeout: 700 };

afterEach(async () => expect(await app.logs('level=error')).toEqual([]));

it('a list that redraws under the mouse, or rebuilds its rows on scroll, gets the click on the right row', async () => {
  await show(`<div id=list></div><div id=view style="height:100px;overflow:auto;position:relative"><div id=tall style="height:20000px"></div></div><script>
    var clicked = [];
    const button = (text, style) => '<button style="' + style + '" onclick="clicked.push(this.textContent)">' + text + '</button>';
    const draw = (names) => (list.innerHTML = names.map((name) => button('Delete ' + name, 'display:block;width:200px')).join(''));
    draw(['B']);
    list.addEventListener('mousemove', () => draw(['A', 'B']), { once: true });
    view.onscroll = () => (tall.innerHTML = Array.from({ length: 10 }, (_, at) => at + ((view.scrollTop / 20) | 0))
      .map((row) => button('Row ' + row, 'position:absolute;height:20px;top:' + row * 20 + 'px')).join(''));
    view.onscroll();</script>`);
  for (const name of ['Delete B', 'Row 8'])
    expect([(await act('click', { name })).ok, await clicked()]).toEqual([true, [name]]);
});

/** Every so often it rebuilds its rows, reorders them, or keeps them and deals the items out anew. */
const CHURNING = `<div id=list></div><script>
  var clicked = [];
  let seed = 20270102;
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  const shuffled = (items) => items.map((item) => [random(1000), item]).sort((a, b) => a[0] - b[0]).map(([, item]) => item);
  const NAMES = ['Ann', 'Bob', 'Cy', 'Di', 'Ed', 'Flo'];
  const fill = (row, name) => {
    row.dataset.name = row.children[0].textContent = name;
    row.children[1].textContent = 'Open ' + name;
  };
  const recycle = () => shuffled(NAMES).forEach((name, index) => fill(list.children[index], name));
  const rebuild = () => {
    list.innerHTML = '<div><span style="display:inline-block;width:50px"></span><button style="width:100px"></button><button>Delete</button></div>'.repeat(6);
    recycle();
  };
  const reorder = () => list.append(...shuffled([...list.children]));
  const churn = () => ([rebuild, reorder, recycle][random(3)](), setTimeout(churn, 5 + random(300)));
  rebuild();
  churn();
  onclick = ({ target }) => clicked.push(target.closest('[data-name]')?.dataset.name ?? 'no row');</script>`;

it('of 500 clicks in a list that churns, none lands on another row', { timeout: 300_000 }, async () => {
  await show(CHURNING);
  const deleteButtonOf = async (name) => refIn((await snapshot()).split(`"Open ${name}"`)[1], '"Delete"');
  const ways = [
    (name) => ({ role: 'button', name: `Open ${name}` }),
    (name) => ({ selector: `[data-name=${name}] > :last-child` }),
    async (name) => ({ ref: await deleteButtonOf(name) }),
  ];
  let landed = 0;
  for (let click = 0; click < 500; click++) {
    const name = ['Ann', 'Bob', 'Cy', 'Di', 'Ed'][click % 5];
    const reply = await act('click', await ways[click % 3](name));
    expect(await clicked(), `click ${click}: ${reply.raw}`).toEqual(reply.ok ? [name] : []);
    landed += Number(reply.ok);
  }
  expect(landed).toBeGreaterThan(300);
});

describe('a ref', () => {
  it('is refused once its element has another label or its row another item', async () => {
    await show(
      '<button id=next>Next</button><ul><li><b id=first>Ann</b><button>Delete</button><li><b>Bob</b><button>Delete</button></ul>',
    );
    const text = await snapshot();
    await app.inPage("next.textContent = 'Erase all'; first.textContent = 'Cy'");
    for (const name of ['Next', 'Delete'])
      expect((await act('click', { ref: refIn(text, name) })).reason).toBe('stale-ref');
    expect((await act('click', { ref: refIn(await snapshot(), 'Erase all') })).ok).toBe(true);
  });

  it("outlasts a change of an editor's text, and of a number in its panel", async () => {
    await show(`<div><p aria-hidden=true id=gutter>1</p><div contenteditable>one</div></div>
      <div><p id=count>Count: 0</p><button onclick="count.textContent += 1">More</button></div><div><p>Help</p><a href="#">Read</a></div>`);
    const text = await snapshot();
    for (const typed of ['two', 'three']) {
      expect((await act('fill', { ref: refIn(text, 'textbox'), text: typed })).ok).toBe(true);
      expect((await act('click', { ref: refIn(text, 'More') })).ok).toBe(true);
      await app.inPage("gutter.textContent = 'Line'");
    }
  });

  it('outlasts a counter, and what its own click does to its label', async () => {
    await show(
      `<p><button onclick="this.textContent = this.textContent === 'Play' ? 'Pause' : 'Play'">Play</button><a id=inbox href="#">Inbox (1)</a>`,
    );
    const text = await snapshot();
    await app.inPage("inbox.textContent = 'Inbox (2)'");
    for (const name of ['Play', 'Play', 'Play', 'Inbox'])
      expect((await act('click', { ref: refIn(text, name) })).ok).toBe(true);
  });
});

it('a frame that comes under the mouse does not get the click', async () => {
  await show(`<button onmousemove="cover.hidden = false">Go</button><script>var clicked = []</script>
    <iframe id=cover hidden style="position:fixed;inset:0" srcdoc="<body style='height:100px' onclick='parent.clicked.push(1)'>"></iframe>`);
  expect([(await act('click', { name: 'Go' }, BRIEFLY)).reason, await clicked()]).toEqual(['covered', []]);
});

describe('text', () => {
  it('arrives whole, also for a listener that reads key presses', async () => {
    await show(`<textarea id=field></textarea><script>var typed = '';
      field.onkeypress = (event) => { typed += String.fromCharCode(event.charCode); event.preventDefault(); };
      field.oninput = ({ data }) => (typed += data);</script>`);
    await act('press', { selector: '#field', text: 'a😀é𝒳' });
    await act('press', { key: '😀' });
    expect(await app.inPage('typed')).toBe('a😀é𝒳😀');
  });

  it('with nowhere to go is a failure, and presses no button', async () => {
    await show(
      `<input id=field oninput="go.focus()"><button id=go onclick="clicked.push(1)">Go</button><script>var clicked = []</script>`,
    );
    expect(await act('press', { text: 'hello' })).toMatchObject({ reason: 'no-focus', mayHaveRun: false });
    expect(await act('press', { selector: '#field', text: 'a b' })).toMatchObject({
      reason: 'no-focus',
      mayHaveRun: true,
    });
    expect(await clicked()).toEqual([]);
  });

  it.each([
    ['abcd', 'maxlength'],
    ['a\nb', 'one line'],
  ])('that a field would change is refused: %j', async (text, why) => {
    await show('<input maxlength=3>');
    expect((await act('fill', { selector: 'input', text })).recovery).toContain(why);
  });
});

describe('what cannot be seen is not absent', () => {
  const expectThere = async (condition) => {
    expect((await act('wait', condition, BRIEFLY)).data).toEqual({ visible: true });
    expect((await act('wait', { ...condition, gone: true }, BRIEFLY)).reason).toBe('timeout');
  };
  const CLOSED = `<div id=host></div><script>host.attachShadow({ mode: 'closed' }).innerHTML = '<button class=inner>Saving</button><button>Saving</button>'</script>`;

  it.each([{ text: 'Saving' }, { selector: '.inner' }, { role: 'button', name: 'Saving' }])(
    'in a closed shadow root: %j',
    async (condition) => {
      await show(CLOSED);
      expect((await act('wait', { ...condition, gone: true }, BRIEFLY)).reason).toBe('timeout');
      await expectThere(condition);
    },
  );

  it('deep down, in generated text, and in a frame inside the target', async () => {
    await show(
      `${'<div>'.repeat(200)}${CLOSED}${'</div>'.repeat(200)}<style>i::before { content: 'Loading' }</style><i></i><main><iframe srcdoc="Framed"></iframe></main>`,
    );
    for (const condition of [{ text: 'Saving' }, { text: 'Loading' }, { selector: 'main', text: 'Framed' }])
      await expectThere(condition);
    expect((await act('wait', { selector: 'i', text: 'Framed', gone: true })).ok).toBe(true);
  });

  it('and a selector that is reported can be sent back', async () => {
    await show(
      `${CLOSED}<div id=veil></div><iframe srcdoc="<button>Under</button><div id=veil style='position:fixed;inset:0'>Veil</div>"></iframe>`,
    );
    const { candidates } = (await act('click', { name: 'Saving' })).data;
    for (const { selector } of candidates)
      expect((await act('click', { selector })).data.target.selector).toBe(selector);
    const { coveredBy } = (await act('click', { name: 'Under' }, BRIEFLY)).data;
    expect((await act('click', { selector: coveredBy })).data.target.text).toBe('Veil');
  });
});
