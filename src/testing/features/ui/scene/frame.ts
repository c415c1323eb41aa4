import type { Protocol } from 'devtools-protocol';
import { messageOf } from '../../../../ipc/envelope.js';
import type { Deadline } from '../../../../shared/deadline.js';
import { Failure } from '../../../../shared/failure.js';
import { uniqueId } from '../../../../shared/lazyCrypto.js';
import { OWN_SCRIPT_COMMENT } from '../../../../shared/scriptNames.js';
import type { Commands, SendCommand } from '../../../core/pages/commands.js';
import type { DevtoolsSession } from '../../../core/pages/devtoolsSession.js';
import type { FrameSession } from '../../../core/pages/frameSession.js';
import type { Page } from '../../../core/pages/page.js';
import { pageBusy } from '../../../core/pages/pageFailures.js';
import type { Inspector } from '../inspector/inspector.page.js';
import INSPECTOR_SOURCE from '../inspector/inspector.page.js?bundle';
import { INSPECTOR_KEY, type Packed } from '../inspector/protocol.js';

const INSPECTOR = `globalThis[Symbol.for(${JSON.stringify(INSPECTOR_KEY)})]`;
/** Each document numbers its elements in a range of its own, so no id ever means a second element. */
const IDS_A_DOCUMENT = 2 ** 30;
let documents = 0;

/** A command was refused, most often because its frame or element went away just then. */
export class ProtocolError extends Error {}

type Method = keyof Inspector;
type AsHandles<Value> = Value extends Element ? Handle : Value extends Element[] ? Handle[] : Value;
type Sent<Values> = { [Index in keyof Values]: AsHandles<Values[Index]> };
type Arguments<Name extends Method> =
  Sent<Parameters<Inspector[Name]>> extends infer List extends unknown[] ? List : never;
type Result<Name extends Method> = AsHandles<Awaited<ReturnType<Inspector[Name]>>>;

/** An element of a frame. */
export class Handle {
  constructor(
    readonly frame: Frame,
    readonly id: number,
  ) {}

  /** For a method of the inspector that takes an element first. */
  call<Name extends Method>(
    method: Name,
    ...rest: Arguments<Name> extends [unknown?, ...infer Rest] ? Rest : never
  ): Promise<Result<Name>> {
    return this.frame.call(method, ...([this, ...(rest as unknown[])] as Arguments<Name>));
  }

  /** Matches it alone, in its page. */
  async selector(): Promise<string> {
    return (await this.frame.prefix()) + (await this.call('selectorOf'));
  }
}

/** The way to one process of a page, for as long as a request may take. */
export class Link {
  readonly frames: Frame[] = [];

  constructor(
    readonly page: Page,
    readonly deadline: Deadline,
    readonly session: DevtoolsSession | FrameSession = page.devtools,
  ) {}

  readonly send: SendCommand = (method, ...params) => this.awaited(this.session.send(method, ...params));

  /** For what needs no answer, such as tidying up, which must not wait for a page that hangs. */
  readonly post = <Name extends keyof Commands>(method: Name, ...params: Commands[Name]['paramsType']): void => {
    if (!this.page.contents.isDestroyed()) this.session.send(method, ...params).catch(() => {});
  };

  awaited<Answer>(command: Promise<Answer>): Promise<Answer> {
    const { page, deadline } = this;
    const sent = command.catch((error: unknown) => {
      throw error instanceof Failure ? error : new ProtocolError(messageOf(error));
    });
    return page.during(sent, deadline, () => {
      page.markOverdue();
      return pageBusy(page.id, deadline.ms);
    });
  }

  /** The protocol keeps the objects that it names alive, until their group is released. */
  async withObjects<Answer>(work: (objectGroup: string) => Promise<Answer>): Promise<Answer> {
    const objectGroup = uniqueId();
    return work(objectGroup).finally(() => this.post('Runtime.releaseObjectGroup', { objectGroup }));
  }
}

/** One document, through the inspector that runs in it. */
export class Frame {
  /** The `<iframe>` or `<webview>` around it. */
  owner?: Handle;
  /** The moment at which its elements were last noted. */
  readAt?: number;

  private constructor(
    readonly link: Link,
    readonly id: string,
    private readonly contextId: number,
  ) {}

  /** Chromium keeps one world of a name for each frame. */
  static async enter(link: Link, frameId: string): Promise<Frame> {
    const world = await link.send('Page.createIsolatedWorld', { frameId, worldName: 'electron-dev-harness' });
    const contextId = world.executionContextId;
    const run = (expression: string): Promise<Protocol.Runtime.EvaluateResponse> =>
      link.send('Runtime.evaluate', { contextId, expression });
    if (!(await run(`Boolean(${INSPECTOR})`)).result.value)
      await run(
        `if (!${INSPECTOR}) {${INSPECTOR_SOURCE};${INSPECTOR}.numberFrom(${++documents * IDS_A_DOCUMENT})}${OWN_SCRIPT_COMMENT}`,
      );
    return new Frame(link, frameId, contextId);
  }

  get page(): Page {
    return this.link.page;
  }

  /** The top frame of its page, which takes that page's input. */
  get top(): Frame {
    return this.owner?.frame.page === this.page ? this.owner.frame.top : this;
  }

  /** The elements around it, from the inside out, those of a page around a webview too. */
  get owners(): Handle[] {
    return this.owner ? [this.owner, ...this.owner.frame.owners] : [];
  }

  /** What a selector of this frame needs before it, in its page. */
  async prefix(): Promise<string> {
    return this.owner && this !== this.top ? `${await this.owner.selector()} >>> ` : '';
  }

  call<Name extends Method>(method: Name, ...args: Arguments<Name>): Promise<Result<Name>> {
    return this.invoke(method, args) as Promise<Result<Name>>;
  }

  /** For tidying up, which may come too late. */
  post<Name extends Method>(method: Name, ...args: Arguments<Name>): void {
    this.call(method, ...args).catch(() => {});
  }

  /** For a method that takes nodes which only the protocol knows, and their ids. One of another frame may be undefined. */
  callWithNodes<Name extends 'openShadowRoots' | 'nameNodes' | 'ownElement'>(
    method: Name,
    backendNodeIds: number[],
  ): Promise<Result<Name>> {
    return this.link.withObjects(async (objectGroup) => {
      const resolve = (backendNodeId: number): Promise<Protocol.Runtime.CallArgument> =>
        this.link.send('DOM.resolveNode', { backendNodeId, executionContextId: this.contextId, objectGroup }).then(
          ({ object: { objectId } }) => ({ objectId }),
          () => ({}),
        );
      return this.invoke(method, [backendNodeIds], await Promise.all(backendNodeIds.map(resolve))) as Result<Name>;
    });
  }

  /** How the protocol names an element, or with none, the document. */
  async objectOf(objectGroup: string, element?: Handle): Promise<string> {
    const expression = element ? `${INSPECTOR}.elementWithId(${element.id})` : 'document';
    const { result } = await this.link.send('Runtime.evaluate', { contextId: this.contextId, expression, objectGroup });
    if (!result.objectId) throw new ProtocolError('The element is gone.');
    return result.objectId;
  }

  private async invoke(method: Method, args: unknown[], nodes: Protocol.Runtime.CallArgument[] = []): Promise<unknown> {
    const { result, exceptionDetails } = await this.link.send('Runtime.callFunctionOn', {
      functionDeclaration: `function (...call) { return ${INSPECTOR}?.answer(...call); }`,
      arguments: [{ value: method }, { value: JSON.stringify(args.map(pack)) }, ...nodes],
      executionContextId: this.contextId,
      awaitPromise: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    if (typeof result.value !== 'string') throw new ProtocolError('The element is gone.');
    const { value, element, elements } = JSON.parse(result.value) as Packed;
    return element ? new Handle(this, element) : (elements?.map((id) => new Handle(this, id)) ?? value);
  }
}

function pack(value: unknown): Packed {
  if (value instanceof Handle) return { element: value.id };
  return Array.isArray(value) && value[0] instanceof Handle ? { elements: value.map(({ id }) => id) } : { value };
}

/** Asks each frame about its own elements, and joins the answers. */
export async function perFrame<Answer>(
  elements: Handle[],
  ask: (frame: Frame, own: Handle[]) => Promise<Answer[]>,
): Promise<Answer[]> {
  const groups = Map.groupBy(elements, ({ frame }) => frame);
  return (await Promise.all(Array.from(groups, ([frame, own]) => ask(frame, own)))).flat();
}
