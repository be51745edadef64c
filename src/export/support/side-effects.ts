// Each of these runs an action, and deals with something that the action causes.
import { type Dialog, expect, type Page } from '@playwright/test';
import { settled } from './traffic.ts';

type Action = () => Promise<unknown>;

/** Accepts the dialogs that the action opens, and no later ones. `answer` is typed into a prompt. */
export async function acceptingDialog(page: Page, action: Action, answer?: string): Promise<void> {
  const accept = (dialog: Dialog): Promise<void> => dialog.accept(answer ?? dialog.defaultValue());
  page.on('dialog', accept);
  await action();
  await settled(page);
  page.off('dialog', accept);
}

export async function openingPopup(page: Page, action: Action): Promise<Page> {
  const [popup] = await Promise.all([page.context().waitForEvent('page'), action()]);
  await popup.waitForLoadState();
  return popup;
}

export async function closingPopup(popup: Page, action: Action): Promise<void> {
  // The popup may close before Playwright has finished the action.
  await action().catch((error: unknown) => (popup.isClosed() ? undefined : Promise.reject(error)));
  await expect.poll(() => popup.isClosed(), 'The popup closes').toBe(true);
}

/** Fails unless the action downloads a whole file. */
export async function downloading(page: Page, action: Action): Promise<void> {
  const acting = (): Promise<unknown> =>
    action().catch((error: Error) => (/Download is starting/.test(error.message) ? undefined : Promise.reject(error)));
  const [download] = await Promise.all([page.waitForEvent('download'), acting()]);
  expect(await download.failure(), `The download of ${download.suggestedFilename()} finishes`).toBeNull();
}
