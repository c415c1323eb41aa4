// The declarations of the app's own types that a signature names.
import type { Node } from '@babel/types';
import { clip } from '../../../shared/values/json.js';
import { typeNamesIn, type Parameter } from './parameters.js';
import { resolveImport } from './resolveImport.js';
import { openFile } from './sourceFile.js';
import { nodesIn, spanOf, type Tree } from './tree.js';
import { exportNamedBy, nameIn, variablesOf } from './variables.js';

const MAX_TYPES = 20;
const MAX_LENGTH = 700;
const MAX_TOTAL_LENGTH = 2000;
const MAX_FILES_SEARCHED = 100;

interface Declaration {
  path: string;
  tree: Tree;
  /** An interface may be declared in parts. */
  nodes: Node[];
}

/** By name, with those that they name in turn. One for which there is no room has its `path:line` instead. */
export function typesNamed(wanted: NonNullable<Parameter['typeNames']>[]): [name: string, text: string][] {
  const queue = wanted.flatMap(({ path, names }) => names.map((name) => ({ path, name })));
  const types = new Map<string, string>();
  let left = MAX_TOTAL_LENGTH;
  for (const { path: user, name } of queue) {
    const found = types.has(name) || types.size >= MAX_TYPES ? undefined : declarationOf(name, user, new Set());
    if (!found) continue;
    const { path, tree, nodes } = found;
    const place = `${path}:${nodes[0]?.loc?.start.line}`;
    const whole = nodes.map((node) => textOf(tree, node)).join(' ');
    const text = whole.length > MAX_LENGTH ? `${clip(whole, MAX_LENGTH)} ${place}` : whole;
    const fits = text.length <= left && nodes[0]?.type !== 'ClassDeclaration';
    types.set(name, fits ? text : place);
    if (!fits) continue;
    left -= text.length;
    queue.push(...nodes.flatMap((node) => namesIn(tree, node)).map((inner) => ({ path, name: inner })));
  }
  return [...types];
}

const textOf = (tree: Tree, node: Node): string =>
  (node.type === 'VariableDeclarator' ? 'const ' : '') + tree.inOneLine(spanOf(node)).replace(/;$/, '');

/** A constant, such as the schema behind `z.infer<typeof schema>`, is made of other constants. */
function namesIn(tree: Tree, node: Node): string[] {
  if (node.type !== 'VariableDeclarator') return typeNamesIn(tree, node);
  return nodesIn(node).flatMap((inner) => variablesOf(tree).of(inner)?.name ?? []);
}

/** Follows imports and re-exports. `searched` has each name and file that was tried. */
function declarationOf(name: string, path: string, searched: Set<string>, asExport = false): Declaration | undefined {
  const key = `${asExport} ${name} ${path}`;
  if (searched.has(key) || searched.size >= MAX_FILES_SEARCHED) return undefined;
  searched.add(key);
  const tree = openFile({ path })?.tree;
  if (tree?.root.type !== 'Program') return undefined;
  const { body } = tree.root;
  const [first = '', ...rest] = name.split('.');
  const exportOf = (names: (string | undefined)[], source: Node): Declaration | undefined => {
    const file = resolveImport(nameIn(source) as string, path);
    return file ? declarationOf(names.filter(Boolean).join('.'), file, searched, true) : undefined;
  };

  for (const statement of body) {
    if (statement.type === 'ImportDeclaration' && !asExport) {
      const specifier = statement.specifiers.find(({ local }) => local.name === first);
      if (specifier) return exportOf([exportNamedBy(specifier), ...rest], statement.source);
    }
    if (statement.type !== 'ExportNamedDeclaration' || !asExport) continue;
    const specifier = statement.specifiers.find(({ exported }) => nameIn(exported) === first);
    if (!specifier) continue;
    const names = [specifier.type === 'ExportSpecifier' ? specifier.local.name : undefined, ...rest];
    return statement.source ? exportOf(names, statement.source) : declarationOf(names.join('.'), path, searched);
  }
  const nodes = declaredIn(asExport ? body.filter(({ type }) => type.startsWith('Export')) : body, first, rest);
  if (nodes.length > 0) return { path, tree, nodes };
  if (!asExport) return undefined;
  for (const statement of body) {
    const found = statement.type === 'ExportAllDeclaration' && exportOf([name], statement.source);
    if (found) return found;
  }
  return undefined;
}

/** `inner` are the names after a dot, which lead into a namespace. */
function declaredIn(statements: Node[], name: string, inner: string[]): Node[] {
  return statements.flatMap((statement): Node[] => {
    const node = ('declaration' in statement && statement.declaration) || statement;
    if (node.type === 'VariableDeclaration') return node.declarations.filter(({ id }) => nameIn(id) === name);
    const isDefault = name === 'default' && statement.type === 'ExportDefaultDeclaration';
    if (!isDefault && !('id' in node && nameIn(node.id) === name)) return [];
    if (node.type !== 'TSModuleDeclaration') return /^(?:TS|Class)\w*Declaration$/.test(node.type) ? [node] : [];
    const [next, ...rest] = inner;
    const block = node.body as Node | undefined;
    return next && block?.type === 'TSModuleBlock' ? declaredIn(block.body, next, rest) : [];
  });
}
