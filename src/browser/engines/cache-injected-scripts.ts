// Playwright sends a library of 330 KB to each document in which it looks for an element, and Chrome compiles it again
// every time, since the document's options are part of the source. That takes a sixth of a short flow's time.
// Here the options become an argument, and a tab keeps the library for the isolated worlds of its later documents.
import type { Browser } from 'playwright-core';
import { internalsOf } from './playwright-internals.ts';

interface Command {
  id: number;
  sessionId?: string;
  method: string;
  params?: { expression?: string; contextId?: number; worldName?: string };
}

interface Reply {
  id?: number;
  result?: { result?: { type: string } };
}

interface Session {
  send(method: string, params: object): Promise<unknown>;
}

interface Internals {
  _connection: {
    _transport: { send(command: object): void; onmessage(reply: Reply): void };
    _sessions: Map<string | undefined, Session>;
  };
}

/** A command that injects the library. `create` is the source of a function that takes the options. */
interface Injection {
  command: Command;
  create: string;
  options: { isUtilityWorld?: boolean };
}

const CONSTRUCTOR_CALL = 'return new (module.exports.InjectedScript())(globalThis, ';
/** The rest of the source, after `CONSTRUCTOR_CALL`. */
const OPTIONS = /^(\{.*\})\);\s*\}\)\(\);\s*$/;
const KEPT = "globalThis[Symbol.for('claude-runner.injected')]";

export function cacheInjectedScripts(browser: Browser): void {
  const { _transport: transport, _sessions: sessions } = internalsOf<Internals>(browser)._connection;
  const [send, receive] = [transport.send.bind(transport), transport.onmessage.bind(transport)];
  /** The name of Playwright's isolated world, for each session that does not keep the library yet. */
  const worlds = new WeakMap<Session, string>();
  const unanswered = new Map<number | undefined, Injection>();

  transport.send = (command: Command) => {
    const session = sessions.get(command.sessionId);
    const { worldName } = command.params ?? {};
    if (session && worldName && command.method === 'Page.createIsolatedWorld') worlds.set(session, worldName);
    const injection = injectionIn(command);
    if (!injection) return send(command);
    // The page's own world is left as it is.
    if (!injection.options.isUtilityWorld) return send(callOf(injection));
    unanswered.set(command.id, injection);
    send(callOf({ ...injection, create: `(options) => ${KEPT}?.(options)` }));
  };

  transport.onmessage = (reply) => {
    const injection = unanswered.get(reply.id);
    unanswered.delete(reply.id);
    if (!injection || reply.result?.result?.type !== 'undefined') return receive(reply);
    send(callOf(injection));
    const session = sessions.get(injection.command.sessionId);
    const worldName = session && worlds.get(session);
    if (!worldName) return;
    worlds.delete(session);
    const source = `${KEPT} = ${injection.create}`;
    session.send('Page.addScriptToEvaluateOnNewDocument', { source, worldName }).catch(() => {});
  };
}

function injectionIn(command: Command): Injection | undefined {
  if (command.method !== 'Runtime.evaluate' || !command.params?.contextId) return undefined;
  const [library = '', rest = ''] = command.params.expression?.split(CONSTRUCTOR_CALL) ?? [];
  const options = OPTIONS.exec(rest)?.[1];
  const create = `(injectedOptions) => ${library.trimStart()}${CONSTRUCTOR_CALL}injectedOptions); })()`;
  return options ? { command, create, options: JSON.parse(options) } : undefined;
}

/** A command with the same effect and response as the injection's own. */
function callOf({ command, create, options }: Injection): object {
  const executionContextId = command.params?.contextId;
  const params = { functionDeclaration: create, arguments: [{ value: options }], executionContextId };
  return { ...command, method: 'Runtime.callFunctionOn', params };
}
