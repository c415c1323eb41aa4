import type { Protocol } from 'devtools-protocol';
import { messageOf } from '../../../ipc/envelope.js';
import type { Deadline } from '../../../shared/deadline.js';
import { Failure } from '../../../shared/failure.js';
import { uniqueId } from '../../../shared/lazyCrypto.js';
import { OWN_SCRIPT_COMMENT } from '../../../shared/scriptNames.js';
import type { Commands, SendCommand } from '../../core/pages/devtoolsSession.js';
import type { Page } from '../../core/pages/page.js';
import { pageBusy } from '../../core/pages/pageFailures.js';
import type { Inspector } from './inspector/inspector.page.js';
import INSPECTOR_SOURCE from './inspector/inspector.page.js?bundle';
import { INSPECTOR_KEY } from './inspector/key.js';

const INSPECTOR = `globalThis[Symbol.for(${JSON.stringify(INSPECTOR_KEY)})]`;
const CALL = `function (method, ...args) { return ${INSPECTOR}[method](...args); }`;

/** A node of a page. Chromium never gives its id to another node of the same process. */
export class Handle {
  constructor(
    readonly frameId: string,
    readonly backendNodeId: number,
    /** For an `<iframe>`, the frame inside it. */
    readonly innerFrameId?: string,
  ) {}
}

/** A command was refused, most often because its frame or node went away just then. */
export class ProtocolError extends Error {}

type Method = keyof Inspector;
type Sent<Values> = { [Index in keyof Values]: NonNullable<Values[Index]> extends Node ? Handle : Values[Index] };
type Arguments<Name extends Method> =
  Sent<Parameters<Inspector[Name]>> extends infer List extends unknown[] ? List : never;
type Result<Name extends Method> = Awaited<ReturnType<Inspector[Name]>>;

export interface Frames {
  top: string;
  /** Those in the page's own process, each with its parent, the top one first. */
  parents: Map<string, string | undefined>;
}

/** One look at one document, through the inspector in each of its frames. */
export class Dom {
  private readonly objectGroup = uniqueId();
  private readonly worlds = new Map<string, Promise<number>>();
  private tree?: Promise<Frames>;
  /** For each frame, the moment of the latest `reading`. */
  readonly readAt = new Map<string, number>();

  constructor(
    readonly page: Page,
    readonly deadline: Deadline,
  ) {}

  readonly send: SendCommand = (method, ...params) => {
    const { page, deadline } = this;
    const sent = page.devtools.send(method, ...params).catch((error: unknown) => {
      throw error instanceof Failure ? error : new ProtocolError(messageOf(error));
    });
    return page.during(sent, deadline, () => {
      page.markOverdue();
      return pageBusy(page.id, deadline.ms);
    });
  };

  frames(): Promise<Frames> {
    const flatten = ({ frame, childFrames = [] }: Protocol.Page.FrameTree): [string, string | undefined][] => [
      [frame.id, frame.parentId],
      ...childFrames.flatMap(flatten),
    ];
    return (this.tree ??= this.send('Page.getFrameTree').then(({ frameTree }) => ({
      top: frameTree.frame.id,
      parents: new Map([...flatten(frameTree), [frameTree.frame.id, undefined]]),
    })));
  }

  /** Runs `read` while the inspector notes what each element means, so that a later action can tell if that has changed. */
  async reading<Result>(read: () => Promise<Result>): Promise<Result> {
    const frameIds = [...(await this.frames()).parents.keys()];
    try {
      await Promise.all(
        frameIds.map(async (frameId) => this.readAt.set(frameId, await this.call(frameId, 'beginReading'))),
      );
      return await read();
    } finally {
      for (const frameId of frameIds) this.call(frameId, 'endReading').catch(() => {});
    }
  }

  /** The `<iframe>` elements around a frame, from the inside out. */
  async ownersOf(frameId: string): Promise<Handle[]> {
    const parent = (await this.frames()).parents.get(frameId);
    if (!parent) return [];
    const { backendNodeId } = await this.send('DOM.getFrameOwner', { frameId });
    return [new Handle(parent, backendNodeId, frameId), ...(await this.ownersOf(parent))];
  }

  /** What a selector of this frame needs before it. */
  async prefixOf(frameId: string): Promise<string> {
    const selectors = await Promise.all((await this.ownersOf(frameId)).map((owner) => this.on(owner, 'selectorOf')));
    return selectors.reduce((inner, selector) => `${selector} >>> ${inner}`, '');
  }

  /** Calls the inspector in a frame. */
  async call<Name extends Method>(frameId: string, method: Name, ...args: Arguments<Name>): Promise<Result<Name>> {
    return (await this.invoke(frameId, method, args, { returnByValue: true })).value as Result<Name>;
  }

  async inTop<Name extends Method>(method: Name, ...args: Arguments<Name>): Promise<Result<Name>> {
    return this.call((await this.frames()).top, method, ...args);
  }

  /** For a method that takes an element first. */
  on<Name extends Method>(
    handle: Handle,
    method: Name,
    ...rest: Arguments<Name> extends [unknown?, ...infer Rest] ? Rest : never
  ): Promise<Result<Name>> {
    return this.call(handle.frameId, method, ...([handle, ...(rest as unknown[])] as Arguments<Name>));
  }

  /** For a method that returns elements. Undefined if it returned anything else. */
  async find<Name extends Method>(
    frameId: string,
    method: Name,
    ...args: Arguments<Name>
  ): Promise<Handle[] | undefined> {
    const { deepSerializedValue: list } = await this.invoke(frameId, method, args, {
      serializationOptions: { serialization: 'deep', maxDepth: 1 },
    });
    if (list?.type !== 'array') return undefined;
    const nodes = list.value as { value: { backendNodeId: number; frameId?: string } }[];
    return nodes.map(({ value }) => new Handle(frameId, value.backendNodeId, value.frameId));
  }

  /** For tidying up, which must not wait for a page that hangs. */
  post<Name extends keyof Commands>(method: Name, ...params: Commands[Name]['paramsType']): void {
    if (!this.page.contents.isDestroyed()) this.page.devtools.send(method, ...params).catch(() => {});
  }

  release(): void {
    this.post('Runtime.releaseObjectGroup', { objectGroup: this.objectGroup });
  }

  private async invoke(
    frameId: string,
    method: Method,
    args: unknown[],
    options: Partial<Protocol.Runtime.CallFunctionOnRequest>,
  ): Promise<Protocol.Runtime.RemoteObject> {
    const { objectGroup } = this;
    const executionContextId = await this.worldOf(frameId);
    const toArgument = async (value: unknown): Promise<Protocol.Runtime.CallArgument> => {
      if (!(value instanceof Handle)) return { value };
      const { backendNodeId } = value;
      const { object } = await this.send('DOM.resolveNode', { backendNodeId, executionContextId, objectGroup });
      if (!object.objectId) throw new ProtocolError('The node is not in its frame any more.');
      return { objectId: object.objectId };
    };
    const { result, exceptionDetails } = await this.send('Runtime.callFunctionOn', {
      ...options,
      functionDeclaration: CALL,
      arguments: await Promise.all([method, ...args].map(toArgument)),
      executionContextId,
      objectGroup,
      awaitPromise: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result;
  }

  private worldOf(frameId: string): Promise<number> {
    const world = this.worlds.get(frameId) ?? this.enter(frameId);
    this.worlds.set(frameId, world);
    return world;
  }

  /** Chromium keeps one world of a name for each frame. */
  private async enter(frameId: string): Promise<number> {
    const world = await this.send('Page.createIsolatedWorld', { frameId, worldName: 'electron-dev-harness' });
    const contextId = world.executionContextId;
    const { result } = await this.send('Runtime.evaluate', { contextId, expression: `Boolean(${INSPECTOR})` });
    if (!result.value)
      await this.send('Runtime.evaluate', { contextId, expression: `${INSPECTOR_SOURCE};0${OWN_SCRIPT_COMMENT}` });
    return contextId;
  }
}
