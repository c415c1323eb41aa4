// Which variable each name in a text stands for.
import type { Identifier, Node } from '@babel/types';
import { perObject } from '../../../shared/perObject.js';
import { declaredBy, forEachChild, holds, isFunction, type Tree } from './tree.js';

export interface Scope {
  node: Node;
  outer?: Scope;
  /** The function, or the program, that it is part of. */
  owner: Node;
  variables: Map<string, Variable>;
}

export interface Variable {
  name: string;
  scope: Scope;
  /** It is a parameter or the variable of a loop, so the same code runs with many values of it. */
  varies: boolean;
  /** For an import of one export: that export's name. */
  imported?: string;
  /** Each place that names it, with its declaration unless that is an import. */
  uses: Use[];
}

interface Use {
  node: Identifier;
  scope: Scope;
}

const OPENS_SCOPE =
  /^(?:(?:Block|For|ForIn|ForOf|Switch)Statement|CatchClause|ClassExpression|StaticBlock|TSModuleBlock)$/;
const ONLY_TYPES = /^TS(?:Interface|TypeAlias|Declare|TypeAnnotation|TypeParameter|IndexSignature)/;
const NAMES_NO_VARIABLE = new Set(['label', 'meta', 'exported', 'typeAnnotation', 'implements']);

export class Variables {
  /** The places that name something from outside the text. */
  readonly free: Identifier[] = [];
  private readonly scopes: Scope[] = [];
  private readonly named = new Map<Node, Variable>();
  private readonly uses: Use[] = [];

  constructor(private readonly tree: Tree) {
    this.visit(tree.root, this.open(tree.root));
    for (const use of this.uses) {
      const variable = lookUp(use.node.name, use.scope);
      variable?.uses.push(use);
      if (variable) this.named.set(use.node, variable);
      else this.free.push(use.node);
    }
  }

  of(node: Node): Variable | undefined {
    return this.named.get(node);
  }

  /** Innermost first. */
  scopesAt(offset: number): Scope[] {
    return this.scopes.filter(({ node, outer }) => !outer || holds(node, offset)).reverse();
  }

  private open(node: Node, outer?: Scope): Scope {
    const scope = { node, outer, owner: outer && !isFunction(node) ? outer.owner : node, variables: new Map() };
    this.scopes.push(scope);
    return scope;
  }

  private visit(node: Node, outer: Scope): void {
    if (node.type === 'Identifier') return void this.uses.push({ node, scope: outer });
    if (node.type === 'PrivateName' || node.type === 'MetaProperty' || ONLY_TYPES.test(node.type)) return;
    const scope = isFunction(node) || OPENS_SCOPE.test(node.type) ? this.open(node, outer) : outer;
    this.declare(node, scope, outer);
    if (node.type === 'ImportDeclaration' || (node.type === 'ExportNamedDeclaration' && node.source)) return;
    forEachChild(node, (child, field) => {
      const isKey = (field === 'key' || field === 'property') && !('computed' in node && node.computed);
      if (isKey || NAMES_NO_VARIABLE.has(field) || (node.type === 'TSEnumMember' && field === 'id')) return;
      this.visit(child, node.type === 'FunctionDeclaration' && field === 'id' ? outer : scope);
    });
  }

  private declare(node: Node, scope: Scope, outer: Scope): void {
    const add = (pattern: Node | null | undefined, to: Scope, more?: Partial<Variable>): void => {
      for (const { name } of declaredBy(pattern))
        if (!to.variables.has(name)) to.variables.set(name, { name, scope: to, varies: false, uses: [], ...more });
    };
    if (isFunction(node)) for (const parameter of node.params) add(parameter, scope, { varies: true });
    switch (node.type) {
      case 'FunctionDeclaration':
      case 'ClassDeclaration':
      case 'TSEnumDeclaration':
        return add(node.id, outer);
      case 'FunctionExpression':
      case 'ClassExpression':
        return add(node.id, scope);
      case 'CatchClause':
        return add(node.param, scope);
      case 'VariableDeclaration': {
        let home = scope;
        while (node.kind === 'var' && home.node !== home.owner) home = home.outer as Scope;
        const varies = this.tree.parentOf(node)?.type.startsWith('For');
        for (const { id } of node.declarations) add(id, home, { varies });
        return;
      }
      case 'ImportDeclaration':
        for (const each of node.specifiers) add(each.local, scope, { imported: exportNamedBy(each) });
    }
  }
}

export const variablesOf = perObject((tree: Tree) => new Variables(tree));

const lookUp = (name: string, scope: Scope | undefined): Variable | undefined =>
  scope && (scope.variables.get(name) ?? lookUp(name, scope.outer));

/** The name in an identifier or a string. */
export const nameIn = (node: Node | null | undefined): string | undefined =>
  node?.type === 'Identifier' ? node.name : node?.type === 'StringLiteral' ? node.value : undefined;

/** Undefined for an import of a whole module. */
export function exportNamedBy(specifier: Node): string | undefined {
  if (specifier.type === 'ImportSpecifier') return nameIn(specifier.imported);
  return specifier.type === 'ImportDefaultSpecifier' ? 'default' : undefined;
}

/** As in `{ name }` or `{ name = 1 }`, where it is a key too. */
export function isShorthand(tree: Tree, node: Node): boolean {
  const parent = tree.parentOf(node);
  if (parent?.type === 'AssignmentPattern' && parent.left === node) return isShorthand(tree, parent);
  return parent?.type === 'ObjectProperty' && parent.shorthand;
}
