// A running function, as its author wrote it.
import type { Function as FunctionNode, Node } from '@babel/types';
import { perObject } from '../../../shared/perObject.js';
import { commentAbove, documentedTypes, summaryOf } from './comments.js';
import { parametersOf, type Parameter } from './parameters.js';
import { openFile, type FileVersion, type Position, type SourceFile } from './sourceFile.js';
import { holds, isFunction, nodesIn, spanOf, type Tree } from './tree.js';
import { nameIn, variablesOf } from './variables.js';

/** A longer script with no map is a bundle. Its tree would tell little that its lines do not. */
const MAX_UNMAPPED_LENGTH = 300_000;
const MAX_TEXT_LENGTH = 4000;
const BEFORE_A_FUNCTION = 200;

const OPTION = /^(?:handler?|listener|callback|run)$/;
const HOLDS_STATEMENTS = /^(?:Program|SwitchCase|\w*Block|(?!Expression)\w+Statement)$/;

export interface FunctionPlace extends Position {
  file: FileVersion;
  /** Otherwise the place is in the running code. */
  isMapped: boolean;
  /** Which part of the function the place is in. Undefined if the map tells only the line. */
  isIn?: 'head' | 'body';
  /** Of the running function. */
  parameters: Parameter[];
  /** In place of the function itself: this method of the class around it. */
  method?: string;
}

export interface WrittenFunction {
  line: number;
  /** Undefined where the running code says as much. */
  parameters?: Parameter[];
  /** Its start. */
  text?: string;
  lines?: number;
  summary?: string;
  /** The same code makes a function for many channels: a factory returns it, or a helper or a loop registers it. */
  isGeneric?: boolean;
}

/** Undefined unless it is sure to be that function. */
export function readFunction(place: FunctionPlace): WrittenFunction | undefined {
  const file = openFile(place.file);
  if (!file) return undefined;
  if (!place.isMapped && file.text.length > MAX_UNMAPPED_LENGTH)
    return place.method ? undefined : inBundle(file, place);
  const { tree } = file;
  const found = tree && functionAt(tree, file, place);
  const fn = found && place.method ? methodBeside(tree, found, place.method) : found;
  if (!tree || !fn) return undefined;

  const { holder, isGeneric } = holderOf(tree, fn);
  const comment = holder && beginsLine(file, holder) ? commentAbove(file, lineOf(holder)) : [];
  const documented = documentedTypes(comment);
  const { start, end } = spanOf(fn);
  return {
    line: lineOf(fn),
    parameters: parametersOf(tree, fn, file.path).map((parameter) =>
      parameter.type ? parameter : { ...parameter, ...documented.get(parameter.name) },
    ),
    text: file.text.slice(start, Math.min(end, start + MAX_TEXT_LENGTH)),
    lines: (fn.loc?.end.line as number) - lineOf(fn) + 1,
    summary: isGeneric ? undefined : summaryOf(comment),
    isGeneric,
  };
}

const lineOf = ({ loc }: Node): number => loc?.start.line as number;

const beginsLine = (file: SourceFile, node: Node): boolean =>
  file.line(lineOf(node)).search(/\S/) === node.loc?.start.column;

/** Each function under every line of its head, outer ones first. */
const headsOf = perObject((tree: Tree) => {
  const heads = new Map<number, FunctionNode[]>();
  for (const fn of tree.nodes.filter(isFunction)) {
    for (let line = lineOf(fn); line <= lineOf(fn.body); line++) {
      if (!heads.get(line)?.push(fn)) heads.set(line, [fn]);
    }
  }
  return heads;
});

/** The innermost whose parameters or body hold this offset. */
export function functionAround(tree: Tree, offset: number): FunctionNode | undefined {
  return tree.nodes
    .filter(isFunction)
    .findLast((fn) => holds(fn, offset) && spanOf(fn.params[0] ?? fn.body).start <= offset);
}

function functionAt(tree: Tree, file: SourceFile, place: FunctionPlace): FunctionNode | undefined {
  const namesOf = (parameters: Parameter[]): string => parameters.map(({ name }) => name.replace(/\s/g, '')).join();
  const isAlike = (fn: FunctionNode): boolean => namesOf(parametersOf(tree, fn)) === namesOf(place.parameters);
  const offset = file.offsetOf(place);
  if (place.isIn === 'body') {
    // A minifier may have put the body of another function there.
    const around = functionAround(tree, offset);
    return around && around.params.length <= 1 ? around : undefined;
  }
  const onLine = headsOf(tree).get(place.line) ?? [];
  const inHead = onLine.findLast((fn) => spanOf(fn).start <= offset && offset < spanOf(fn.body).start);
  if (!place.isMapped) return inHead && isAlike(inHead) ? inHead : undefined;
  if (place.isIn === 'head' && inHead) return inHead;
  const alike = onLine.filter(isAlike);
  return alike.length === 1 ? alike[0] : undefined;
}

function methodBeside(tree: Tree, fn: Node, name: string): FunctionNode | undefined {
  const [member, body] = [fn, ...tree.ancestorsOf(fn)].flatMap((node) =>
    node.type === 'ClassProperty' || (isFunction(node) && node.type !== 'ArrowFunctionExpression')
      ? [node, tree.parentOf(node)]
      : [],
  );
  if (body?.type !== 'ClassBody') return undefined;
  const isStatic = (node: Node | undefined): boolean => Boolean(node && 'static' in node && node.static);
  return body.body
    .filter((each) => 'key' in each && nameIn(each.key) === name && isStatic(each) === isStatic(member))
    .map((each): Node | undefined => (each.type === 'ClassProperty' ? (each.value ?? undefined) : each))
    .find(isFunction);
}

/**
 * The statement or the member that a comment on this function would stand above. `isNamed` says that a call has given
 * it a fixed name, and `isFollowed` that the node is a use of the variable that holds it.
 */
function holderOf(tree: Tree, node: Node, isNamed = false, isFollowed = false): { holder?: Node; isGeneric?: boolean } {
  const parent = tree.parentOf(node);
  if (!parent) return {};
  if (parent.type === 'ReturnStatement' || isFunction(parent)) return { isGeneric: !isNamed };
  const name = parent.type === 'CallExpression' && parent.callee !== node ? parent.arguments[0] : undefined;
  if (name && name !== node && !isNamed) {
    if (varies(tree, name)) return { isGeneric: true };
    isNamed = /^(?:(?:String|Template)Literal|Identifier|MemberExpression)$/.test(name.type);
  }
  // In `define({ channel, handler() {} })`, the comment is on the whole.
  const isOption = parent.type === 'ObjectExpression' && 'key' in node && OPTION.test(nameIn(node.key) ?? '');
  if ('key' in node && !isOption) return { holder: node };

  const isDeclared = node.type === 'VariableDeclarator' || node.type === 'FunctionDeclaration';
  const variable = isDeclared && !isFollowed && node.id ? variablesOf(tree).of(node.id) : undefined;
  const isPassedOn = ({ node: use }: { node: Node }): boolean =>
    tree.parentOf(use) !== node && !isCalled(tree, use) && holderOf(tree, use, false, true).isGeneric === true;
  if (variable && variable.scope.node !== tree.root && variable.uses.some(isPassedOn)) return { isGeneric: true };

  const isInList = parent.type === 'ArrayExpression' && !isFunction(node);
  return isInList || HOLDS_STATEMENTS.test(parent.type)
    ? { holder: node }
    : holderOf(tree, parent, isNamed, isFollowed);
}

function isCalled(tree: Tree, node: Node): boolean {
  const parent = tree.parentOf(node);
  return parent?.type === 'CallExpression' && parent.callee === node;
}

/** Whether this name of a channel is made from a parameter or the variable of a loop. */
function varies(tree: Tree, name: Node | undefined, isFollowed = false): boolean {
  if (!name || name.type === 'StringLiteral' || isFunction(name) || name.type === 'ObjectExpression') return false;
  return nodesIn(name).some((node) => {
    const variable = node.type === 'Identifier' ? variablesOf(tree).of(node) : undefined;
    const declarator = variable?.uses[0] && tree.parentOf(variable.uses[0].node);
    const value = declarator?.type === 'VariableDeclarator' && !isFollowed && declarator.init;
    return variable?.varies || (value && varies(tree, value, true));
  });
}

/** By the text before it on its line. */
function inBundle(file: SourceFile, { line, column }: Position): WrittenFunction {
  const before = file.line(line).slice(Math.max(0, column - 1 - BEFORE_A_FUNCTION), column - 1);
  const isDeclared =
    /^\s*(?:export )?(?:(?:const|let|var) [\w$]+ = |[\w$]+: )?(?:async )?(?:function\*? ?)?[\w$]*$/.test(before);
  const isGeneric = /(?:\breturn|=>|\([a-z][\w$.]*,|\}`,)\s*(?:async\s*)?(?:function[\s\w$]*)?$/.test(before);
  const hasOwnComment = isDeclared && !isGeneric && column <= BEFORE_A_FUNCTION;
  return { line, summary: hasOwnComment ? summaryOf(commentAbove(file, line)) : undefined, isGeneric };
}
