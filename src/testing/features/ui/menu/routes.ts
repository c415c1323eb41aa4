import { z } from 'zod';
import { ok } from '../../../../ipc/envelope.js';
import { text } from '../../../core/routing/inputs.js';
import { defineRoute } from '../../../core/routing/route.js';
import { list } from '../inputs.js';
import { clickMenu, menuEntry, readMenu } from './applicationMenu.js';

const listMenu = defineRoute('GET /ui/menu', {
  name: 'menu',
  summary: 'List the application menu.',
  details: "`enabled` and `visible` appear when they are false. A window's own menu comes before the application's.",
  output: menuEntry.array(),
  handle: async (_input, context) => ok(await readMenu(context)),
});

const clickMenuRoute = defineRoute('POST /ui/menu', {
  name: 'clickMenu',
  summary: 'Click an item of the application menu.',
  details: 'A disabled or hidden item is refused.',
  input: z.object({
    path: list(z.union([text(), z.int().min(0)], { error: 'must hold labels' }), (path) => path.split(' > '))
      .refine(({ length }) => length > 0, 'must not be empty')
      .describe(
        'The labels from the top down. Letter case, `&` and `…` do not matter. A number is a place in the list, from 0.',
      ),
  }),
  runsAppCode: true,
  output: z.object({ path: z.string().array(), checked: z.boolean().optional() }),
  example: { body: { path: ['File', 'Save'] } },
  handle: (input, context) => clickMenu(context, input.path),
});

export const menuRoutes = [listMenu, clickMenuRoute];
