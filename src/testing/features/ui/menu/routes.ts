import { z } from 'zod';
import { ok } from '../../../../ipc/envelope.js';
import { badOption } from '../../../../shared/failure.js';
import { choice, flag, integer, text } from '../../../core/routing/inputs.js';
import { defineRoute } from '../../../core/routing/route.js';
import { list } from '../inputs.js';
import { clickedItem, clickMenu, readMenu } from './applicationMenu.js';
import { describeTrays, findTray, menuSetOn } from './findTray.js';
import { describeMenu, menuEntry } from './menuItems.js';
import { clickIcon, clickTrayMenu, iconReport } from './trayClicks.js';

const whichTray = z.union([integer(1), flag()], { error: "must be true, or a tray's id" }).optional();
const trayOption = whichTray.describe("`true` for the tray's menu, or the id of one of several trays.");

const menuPath = list(z.union([text(), z.int().min(0)], { error: 'must hold labels' }), (path) =>
  path.split(' > '),
).refine(({ length }) => length > 0, 'must not be empty');

const listMenu = defineRoute('GET /ui/menu', {
  name: 'menu',
  summary: "List the application menu, or the tray's.",
  details:
    "`enabled` and `visible` appear when they are false. A window's own menu comes before the application's. `meta.trays` lists [the trays](menus.md#the-tray).",
  input: z.object({ tray: trayOption }),
  output: menuEntry.array(),
  async handle({ tray }, context) {
    const menu = tray ? menuSetOn(await findTray(context, tray)) : undefined;
    const items = tray ? (menu ? describeMenu(menu, context.redactor) : []) : await readMenu(context);
    const trays = describeTrays(context);
    return { ...ok(items), meta: trays && { trays } };
  },
});

const clickMenuRoute = defineRoute('POST /ui/menu', {
  name: 'clickMenu',
  summary: "Click an item of the application menu, or the tray's.",
  details: 'A disabled or hidden item is refused.',
  input: z.object({
    path: menuPath.describe(
      'The labels from the top down. Letter case, `&` and `…` do not matter. A number is a place in the list, from 0.',
    ),
    tray: trayOption,
  }),
  runsAppCode: true,
  output: clickedItem,
  example: { body: { path: ['File', 'Save'] } },
  handle: ({ path, tray }, context) => (tray ? clickTrayMenu(context, tray, path) : clickMenu(context, path)),
});

const clickTrayRoute = defineRoute('POST /ui/tray', {
  name: 'clickTray',
  summary: "Click the tray's icon.",
  details:
    '`events` are those that the app listened for. `menu` lists a menu that [the click](menus.md#clicking-the-icon) opened, which does not come on screen.',
  input: z.object({
    tray: whichTray.describe('The id of one of several trays.'),
    button: choice(['left', 'right', 'middle']).default('left').describe('Which button.'),
    count: integer(1, 2).default(1).describe('2 is a double click.'),
    path: menuPath.optional().describe('The item to click in the menu that opens.'),
  }),
  runsAppCode: true,
  output: iconReport,
  example: { body: { button: 'right' } },
  handle({ tray, button, count, path }, context) {
    if (count === 2 && button !== 'left')
      throw badOption('A tray has a double click only of the left button.', 'Leave out "count" or "button".');
    const event = count === 2 ? 'double-click' : button === 'left' ? 'click' : (`${button}-click` as const);
    return clickIcon(context, tray || true, event, path);
  },
});

export const menuRoutes = [listMenu, clickMenuRoute, clickTrayRoute];
