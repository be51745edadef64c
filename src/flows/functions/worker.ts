// The worker thread for a replay's `run` steps. It connects to the replay's browser as a second Playwright client.
import { parentPort, workerData } from 'node:worker_threads';
import { chromium } from 'playwright-core';
import { messageOf } from '../../system/errors.ts';
import { callFunction, type FunctionCall, idOf } from './call-function.ts';

// The server reports which browser it runs, so `chromium.connect` works for Firefox too.
const browser = await chromium.connect(workerData as string);

parentPort?.on('message', async (call: FunctionCall & { pageId: string }) => {
  try {
    const pages = browser.contexts().flatMap((context) => context.pages());
    const page = pages.find((one) => idOf(one) === call.pageId);
    if (!page) throw new Error('its page has been closed');
    await callFunction(call, page);
    parentPort?.postMessage({});
  } catch (error) {
    parentPort?.postMessage({ error: messageOf(error) });
  }
});
parentPort?.postMessage({});
