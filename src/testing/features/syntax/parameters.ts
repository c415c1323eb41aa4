import type { Function as FunctionNode, Node } from '@babel/types';
import { nodesIn, spanOf, type Tree } from './tree.js';
import { nameIn, variablesOf } from './variables.js';

export interface Parameter {
  /** Or its pattern, such as `{ id, force = false }`. */
  name: string;
  type?: string;
  /** The text of its default value. */
  fallback?: string;
  isOptional?: boolean;
  isRest?: boolean;
  /** The fields that the function reads of it. */
  fields?: string[];
  /** The names in its type, and the file in which they have their meaning. */
  typeNames?: { path: string; names: string[] };
}

/** Without TypeScript's `this`, which is no argument. */
export function parametersOf(tree: Tree, { params }: FunctionNode, path?: string): Parameter[] {
  return params.filter((node) => nameIn(node) !== 'this').map((node) => parameterOf(tree, node, path));
}

function parameterOf(tree: Tree, node: Node, path: string | undefined): Parameter {
  if (node.type === 'TSParameterProperty') return parameterOf(tree, node.parameter, path);
  if (node.type === 'AssignmentPattern') {
    const fallback = tree.inOneLine({ start: spanOf(node.left).end, end: spanOf(node).end }).replace(/^=\s*/, '');
    return { ...parameterOf(tree, node.left, path), fallback };
  }
  const annotation = 'typeAnnotation' in node ? (node.typeAnnotation ?? undefined) : undefined;
  const { start, end } = spanOf(node.type === 'RestElement' ? node.argument : node);
  const written = tree.inOneLine({ start, end: Math.min(end, annotation?.start ?? end) });
  return {
    name: nameIn(node) ?? written.replace(/\?$/, ''),
    type: annotation && tree.inOneLine(spanOf(annotation)).replace(/^:\s*/, ''),
    isOptional: ('optional' in node && node.optional === true) || undefined,
    isRest: node.type === 'RestElement' || undefined,
    fields: fieldsReadOf(tree, node),
    typeNames: annotation && path ? { path, names: typeNamesIn(tree, annotation) } : undefined,
  };
}

/** As `input.id` or `const { id } = input`. A method or a `length` tells of a string or a list, and is no field. */
function fieldsReadOf(tree: Tree, parameter: Node): string[] {
  const fields = variablesOf(tree)
    .of(parameter)
    ?.uses.flatMap(({ node }) => {
      const parent = tree.parentOf(node) as Node;
      if (parent.type === 'VariableDeclarator' && parent.id.type === 'ObjectPattern')
        return parent.id.properties.flatMap((each) => ('key' in each && !each.computed && nameIn(each.key)) || []);
      if (!('property' in parent && 'computed' in parent) || parent.computed) return [];
      const user = tree.parentOf(parent) as Node;
      const isRead =
        !('callee' in user && user.callee === parent) &&
        !(user.type === 'AssignmentExpression' && user.left === parent);
      return (isRead && nameIn(parent.property)) || [];
    });
  return [...new Set(fields)].filter((field) => field !== 'length');
}

/** Such as `Note`, `Api.Note` or, for `typeof schema`, `schema`. Those that a `<T>` around them brings in are left out. */
export function typeNamesIn(tree: Tree, within: Node): string[] {
  const names = nodesIn(within).flatMap((node) => {
    const name =
      (node.type === 'TSTypeReference' && node.typeName) ||
      (node.type === 'TSExpressionWithTypeArguments' && node.expression) ||
      (node.type === 'TSTypeQuery' && node.exprName);
    if (!name) return [];
    const text = tree.text.slice(spanOf(name).start, spanOf(name).end);
    return tree.ancestorsOf(node).some((outer) => bringsIn(outer, text)) ? [] : text;
  });
  return [...new Set(names)];
}

function bringsIn(node: Node, name: string): boolean {
  const declared = (node as { typeParameters?: Node | null }).typeParameters;
  return declared?.type === 'TSTypeParameterDeclaration' && declared.params.some((each) => each.name === name);
}
