import { type BrowserContext, test as base } from '@playwright/test';

type Session = Parameters<BrowserContext['setStorageState']>[0];
const SIGNED_OUT: Session = { cookies: [], origins: [] };

export const rolesTest = base.extend<{
  /** Goes on in the same tab with another account's storage state, or with none. Open a page next. */
  switchSession: (file?: string) => Promise<void>;
}>({
  switchSession: async ({ page, context, storageState }, use) => {
    // An account that comes back finds its session as it left it.
    const sessions = new Map<string | undefined, Session>();
    let current = typeof storageState === 'string' ? storageState : undefined;
    await use(async (file) => {
      if (file === current) return;
      // The old page must not send requests with the new account's cookies.
      await page.goto('about:blank');
      sessions.set(current, await context.storageState({ indexedDB: true }));
      await context.setStorageState(sessions.get(file) ?? file ?? SIGNED_OUT);
      current = file;
    });
  },
});
