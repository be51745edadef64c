// Playwright sends a library of 330 KB to each document in which it looks for an element. The document's options are
// part of that source, so Chrome compiles it again every time. With the options as an argument, a tab compiles it once.
import type { Browser } from 'playwright-core';
import { internalsOf } from './playwright-internals.ts';

interface Command {
  method: string;
  params?: { expression?: string; contextId?: number };
}

interface Internals {
  _connection: { _transport: { send(command: object): void } };
}

const CONSTRUCTOR_CALL = 'return new (module.exports.InjectedScript())(globalThis, ';
/** The rest of the source, after `CONSTRUCTOR_CALL`. */
const OPTIONS = /^(\{.*\})\);\s*\}\)\(\);\s*$/;

export function cacheInjectedScripts(browser: Browser): void {
  const transport = internalsOf<Internals>(browser)._connection._transport;
  const send = transport.send.bind(transport);
  transport.send = (command: Command) => send(withOptionsAsArgument(command) ?? command);
}

/** If the command injects the library, a command with the same effect and response, whose source never varies. */
function withOptionsAsArgument(command: Command): object | undefined {
  if (command.method !== 'Runtime.evaluate') return undefined;
  const { expression = '', contextId } = command.params ?? {};
  const [library = '', rest = ''] = expression.split(CONSTRUCTOR_CALL);
  const options = OPTIONS.exec(rest)?.[1];
  if (!options || !contextId) return undefined;
  const params = {
    functionDeclaration: `(injectedOptions) => ${library.trimStart()}${CONSTRUCTOR_CALL}injectedOptions); })()`,
    arguments: [{ value: JSON.parse(options) }],
    executionContextId: contextId,
  };
  return { ...command, method: 'Runtime.callFunctionOn', params };
}
