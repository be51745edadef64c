import { takeScreenshot, takeThumbnail } from '../../browser/page/evidence.ts';
import type { Tab } from '../../browser/page/tab.ts';
import type { Config } from '../../config/resolve.ts';
import { isOnOtherSite } from '../../config/test-data.ts';
import { within } from '../../system/waiting.ts';

const STEP_WIDTH = 640;
const TIMEOUT = 5000;

/** Takes a screenshot with the secrets hidden. Undefined if they could not be hidden. */
export async function screenshotOf(
  { tab, context }: { tab: Tab; context: { config: Config } },
  secrets: string[],
  size: 'step' | 'full' | 'tall',
): Promise<Buffer | undefined> {
  const frames = secrets.length > 0 ? tab.page.frames() : [];
  // The secrets are not sent into another site's frame. It gets the empty string, which matches and hides all of its text.
  const hiding = Promise.all(
    frames.map((frame) => frame.evaluate(hideSecrets, isOnOtherSite(frame.url(), context.config) ? [''] : secrets)),
  );
  if (!(await within(TIMEOUT, hiding).catch(() => undefined))) return undefined;
  return size === 'step' ? takeThumbnail(tab, STEP_WIDTH) : takeScreenshot(tab, size === 'tall');
}

// Runs inside the page. Elements that show a secret are drawn as dots, as in a password field. Their text is not changed.
function hideSecrets(secrets: string[]): void {
  const shows = (text: string): boolean => secrets.some((secret) => text.includes(secret));
  const roots: (Document | ShadowRoot)[] = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll<HTMLElement>('*')) {
      if (element.shadowRoot) roots.push(element.shadowRoot);
      const own = [...element.childNodes].flatMap((node) => (node instanceof Text ? node.data : []));
      if (shows(own.join('')) || ('value' in element && shows(`${element.value}`)))
        element.style.setProperty('-webkit-text-security', 'disc', 'important');
    }
  }
}
