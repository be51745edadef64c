import type { Page } from 'playwright-core';
import { answerPausedRequest } from '../../browser/page/paused-request.ts';
import type { Config } from '../../config/resolve.ts';
import { isOnOtherSite } from '../../config/test-data.ts';

/**
 * Keeps the tabs of a page's context from leaving the app's origins. `onRefused` gets the origin that one was kept from.
 * It works on the whole browser, where it sees each step of a redirect, and a popup from its first request on.
 */
export async function keepOnApp(page: Page, config: Config, onRefused: (origin: string) => void): Promise<void> {
  const context = page.context();
  const { targetInfo: own } = await (await context.newCDPSession(page)).send('Target.getTargetInfo');
  const cdp = await context.browser()?.newBrowserCDPSession();
  if (!cdp) throw new Error('The page has no browser.');
  context.once('close', () => cdp.detach().catch(() => {}));

  // Only the top frame of a tab has the id of a page.
  const isOwnTab = async (frameId: string): Promise<boolean> => {
    const { targetInfo } = (await cdp.send('Target.getTargetInfo', { targetId: frameId }).catch(() => undefined)) ?? {};
    return targetInfo?.type === 'page' && targetInfo.browserContextId === own.browserContextId;
  };
  cdp.on('Fetch.requestPaused', async ({ requestId, frameId, request: { url } }) => {
    const isRefused = isOnOtherSite(url, config) && (await isOwnTab(frameId));
    if (isRefused) onRefused(new URL(url).origin);
    answerPausedRequest(cdp, requestId, { abort: isRefused });
  });
  await cdp.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] });
}
