// The import rules of docs/architecture.md.
const { readdirSync, readFileSync } = require('node:fs');

const FEATURES = 'src/testing/features';

/** A feature's `setup.ts` lists the others that it uses under `needs`. */
function needsOf(feature) {
  const [, list = ''] = /needs: \[(.*?)\]/s.exec(readFileSync(`${FEATURES}/${feature}/setup.ts`, 'utf8')) ?? [];
  return list.match(/\w+(?=Feature\b)/g) ?? [];
}

/** Within `src`, `part` may import itself and `others` alone. */
const mayImport = (part, others) => ({
  name: `imports-of-${part.replaceAll('/', '-')}`,
  severity: 'error',
  from: { path: `^src/${part}/` },
  to: { path: '^src/', pathNot: `^src/(${[part, ...others].join('|')})/` },
});

const BELOW_CORE = ['ipc', 'main', 'shared'];

module.exports = {
  forbidden: [
    { name: 'no-circle', severity: 'error', from: {}, to: { circular: true } },
    mayImport('ipc', []),
    mayImport('preload', ['ipc']),
    mayImport('main', ['ipc']),
    mayImport('shared', ['ipc']),
    mayImport('client', ['ipc', 'shared']),
    mayImport('dashboard', ['ipc', 'shared']),
    mayImport('cli', ['ipc', 'shared', 'client']),
    mayImport('testing', BELOW_CORE),
    mayImport('testing/core', BELOW_CORE),
    ...readdirSync(FEATURES).map((feature) =>
      mayImport(`testing/features/${feature}`, [
        ...BELOW_CORE,
        'testing/core',
        ...needsOf(feature).map((needed) => `testing/features/${needed}`),
      ]),
    ),
    {
      name: 'features-only-from-the-two-lists',
      severity: 'error',
      from: { pathNot: `^(${FEATURES}/|src/testing/all(Features|Routes)\\.ts)` },
      to: { path: `^${FEATURES}/` },
    },
    {
      name: 'no-electron-outside-the-app',
      severity: 'error',
      from: { path: '^src/(shared|client|cli|dashboard)/' },
      to: { path: '^node_modules/electron/' },
    },
    {
      name: 'ipc-loads-nothing',
      severity: 'error',
      from: { path: '^src/ipc/' },
      to: { pathNot: '^src/' },
    },
    {
      name: 'what-ships-loads-only-electron',
      severity: 'error',
      from: { path: '^src/(preload|main)/' },
      to: { pathNot: '^(src|node_modules/electron)/', dependencyTypesNot: ['type-only'] },
    },
  ],
  options: {
    // Type-only imports count too.
    tsPreCompilationDeps: true,
    doNotFollow: { path: 'node_modules' },
  },
};
