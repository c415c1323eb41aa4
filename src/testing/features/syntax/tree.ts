import { parse, type ParserOptions, type ParserPlugin } from '@babel/parser';
import type { Function as FunctionNode, Identifier, Node } from '@babel/types';
import { orUndefined } from '../../../shared/orUndefined.js';
import { isObject } from '../../../shared/values/peek.js';

export interface Span {
  start: number;
  end: number;
}

export const spanOf = ({ start, end }: Node): Span => ({ start: start as number, end: end as number });

export const holds = (node: Node, offset: number): boolean => spanOf(node).start <= offset && offset < spanOf(node).end;

const FUNCTION = /^(?:Function(?:Declaration|Expression)|ArrowFunctionExpression|(?:Object|Class|ClassPrivate)Method)$/;
export const isFunction = (node: Node | undefined): node is FunctionNode => FUNCTION.test(node?.type ?? '');

/** Each node directly below this one, with the field that holds it. It runs for every node, so it makes no lists. */
export function forEachChild(node: Node, use: (child: Node, field: string) => void): void {
  for (const field of Object.keys(node)) {
    const value: unknown = node[field as keyof Node];
    if (isNode(value)) use(value, field);
    else if (Array.isArray(value)) for (const item of value) if (isNode(item)) use(item, field);
  }
}

const isNode = (value: unknown): value is Node => isObject(value) && typeof (value as Node).type === 'string';

/** It and all below it, outer ones first. */
export function nodesIn(node: Node, found: Node[] = []): Node[] {
  found.push(node);
  forEachChild(node, (child) => nodesIn(child, found));
  return found;
}

/** The variables that a parameter, or the left of a declaration, brings in. */
export function declaredBy(pattern: Node | null | undefined): Identifier[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern];
    case 'ObjectPattern':
      return pattern.properties.flatMap((each) => declaredBy(each.type === 'RestElement' ? each : each.value));
    case 'ArrayPattern':
      return pattern.elements.flatMap(declaredBy);
    case 'AssignmentPattern':
      return declaredBy(pattern.left);
    case 'RestElement':
      return declaredBy(pattern.argument);
    case 'TSParameterProperty':
      return declaredBy(pattern.parameter);
    default:
      return [];
  }
}

/** A parsed text. */
export class Tree {
  /** Outer ones first. */
  readonly nodes: Node[] = [];
  private readonly parents = new Map<Node, Node>();

  private constructor(
    readonly text: string,
    readonly root: Node,
    private readonly comments: Span[],
  ) {
    const visit = (node: Node): void => {
      this.nodes.push(node);
      forEachChild(node, (child) => {
        this.parents.set(child, node);
        visit(child);
      });
    };
    visit(root);
  }

  /** Undefined if it does not parse. What is wrong only for want of the code around it, such as `super`, is let pass. */
  static of(text: string, options?: ParserOptions): Tree | undefined {
    return orUndefined(() => {
      const { program, comments } = parse(text, {
        sourceType: 'unambiguous',
        allowAwaitOutsideFunction: true,
        attachComment: false,
        errorRecovery: true,
        ...options,
      });
      return new Tree(text, program as Node, (comments ?? []) as Span[]);
    });
  }

  /** In the language that the path tells. Of a Vue or Svelte file, its scripts. */
  static ofFile(text: string, path: string): Tree | undefined {
    const isComponent = /\.(?:vue|svelte)$/.test(path);
    const language: ParserPlugin[] =
      isComponent || /\.[cm]?ts$/.test(path) ? ['typescript'] : path.endsWith('.tsx') ? ['typescript', 'jsx'] : ['jsx'];
    const code = isComponent ? text.replace(AROUND_SCRIPTS, (markup) => markup.replace(/./g, ' ')) : text;
    const parseWith = (decorators: ParserPlugin): Tree | undefined =>
      Tree.of(code, { plugins: [...language, decorators, 'decoratorAutoAccessors'] });
    return parseWith('decorators-legacy') ?? parseWith('decorators');
  }

  parentOf(node: Node): Node | undefined {
    return this.parents.get(node);
  }

  /** Innermost first. */
  ancestorsOf(node: Node): Node[] {
    const parent = this.parentOf(node);
    return parent ? [parent, ...this.ancestorsOf(parent)] : [];
  }

  /** Its text on one line, without comments. */
  inOneLine({ start, end }: Span): string {
    let text = '';
    let from = start;
    for (const comment of this.comments) {
      if (comment.start < start || comment.end > end) continue;
      text += this.text.slice(from, comment.start);
      from = comment.end;
    }
    return (text + this.text.slice(from, end))
      .replace(
        /([^\s{[(<,;:|&=?])\s*\n\s*(?=(?:readonly )?(?:[\w$]+|'[^'\n]*'|"[^"\n]*"|\[[^\]\n]*\])\??[:(])/g,
        '$1; ',
      )
      .replace(/[,;]?\s*\n\s*(?=\})/g, ' ')
      .replace(/(?<=[=:])\s*\n\s*\|\s*|\s*\n\s*/g, ' ')
      .trim();
  }
}

const AROUND_SCRIPTS = /(?:^|<\/script>)[^]*?(?:<script\b(?:"[^"]*"|[^">])*>|$)/g;
