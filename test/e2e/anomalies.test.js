import { expect, it } from 'vitest';
import { sharedRun } from '../support/run.js';
import { uiOf } from '../support/ui.js';

const app = sharedRun();
const { show, act, inWindow } = uiOf(app);

const findings = async (query = '') => (await app.get(`/dev/ui-anomalies${query}`)).data.anomalies;
const kindsAndSelectors = async (query) => (await findings(query)).map(({ kind, selector }) => [kind, selector]);

const LONG = 'A text that is a good deal too long for the box that it is in';
const NARROW = 'width:80px;overflow:hidden;white-space:nowrap';

const FAULTS = `
  <div id="cut" style="${NARROW}">${LONG}</div>
  <div style="position:relative"><button id="under">Buy</button><div id="lid" style="position:absolute;inset:0"></div></div>
  <button id="away" style="position:absolute;left:-500px">Lost</button>
  <img id="logo" alt="Logo" src="missing.png">
  <button id="bare"><svg width="12" height="12"></svg></button>
  <p id="twice">One</p><p id="twice" class="second">Two</p>
  <p id="leak">Hello, undefined!</p>`;
const FOUND = [
  ['clipped-text', '#cut'],
  ['covered-control', '#under'],
  ['offscreen-control', '#away'],
  ['broken-image', '#logo'],
  ['unnamed-control', '#bare'],
  ['duplicate-id', 'p.second'],
  ['leaked-value', '#leak'],
];

it('finds one planted fault of each kind, and nothing else', async () => {
  await show(FAULTS);
  expect(await kindsAndSelectors()).toEqual(FOUND);
  expect((await findings('?kind=Covered-Control'))[0].detail).toContain('#lid');
  expect(await kindsAndSelectors('?kind=broken-image,leaked-value')).toEqual([FOUND[3], FOUND[6]]);
  expect((await app.get('/dev/ui-anomalies?kind=ugly')).detail).toContain('clipped-text');
  await show('<div id="root" style="height:100vh;background:#111"></div><p hidden>Soon</p>');
  expect(await kindsAndSelectors()).toEqual([['blank-page', 'body']]);
});

it('finds them in a shadow root and in a frame, by selectors that the other routes take', async () => {
  await show(`<div id="host"><template shadowrootmode="open">${FAULTS}</template></div>`);
  expect(await kindsAndSelectors()).toEqual(FOUND.map(([kind, selector]) => [kind, `#host >>> ${selector}`]));
  await show('<iframe src="inner.html" height="400"></iframe>', { 'inner.html': FAULTS });
  expect(await kindsAndSelectors()).toEqual(FOUND.map(([kind, selector]) => [kind, `iframe >>> ${selector}`]));
  expect((await act('hover', { selector: 'iframe >>> #leak' })).data.target.text).toBe('Hello, undefined!');
});

it('gives each finding a selector that matches it alone, and says how many it left out', async () => {
  await show(`<ul id="1 a:b">${'<li class="w-1/2 row"><b>NaN</b><b>ok</b></li>'.repeat(70)}</ul>`);
  const { anomalies, omitted } = (await app.get('/dev/ui-anomalies')).data;
  const js = `${JSON.stringify(anomalies)}.map(({ selector }) =>
    [...document.querySelectorAll(selector)].map((found) => [...document.querySelectorAll('b')].indexOf(found)))`;
  // Not by /test/execute, after which each of this file's documents would take longer to load.
  const matches = await inWindow(`contents.executeJavaScript(${JSON.stringify(js)})`);
  expect([matches, omitted]).toEqual([Array.from({ length: 50 }, (_, index) => [index * 2]), 20]);
});

it.each([
  ['clipped-text', `<div style="height:25px;width:90px;overflow:hidden"><p id="t" style="margin:0">${LONG}</p></div>`],
  ['clipped-text', `<button id="t" style="${NARROW}">${LONG}</button>`],
  ['clipped-text', `<div id="t" style="${NARROW};display:flex;text-overflow:ellipsis">${LONG}</div>`],
  ['clipped-text', `<input id="t" type="submit" style="width:80px" value="${LONG}">`],
  ['covered-control', '<button id="t">Go</button><div style="position:fixed;inset:0"></div>'],
  [
    'covered-control',
    '<button id="t">Go</button><div style="position:fixed;top:0;left:0;right:0;height:60px;background:#eee">Bar</div>',
  ],
  [
    'covered-control',
    '<div style="position:fixed;inset:0;background:#fff"><button id="t">Go</button><div style="position:absolute;top:0;width:99px;height:99px;background:red"></div></div>',
  ],
  [
    'offscreen-control',
    '<body style="overflow:hidden">Top<div style="height:3000px"></div><div><button id="t">OK</button></div>',
  ],
  ['offscreen-control', 'Top<button id="t" style="position:fixed;left:5000px;top:9px">OK</button>'],
  [
    'offscreen-control',
    '<div style="display:flex;width:99px;overflow:hidden"><b style="flex:0 0 200px">a</b><button id="t">OK</button></div>',
  ],
  ['covered-control', '<button id="t">Go</button><div style="position:fixed;inset:0;background:#0008"></div>'],
  ['covered-control', '<body id="t" style="pointer-events:none"><button>Go</button>'],
  [
    'covered-control',
    '<button id="t">Go</button><div style="position:absolute;top:0;width:99px;height:40px;background:#fff;box-shadow:0 0 4px"></div><p style="margin-top:99px"><input aria-label="Far" autofocus>',
  ],
  ['unnamed-control', '<input id="t">'],
  ['unnamed-control', '<a id="t" href="#"><span style="display:inline-block;width:9px;height:9px"></span></a>Text'],
  ['leaked-value', '<p id="t">Total: $NaN</p>'],
  ['leaked-value', '<p id="t">NaNm ago</p>'],
  ['leaked-value', '<style>p::after { content: " (" attr(data-n) ")" }</style><p id="t" data-n="NaN">Inbox</p>'],
  ['leaked-value', '<svg><text id="t" y="15">NaN</text></svg>'],
  ['leaked-value', '<select id="t" aria-label="Who"><option>[object Object]</select>'],
  ['leaked-value', '<p id="t">[object Object]</p>'],
  ['leaked-value', '<input id="t" aria-label="Name" value="undefined">'],
])('finds %s in %s', async (kind, html) => {
  await show(html);
  expect(await kindsAndSelectors()).toEqual([[kind, '#t']]);
});

const HARMLESS = {
  'an ellipsis': `<div style="${NARROW};text-overflow:ellipsis"><b>${LONG}</b></div>`,
  'a line clamp': `<p style="width:90px;display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:2;overflow:hidden">${LONG}</p>`,
  'a fade': `<div style="${NARROW};mask-image:linear-gradient(90deg,#000,transparent)">${LONG}</div>`,
  'a gradient over the cut': `<div style="position:relative;height:25px;width:90px;overflow:hidden">${LONG}<div style="position:absolute;inset:0;background:linear-gradient(#fff0,#fff)"></div></div>`,
  'a button that is sliding in':
    '<style>@keyframes in { from { left: -5000px } }</style><button style="position:relative;left:0;animation:in 0.5s steps(1)">In</button>',
  'input buttons that fit, end in an ellipsis or hide their label': [
    '',
    'width:80px;text-overflow:ellipsis',
    'width:20px;text-indent:999px',
  ]
    .map((style) => `<input type="button" style="${style}" value="${LONG}">`)
    .join(''),
  'a field that scrolls its value': `<input aria-label="Title" style="width:80px" value="${LONG}">`,
  'a tight line': '<h1 style="line-height:1;overflow:hidden">Typography</h1>',
  'content out of a scroller': `<div style="height:40px;width:99px;overflow:auto"><p style="white-space:nowrap">${LONG}</p>${'<p><button>Go</button></p>'.repeat(9)}</div><p>Below</p>`,
  'a list that grows upwards': `<div style="height:40px;overflow:auto;display:flex;flex-direction:column-reverse">${'<button>Go</button>'.repeat(9)}</div>`,
  'content under a sticky bar': `<div id="s" style="height:99px;overflow:auto"><div style="position:sticky;top:0;height:50px;background:#fff">Bar</div>${'<p><button>Go</button></p>'.repeat(9)}</div><script>s.scrollTop = 60</script>`,
  'text for screen readers': `<span style="position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)">${LONG} <a href="x">More</a></span><span style="position:absolute;left:-9999px">${LONG}</span>`,
  'a skip link': '<a href="#main" style="position:absolute;left:-9999px">Skip</a>',
  'hidden panels': [
    'display:none',
    'visibility:hidden',
    'opacity:0',
    'height:0;overflow:hidden;position:relative',
    'content-visibility:hidden',
  ]
    .map((style) => `<div style="${style}">${FAULTS}</div>`)
    .join(''),
  'closed details': `<details><summary>More</summary>undefined ${FAULTS}</details>`,
  'a drawer': `<nav style="position:fixed;left:0;top:0;width:200px;height:100%;transform:translateX(-100%)"><a href="x">Home</a>${FAULTS}</nav>`,
  'a carousel': `<div style="width:200px;overflow:hidden"><div style="display:flex">${'<div style="flex:0 0 200px;height:60px">Slide <button>Go</button></div>'.repeat(3)}</div></div>`,
  'a menu that escapes a clipping box':
    '<div style="position:relative"><div style="height:20px;overflow:hidden">Row<div style="position:absolute;top:20px;left:500px"><button>Item</button></div></div></div>',
  'undefined in code and editors':
    '<pre>undefined</pre><p><code>NaN</code></p><textarea aria-label="a">undefined</textarea><div contenteditable aria-label="b"><p>undefined</p></div><div class="monaco-editor">undefined</div>',
  'an attribute that is not drawn':
    '<style>b::after { content: attr(data-n); opacity: 0 }</style><p data-n="undefined">A <b data-n="NaN">tip</b></p>',
  'words that look alike': '<p>NaNoWriMo, no-undefined-vars</p>',
  'a styled checkbox':
    '<label style="position:relative"><input type="checkbox"><span style="position:absolute;inset:0;background:#ccc"></span>Agree</label>',
  'names from elsewhere':
    '<button title="Close"></button><input placeholder="Find"><button><img alt="Add" src="data:image/svg+xml,<svg xmlns=\'http://www.w3.org/2000/svg\'/>"></button>',
  'an open menu':
    '<div style="position:relative"><button>Go</button><div role="menu" style="position:absolute;inset:0;background:#fff"><div role="menuitem">Cut</div></div></div>',
  'a list with no role that drops from its field':
    '<div style="position:relative"><input role="combobox" aria-label="Who" aria-expanded="true"><br><button>Go</button><div style="position:absolute;top:24px;width:150px;height:40px"><div style="height:100%;background:#fff;box-shadow:0 0 4px">Ann</div></div></div>',
  'a choice that is drawn over its field':
    '<div style="position:relative"><input role="combobox" aria-label="Who"><span style="position:absolute;inset:0">Ann</span></div>',
  'a repeated icon': '<svg width="9" height="9"><clipPath id="clip"/></svg>'.repeat(2),
};

it.each(Object.entries(HARMLESS))('takes no offence at %s', async (_, html) => {
  await show(`<h1>Page</h1>${html}`);
  expect(await findings()).toEqual([]);
});

it('takes no offence at all of those together', async () => {
  await show(Object.values(HARMLESS).join(''));
  expect(await findings()).toEqual([]);
});

it.each([
  '<button>Go</button><div style="position:fixed;inset:0;background:#fff8">Loading</div>',
  '<style>div::after { content: ""; border: 9px solid }</style><button>Go</button><div style="position:fixed;inset:0;background:#fff8"></div>',
  '<body style="pointer-events:none"><button>Go</button><div role="menu" style="pointer-events:auto">Cut</div>',
])('takes no offence at a page that is shut off on purpose, in %s', async (html) => {
  await show(html);
  expect(await findings()).toEqual([]);
});

const BOX = 'position:fixed;top:200px;left:300px;background:#fff';
const INSIDE = '<p id="own">NaN</p><button>OK</button>';

it.each([
  `<dialog id="d">${INSIDE}</dialog><script>d.showModal()</script>`,
  `<div style="position:fixed;inset:0;background:#0008"></div><div role="dialog" aria-modal="true" style="${BOX}">${INSIDE}</div>`,
  `<div style="position:fixed;inset:0;background:#0008"><div style="${BOX}">${INSIDE}</div></div>`,
  `<div style="position:fixed;inset:0;background:#0008"></div><div style="${BOX}">${INSIDE}</div>`,
  `<div style="position:fixed;inset:0"></div><div role="dialog" style="${BOX}">${INSIDE}</div>`,
])('looks only at the modal in %s', async (modal) => {
  await show(`<button>Behind</button>${FAULTS}<iframe srcdoc="undefined"></iframe>${modal}`);
  expect(await kindsAndSelectors()).toEqual([['leaked-value', '#own']]);
});
