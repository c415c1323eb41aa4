import { ok } from 'node:assert';
import { openApp } from './benchApp.js';
import { inTurns, reportRatio, timed } from './figures.js';

const ROUNDS = 7;
const ELEMENTS_A_ROW = 5;

/** A list of rows, each with a title, a link, a field and a button. The last has a fault for the scan to find. */
async function timeOn(runtime, elements) {
  const { app, page, port, close } = await openApp(runtime, { channels: 1, harness: true });
  const rows = elements / ELEMENTS_A_ROW;
  const row = (index) =>
    `<li><span>Row ${index === rows - 1 ? NaN : index}</span> <a href="#">Open</a> <input aria-label="Note"> <button>Delete</button></li>`;
  await page.setContent(`<ul>${Array.from({ length: rows }, (_, index) => row(index)).join('')}</ul>`);
  await app.evaluate(({ webContents }) => webContents.fromId(1).debugger.attach());

  const get = async (path) => (await (await fetch(`http://127.0.0.1:${port}${path}&timeout=120000`)).json()).data;
  const fullTree = ({ webContents }) =>
    webContents
      .fromId(1)
      .debugger.sendCommand('Accessibility.getFullAXTree')
      .then(({ nodes }) => nodes.length);
  const times = await inTurns(ROUNDS, [
    timed(async () => ok((await app.evaluate(fullTree)) > elements)),
    timed(async () => ok((await get('/ui/snapshot?maxBytes=60000000')).text.split('\n').length === elements + 1)),
    timed(async () => ok((await get('/dev/ui-anomalies?')).anomalies.length === 1)),
  ]);
  await close();
  return times;
}

export async function benchUi(runtime) {
  const [small, usual] = [await timeOn(runtime, 500), await timeOn(runtime, 5000)];
  const [tree, snapshot, scan] = usual;
  reportRatio('A whole snapshot of 5,000 elements, to getFullAXTree', snapshot, tree);
  reportRatio('The anomaly scan, to getFullAXTree', scan, tree);
  for (const [index, name] of ['getFullAXTree', 'The snapshot', 'The scan'].entries()) {
    reportRatio(`${name} of 5,000 elements, to 500`, usual[index], small[index]);
  }
}
