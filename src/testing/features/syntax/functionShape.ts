// What the running text of a function tells: its parameters, the names that it uses, and where it passes its arguments.
import type { CallExpression, Function as FunctionNode, Node } from '@babel/types';
import { parametersOf, type Parameter } from './parameters.js';
import { MAX_PARSED_LENGTH } from './sourceFile.js';
import { declaredBy, isFunction, spanOf, Tree } from './tree.js';
import { nameIn, variablesOf, type Variable, type Variables } from './variables.js';

export interface Shape {
  parameters: Parameter[];
  usesArguments: boolean;
  /** The variables from outside that it names, in order. */
  freeNames: string[];
  forwards: Forward[];
  /** The text from V8's place for the function to its first parameter's name, if it has one, and to its body. */
  leadToParameter?: string;
  leadToBody: string;
}

/** From an object to one of its members: by a key, by the key in a variable, or by that as a key of a Map. */
export type Step = { key: string } | { variable: string; inMap?: boolean };

/** A call of a function from outside, which may be the one that does the work. */
export interface Forward {
  /** A variable from outside, or `this`. */
  root: string;
  steps: Step[];
  /** For each argument, the index of the parameter that is passed there unchanged, if one is. */
  passed: (number | undefined)[];
  /** After those, it passes all of its own arguments from this index on. */
  restFrom?: number;
  /** `sole` if the function does nothing else, and `returned` if it answers with the result. */
  role?: 'sole' | 'returned';
}

type Path = Pick<Forward, 'root' | 'steps'>;

const isCall = (node: Node | undefined): node is CallExpression =>
  /^(?:Optional)?CallExpression$/.test(node?.type ?? '');
const isMember = (node: Node | undefined): node is Node & { object: Node; property: Node; computed: boolean } =>
  /^(?:Optional)?MemberExpression$/.test(node?.type ?? '');
const methodOf = (callee: Node): string | undefined =>
  isMember(callee) && !callee.computed ? nameIn(callee.property) : undefined;

const CHANGES_A_LIST = /^(?:shift|unshift|pop|push|splice|reverse|sort|fill)$/;
/** What leaves a value the answer: as it is, or inside another. */
const CARRIES =
  /^(?:(?:Await|Yield|Object|Array|Conditional|Logical|Sequence|Call|New)Expression|ObjectProperty|SpreadElement)$/;

/** Undefined for native code and for a class. */
export function shapeOf(text: string): Shape | undefined {
  if (text.length > MAX_PARSED_LENGTH || /^class\b/.test(text)) return undefined;
  const tree = Tree.of(`(${text}\n)`) ?? Tree.of(`(class {${text}\n})`);
  const fn = tree?.nodes.find(isFunction);
  return tree && fn && new FunctionText(tree, fn).shape();
}

class FunctionText {
  private readonly variables: Variables;

  constructor(
    private readonly tree: Tree,
    private readonly fn: FunctionNode,
  ) {
    this.variables = variablesOf(tree);
  }

  shape(): Shape {
    const { free } = this.variables;
    const { params, body, type } = this.fn;
    const { text } = this.tree;
    // V8 places an arrow function at its start, and any other at the bracket of its parameters.
    const { start } = spanOf(this.fn);
    const place = type === 'ArrowFunctionExpression' ? start : text.lastIndexOf('(', spanOf(params[0] ?? body).start);
    const [first] = params.flatMap(declaredBy);
    return {
      leadToParameter: first && text.slice(place, spanOf(first).start),
      leadToBody: text.slice(place, spanOf(body).start),
      parameters: parametersOf(this.tree, this.fn),
      usesArguments: free.some((node) => this.isArguments(node)),
      freeNames: [...new Set(free.map(({ name }) => name))],
      forwards: this.tree.nodes.filter(isCall).flatMap((call) => this.forwardOf(call) ?? []),
    };
  }

  private forwardOf(call: CallExpression): Forward | undefined {
    const { callee, list } = invocationOf(call);
    const path = callee && this.pathOf(callee);
    if (!path) return undefined;
    const last = list.at(-1);
    const restFrom = last?.type === 'SpreadElement' ? this.restIndexOf(last.argument) : undefined;
    const named = restFrom === undefined ? list : list.slice(0, -1);
    // After any other spread, no argument has a known place.
    if (named.some((argument) => argument?.type === 'SpreadElement')) return undefined;
    const role = this.isSole(call) ? 'sole' : this.isReturned(call) ? 'returned' : undefined;
    if (!role && restFrom === undefined) return undefined;
    return { ...path, passed: named.map((argument) => this.indexOf(argument)), restFrom, role };
  }

  private pathOf(node: Node, depth = 0): Path | undefined {
    if (node.type === 'ThisExpression') return this.isOwnThis(node) ? { root: 'this', steps: [] } : undefined;
    if (node.type === 'SequenceExpression') return this.pathOf(node.expressions.at(-1) as Node, depth);
    if (node.type === 'Identifier') {
      const local = this.variables.of(node);
      if (!local) return { root: node.name, steps: [] };
      const declarator = this.tree.parentOf(local.uses[0]?.node as Node);
      const value = declarator?.type === 'VariableDeclarator' && !this.isChanged(local) && declarator.init;
      return value && depth < 3 ? this.pathOf(value, depth + 1) : undefined;
    }
    const from = (object: Node, step: Step | undefined): Path | undefined => {
      const path = step && this.pathOf(object, depth);
      return path && step && { ...path, steps: [...path.steps, step] };
    };
    const variableIn = (key: Node | undefined, inMap?: boolean): Step | undefined =>
      key?.type === 'Identifier' && !this.variables.of(key) ? { variable: key.name, inMap } : undefined;
    if (isCall(node) && isMember(node.callee) && methodOf(node.callee) === 'get')
      return from(node.callee.object, variableIn(node.arguments[0], true));
    if (!isMember(node)) return undefined;
    const key = node.computed && node.property.type === 'Identifier' ? undefined : nameIn(node.property);
    return from(node.object, key === undefined ? variableIn(node.property) : { key });
  }

  /** Of the parameter that this names, if it still holds what was given. */
  private indexOf(node: Node | null, isRest = false): number | undefined {
    const variable = node && this.variables.of(node);
    if (!variable || this.isChanged(variable)) return undefined;
    const index = this.fn.params.findIndex((parameter) => {
      if (parameter.type === 'RestElement') return isRest && this.variables.of(parameter.argument) === variable;
      return (
        !isRest && this.variables.of(parameter.type === 'AssignmentPattern' ? parameter.left : parameter) === variable
      );
    });
    return index < 0 ? undefined : index;
  }

  /** Where in the function's arguments this list begins. */
  private restIndexOf(list: Node): number | undefined {
    if (this.isArguments(list)) return 0;
    if (!isCall(list) || !isMember(list.callee) || methodOf(list.callee) !== 'slice') return this.indexOf(list, true);
    const [skipped, end] = list.arguments;
    const whole = this.restIndexOf(list.callee.object);
    return whole !== undefined && skipped?.type === 'NumericLiteral' && !end ? whole + skipped.value : undefined;
  }

  private isArguments(node: Node): boolean {
    return node.type === 'Identifier' && node.name === 'arguments' && this.isOwnThis(node);
  }

  /** No function between it and the outer one has a `this` and `arguments` of its own. */
  private isOwnThis(node: Node): boolean {
    const isBetween = (outer: Node): boolean =>
      outer !== this.fn && isFunction(outer) && outer.type !== 'ArrowFunctionExpression';
    return !this.tree.ancestorsOf(node).some(isBetween);
  }

  private isChanged({ uses }: Variable): boolean {
    const isRest = this.tree.parentOf(uses[0]?.node as Node)?.type === 'RestElement';
    const isAssigned = (node: Node): boolean => {
      const parent = this.tree.parentOf(node) as Node;
      if (parent.type === 'UpdateExpression' || (parent.type === 'AssignmentExpression' && parent.left === node))
        return true;
      if (/Pattern$|^ObjectProperty$|^RestElement$/.test(parent.type)) return isAssigned(parent);
      const isOfRest = isRest && isMember(parent) && parent.object === node;
      return isOfRest && (CHANGES_A_LIST.test(methodOf(parent) ?? '') || isAssigned(parent));
    };
    return uses.some(({ node }) => isAssigned(node));
  }

  private isSole(node: Node): boolean {
    const parent = this.tree.parentOf(node) as Node;
    if (parent === this.fn) return true;
    const addsNothing =
      /^(?:AwaitExpression|(?:Expression|Return)Statement)$/.test(parent.type) ||
      (parent.type === 'UnaryExpression' && parent.operator === 'void') ||
      (parent.type === 'BlockStatement' && parent.body.length === 1) ||
      (parent.type === 'TryStatement' && parent.block === node);
    return addsNothing && this.isSole(parent);
  }

  private isReturned(node: Node, depth = 0): boolean {
    const parent = this.tree.parentOf(node) as Node;
    if (parent.type === 'ReturnStatement' || parent.type === 'ArrowFunctionExpression') return true;
    if (parent.type === 'VariableDeclarator' || parent.type === 'AssignmentExpression') {
      const kept = this.variables.of(parent.type === 'VariableDeclarator' ? parent.id : parent.left);
      const reads = kept?.uses.filter((use) => this.tree.parentOf(use.node) !== parent) ?? [];
      return depth < 2 && reads.some((use) => this.isReturned(use.node, depth + 1));
    }
    if (parent.type === 'ConditionalExpression' && parent.test === node) return false;
    const carries = CARRIES.test(parent.type) || /^(?:then|catch|finally)$/.test(methodOf(parent) ?? '');
    return carries && this.isReturned(parent, depth);
  }
}

/** Sees through `call`, `apply` and `Reflect.apply`. */
function invocationOf({ callee, arguments: given }: CallExpression): { callee?: Node; list: (Node | null)[] } {
  const method = methodOf(callee);
  if (!isMember(callee) || (method !== 'call' && method !== 'apply')) return { callee, list: given };
  const [target, receiver, ...rest] = nameIn(callee.object) === 'Reflect' ? given : [callee.object, ...given];
  if (receiver?.type === 'SpreadElement') return { list: [] };
  const [list] = rest;
  if (method === 'call' || !list) return { callee: target, list: rest };
  const spread = { type: 'SpreadElement', argument: list } as Node;
  return { callee: target, list: list.type === 'ArrayExpression' ? list.elements : [spread] };
}
