// Closes dialogs, such as a cookie banner, that cover a sign-in form.
import type { Frame, Locator } from 'playwright-core';
import { isShown, visible } from './locators.ts';
import type { SignInTab } from './sign-in-tab.ts';

/** Button texts that close a dialog, in the order of preference: decline, necessary only, accept, close. */
const ANSWERS = [
  /\b(reject|decline|deny|refuse[rz]?|disagree|ablehnen|rechazar|rifiuta|weigeren|without accepting|no,? thanks)\b/i,
  /\bonly\b.*\b(necessary|essential|required)|\b(necessary|essential|required)\b.*\bonly\b|\bnur (notwendig|essen)/i,
  /\b(accept(er|eren)?|agree|allow|akzeptieren|zustimmen|aceptar|accetta|got it|understood|I understand|ok(ay)?)\b/i,
  /\b(close|dismiss|not now|later|skip)\b|^\s*[×✕✖x]\s*$/i,
];
/** Button texts for non-cookie dialogs: close, then accept. Declining terms of use may leave the sign-in page. */
const OTHER_ANSWERS = ANSWERS.slice(2).reverse();
const CONTROL =
  ':is(button, [role=button], input[type=button], input[type=submit], a:not([href]), a[href^="#"], ' +
  'a[href^=javascript], a[href*=cookie i], a[href*=consent i])';
const ABOUT_COOKIES = /cookie|tracking|(your|about) privacy|personal data/i;
const MAX_DIALOGS = 3;
const TIMEOUT = 5000;

/** Closes the dialogs that cover `target`. Does not throw if a dialog stays open. */
export async function closeDialogsOver(tab: SignInTab, target: Locator): Promise<void> {
  for (let closed = 0; closed < MAX_DIALOGS; closed++) {
    const isFree = await target.evaluate(isReachable, undefined, { timeout: TIMEOUT }).catch(() => true);
    if (isFree) return;
    if (await answerDialog(tab, { target, topic: ABOUT_COOKIES })) continue;
    // A non-cookie dialog is left open if the form beneath it still accepts typing.
    const takesKeys = await target.evaluate(canTakeKeys, undefined, { timeout: TIMEOUT }).catch(() => true);
    if (takesKeys || !(await answerDialog(tab, { target }))) return;
  }
}

/** For a page that hides its form until a cookie dialog is answered. Returns whether there was such a dialog. */
export function answerCookieDialog(tab: SignInTab): Promise<boolean> {
  return answerDialog(tab, { topic: ABOUT_COOKIES });
}

async function answerDialog(tab: SignInTab, wanted: { target?: Locator; topic?: RegExp }): Promise<boolean> {
  // Cross-origin frames are searched too, since cookie consent services use them. Nothing is typed into them.
  const frames = tab.context.page.frames().filter((frame) => frame.url() !== '');
  for (const answer of wanted.topic ? ANSWERS : OTHER_ANSWERS) {
    for (const frame of frames) {
      const button = await findAnswer(frame, answer, wanted).catch(() => undefined);
      if (!button) continue;
      await button.click({ timeout: TIMEOUT }).catch(() => {});
      await tab.settle();
      return true;
    }
  }
  return false;
}

async function findAnswer(
  frame: Frame,
  answer: RegExp,
  { target, topic }: { target?: Locator; topic?: RegExp },
): Promise<Locator | undefined> {
  if (!(await isShown(frame))) return undefined;
  const named = frame.getByRole('button', { name: answer }).or(frame.getByText(answer));
  const controls = visible(frame, CONTROL);
  // An element handle can be passed only to a script that runs in the element's own frame.
  const handle = await target?.elementHandle({ timeout: TIMEOUT });
  const signInElement = (await handle?.ownerFrame()) === frame ? handle : undefined;
  for (const button of await controls
    .and(named)
    .or(controls.filter({ hasText: answer }))
    .all()) {
    const text = await button.evaluate(textOfDialogAround, signInElement, { timeout: TIMEOUT });
    if (text !== undefined && (topic?.test(text) ?? true) && (await button.evaluate(isReachable))) return button;
  }
  return undefined;
}

// Runs inside the page. Whether a click would reach the element, meaning that it is neither inert nor covered.
function isReachable(target: Element): boolean {
  for (let element: Element | null | undefined = target; element; ) {
    element.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    const { left, top, width, height } = element.getBoundingClientRect();
    const front = (element.getRootNode() as Document).elementFromPoint(left + width / 2, top + height / 2);
    if (!element.contains(front) && front?.closest('label')?.control !== element) return false;
    element = element.ownerDocument.defaultView?.frameElement;
  }
  // A dialog can trap the keyboard focus without covering the input, so also check that the input can be focused.
  if (!target.matches('input:enabled')) return true;
  (target as HTMLElement).focus();
  return (target.getRootNode() as Document).activeElement === target;
}

// Runs inside the page. Whether an input can be focused. Always true for a button, which gets a synthetic click.
function canTakeKeys(target: HTMLElement): boolean {
  if (!target.matches('input:not([type=submit], [type=button])')) return true;
  target.focus();
  return (target.getRootNode() as Document).activeElement === target;
}

// Runs inside the page. The text of the dialog around a button. Undefined if there is no dialog, or if the dialog holds
// the sign-in form.
function textOfDialogAround(button: Element, signInElement: Element | null | undefined): string | undefined {
  const parentOf = (node: Element): Element | undefined => node.parentElement ?? (node.parentNode as ShadowRoot)?.host;
  const holdsSignIn = (box: Element): boolean =>
    box.contains(signInElement ?? null) ||
    [box, ...[...box.querySelectorAll('iframe')].map((frame) => frame.contentDocument)].some((root) =>
      root?.querySelector('input[type=password]')?.checkVisibility(),
    );
  let text: string | undefined;
  for (let box = parentOf(button); box && !holdsSignIn(box); box = parentOf(box)) {
    const isDialog =
      box.matches('dialog, [role$=dialog], [aria-modal=true]') ||
      /fixed|sticky|absolute/.test(getComputedStyle(box).position) ||
      (box === document.body ? window !== top : /cookie|consent/i.test(`${box.id} ${box.className}`));
    if (isDialog) text = (box as HTMLElement).innerText;
  }
  return text;
}
