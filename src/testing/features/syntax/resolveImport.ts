// From an import to the app's own file. A file of types alone is in no bundle and no map, so it is looked for on disk.
import type { Node } from '@babel/types';
import { readdirSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { orUndefined } from '../../../shared/orUndefined.js';
import { readText } from '../../core/sourceMaps/fileContent.js';
import { Tree } from './tree.js';
import { nameIn } from './variables.js';

const ENDINGS = ['.ts', '.tsx', '.d.ts', '.mts', '.cts', '/index.ts', '/index.tsx', '/index.d.ts', '.js', ''];

/** Undefined for a package. */
export function resolveImport(specifier: string, importer: string): string | undefined {
  const folder = dirname(importer);
  const stems = specifier.startsWith('.') ? [resolve(folder, specifier)] : aliased(specifier, folder);
  return stems
    .flatMap((stem) => ENDINGS.map((ending) => stem.replace(/\.[cm]?jsx?$/, '') + ending))
    .find((path) => orUndefined(() => statSync(path).isFile()));
}

/** By `paths` and `baseUrl` in the tsconfig files of this folder, and then of those above it. */
function aliased(specifier: string, folder: string): string[] {
  const configs = (orUndefined(() => readdirSync(folder)) ?? []).filter((name) => /^tsconfig.*\.json$/.test(name));
  const stems = configs.flatMap((name) => {
    const config = Tree.of(`(${readText(join(folder, name))}\n)`)?.nodes.find(
      ({ type }) => type === 'ObjectExpression',
    );
    const options = fieldsOf(fieldsOf(config).get('compilerOptions'));
    const baseUrl = nameIn(options.get('baseUrl'));
    const targets = [...fieldsOf(options.get('paths'))].flatMap(([pattern, list]) => {
      const [prefix = '', wildcard] = pattern.split('*');
      const fits = wildcard === undefined ? specifier === prefix : specifier.startsWith(prefix);
      if (!fits || list.type !== 'ArrayExpression') return [];
      return list.elements.flatMap(
        (target) => nameIn(target)?.replace('*', () => specifier.slice(prefix.length)) ?? [],
      );
    });
    return [...targets, ...(baseUrl ? [specifier] : [])].map((target) => resolve(folder, baseUrl ?? '.', target));
  });
  return dirname(folder) === folder ? stems : [...stems, ...aliased(specifier, dirname(folder))];
}

function fieldsOf(object: Node | undefined): Map<string, Node> {
  const fields = object?.type === 'ObjectExpression' ? object.properties : [];
  return new Map(
    fields.flatMap((field) => (field.type === 'ObjectProperty' ? [[nameIn(field.key) ?? '', field.value]] : [])),
  );
}
