// The function of a `run` step runs in a worker thread. On the main thread, an endless loop would block timeouts and signals.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Browser, BrowserContext, Page } from 'playwright-core';
import { BrowserError } from '../../browser/browser-error.ts';
import { ENDPOINT } from '../../config/browsers.ts';
import { messageOf } from '../../system/errors.ts';
import { duration } from '../../system/text.ts';
import { abortable, within } from '../../system/waiting.ts';
import type { FlowContext } from '../context.ts';
import { callFunction, type FunctionCall, idOf } from './call-function.ts';

const START_TIMEOUT = 60_000;

/** For each browser, the local socket through which a worker thread connects to it. */
const sockets = new WeakMap<Browser, Promise<string>>();
/** One worker thread for each replay, so that module variables and page listeners survive from step to step. */
const threads = new WeakMap<BrowserContext, Worker>();

/** Runs the function of a `run` step. Returns an error message if it threw or timed out. */
export async function runFunction(
  call: FunctionCall,
  page: Page,
  timeout: number,
  { signal, target }: FlowContext,
): Promise<string | undefined> {
  // A remote Playwright server opens the socket on its own machine. The function then has to run on the main thread.
  const isRemote = target.browser === ENDPOINT;
  const opening = socketOf(page).catch((error: unknown) => (isRemote ? '' : Promise.reject(error)));
  const socket = await abortable(opening, signal);
  const isOutOfReach = isRemote && !existsSync(socket);
  const thread = isOutOfReach ? undefined : await abortable(threadOf(page.context(), socket), signal);
  thread?.postMessage({ ...call, pageId: idOf(page) });
  const ended = (thread ? nextAnswer(thread) : callFunction(call, page)).then(
    () => '',
    (error: unknown) => `the function threw: ${messageOf(error)}`,
  );
  const reason = await abortable(within(timeout, ended), signal);
  if (reason !== undefined) return reason || undefined;
  endThread(page.context());
  return `the function did not end within ${duration(timeout)}`;
}

function socketOf(page: Page): Promise<string> {
  const browser = page.context().browser();
  if (!browser) throw new BrowserError('it has been closed');
  return sockets.getOrInsertComputed(browser, async () => (await browser.bind('claude-runner')).endpoint);
}

async function threadOf(context: BrowserContext, socket: string): Promise<Worker> {
  const running = threads.get(context);
  if (running) return running;
  const thread = new Worker(join(import.meta.dir, 'worker.ts'), { workerData: socket });
  threads.set(context, thread);
  thread.unref();
  // A timer or listener that the function left behind may throw between two steps.
  thread.on('error', () => {});
  thread.once('exit', () => threads.get(context) === thread && threads.delete(context));
  context.once('close', () => endThread(context));
  const hasStarted = nextAnswer(thread).then(() => true);
  const trouble = await within(START_TIMEOUT, hasStarted).then((isUp) => !isUp && 'it took too long', messageOf);
  if (trouble) throw new BrowserError(`the worker thread of a run step could not connect to the browser: ${trouble}`);
  return thread;
}

function endThread(context: BrowserContext): void {
  void threads.get(context)?.terminate();
  threads.delete(context);
}

async function nextAnswer(thread: Worker): Promise<void> {
  const done = new AbortController();
  const next = (event: string): Promise<unknown[]> => once(thread, event, { signal: done.signal });
  const exited = next('exit').then(() => [{ error: 'its thread exited, as process.exit() does' }]);
  const [{ error }] = (await Promise.race([next('message'), exited]).finally(() => done.abort())) as [
    { error?: string },
  ];
  if (error !== undefined) throw new Error(error);
}
