// Types into a sign-in form as a person would, and submits it only if its fields still hold the typed text.
import type { Frame, Locator, Request } from 'playwright-core';
import { isBug } from '../../system/errors.ts';
import { closeDialogsOver } from './covering-dialog.ts';
import { leaveField } from './leave-field.ts';
import { isOwnFrame } from './locators.ts';
import { findSubmit } from './login-form.ts';
import type { SignInTab } from './sign-in-tab.ts';

export interface FieldEntry {
  name: 'user name' | 'password' | 'one-time code';
  field: Locator;
  text: string;
}

/** Attempts at filling in a form. Scripts that load late may clear the fields, or miss the earlier typing. */
const ROUNDS = 3;
/** How long each attempt waits for the submit button to be enabled, once the network is idle. */
const BUTTON_WAIT = 2000;

/** Fills in and submits the form. Returns undefined on success, or else the reason why it was not submitted. */
export async function fillAndSend(tab: SignInTab, frame: Frame, entries: FieldEntry[]): Promise<string | undefined> {
  let obstacle: string | undefined;
  for (let round = 0; round < ROUNDS; round++) {
    obstacle = await tryToSend(tab, frame, entries);
    if (!obstacle) break;
  }
  return obstacle;
}

async function tryToSend(tab: SignInTab, frame: Frame, entries: FieldEntry[]): Promise<string | undefined> {
  const { page, role, section } = tab.context;
  const last = entries.at(-1);
  if (!last) return undefined;
  using requests = watchRequests(tab);
  for (const entry of entries) {
    await closeDialogsOver(tab, entry.field);
    // Typing the last digit of a one-time code may submit the form, so check the other fields first.
    const unfilled = entry === last && entry.name === 'one-time code' && (await firstUnfilled(entries.slice(0, -1)));
    if (unfilled) return whyUnfilled(unfilled);
    if (!isOwnFrame(frame)) return 'the frame that holds the form navigated to another site.';
    if (entry === last) requests.seen.length = 0;
    if (!(await type(entry))) return `the ${entry.name} field cannot be typed in. A dialog may cover it.`;
    // The call fails if the form has just submitted itself.
    await frame.evaluate(leaveField).catch(() => {});
  }
  await tab.settle();
  if (await hasSentItself(entries, requests.seen)) return undefined;

  const unfilled = await firstUnfilled(entries);
  if (unfilled) return whyUnfilled(unfilled);
  const button = await findSubmit(frame, last.field, {
    selector: role.account.login?.submitSelector,
    isCode: last.name === 'one-time code',
  });
  if (!button) {
    await last.field.focus();
    return (await firstUnfilled(entries)) ? whyUnfilled(last) : void (await page.keyboard.press('Enter'));
  }
  await closeDialogsOver(tab, button);
  if (!(await tab.waitFor(() => button.isEnabled(), BUTTON_WAIT))) {
    const name = await button.evaluate((one: HTMLInputElement) => one.innerText || one.value);
    const remedy = `If it is the wrong button, set auth.logins.${section}.submitSelector.`;
    return `its button ${JSON.stringify(name.trim())} stays disabled after the fields are filled in. ${remedy}`;
  }
  return (await clickIfFilled(button, entries)) ? undefined : whyUnfilled((await firstUnfilled(entries)) ?? last);
}

/** Fills a field in one step, so no dialog can steal the focus. The last character is typed, to fire key events. */
async function type({ field, text }: FieldEntry): Promise<boolean> {
  const characters = [...text];
  const last = characters.pop() ?? '';
  try {
    if (!(await field.evaluate(takeFocus))) return false;
    await field.fill(characters.join(''));
    if (!(await field.evaluate(takeFocus))) return false;
    await field.page().keyboard.type(last);
    // Playwright fires no key events for a character that is not on a US keyboard.
    if (/[^ -~]/.test(last)) await field.page().keyboard.press('Shift');
    return true;
  } catch (error) {
    if (isBug(error)) throw error;
    return false;
  }
}

// Runs inside the page. Focuses the field, and moves the caret to the end if a re-render reset it to the start.
function takeFocus(field: HTMLInputElement): boolean {
  const hasFocus = (): boolean => (field.getRootNode() as Document).activeElement === field;
  if (!hasFocus()) field.focus();
  if (field.selectionStart === 0) field.selectionStart = field.value.length;
  if (field.selectionStart === null) getSelection()?.modify('move', 'forward', 'lineboundary');
  return hasFocus();
}

function watchRequests({ context: { page } }: SignInTab): Disposable & { seen: Request[] } {
  const seen: Request[] = [];
  const note = (request: Request): unknown => seen.push(request);
  page.on('request', note);
  return { seen, [Symbol.dispose]: () => void page.off('request', note) };
}

/** Whether the form auto-submitted, as many do once a code or password is complete. Neither may be sent twice. */
async function hasSentItself(entries: FieldEntry[], requests: Request[]): Promise<boolean> {
  const carries = (text: string): boolean =>
    requests.some((request) => {
      const sent = `${new URL(request.url()).search} ${request.postData()}`;
      return [`=${new URLSearchParams({ text }).toString().slice(5)}`, JSON.stringify(text)].some((one) =>
        sent.includes(one),
      );
    });
  const code = entries.flatMap(({ name, text }) => (name === 'one-time code' ? text : [])).join('');
  if (code && carries(code)) return true;
  const last = entries.at(-1);
  if (!last || !(await firstUnfilled([last]))) return false;
  if (!code) return last.name === 'password' && carries(last.text);
  const isSending = (request: Request): boolean => request.isNavigationRequest() || request.method() !== 'GET';
  return requests.some(isSending) || (await valueIn(last.field)) === undefined;
}

async function firstUnfilled(entries: FieldEntry[]): Promise<FieldEntry | undefined> {
  for (const entry of entries) if (!holds(entry, await valueIn(entry.field))) return entry;
  return undefined;
}

/** Whether the field has the typed text. A page may format a user name or a code, or add its domain to the name. */
function holds({ name, text }: FieldEntry, value: string | undefined): boolean {
  const tidy = (one: string): string => one.toLowerCase().replace(/[\s()-]/g, '');
  return value !== undefined && (name === 'password' ? value === text : tidy(value).includes(tidy(text)));
}

function valueIn(field: Locator): Promise<string | undefined> {
  return field.evaluateAll((fields: HTMLInputElement[]) => fields[0]?.value).catch(() => undefined);
}

async function whyUnfilled({ name, field, text }: FieldEntry): Promise<string> {
  const limit = await field.evaluateAll((fields: HTMLInputElement[]) => fields[0]?.maxLength ?? -1).catch(() => -1);
  if (limit >= 0 && limit < text.length)
    return `the ${name} is longer than the ${limit} characters that its field takes.`;
  return `the ${name} field does not keep what is typed.`;
}

/** Checks the fields and clicks in one script, so no field is cleared in between. Works even under a banner. */
async function clickIfFilled(button: Locator, entries: FieldEntry[]): Promise<boolean> {
  const filled = [];
  for (const entry of entries) {
    const value = await valueIn(entry.field);
    if (!holds(entry, value)) return false;
    filled.push({ field: await entry.field.elementHandle(), value });
  }
  const click = (element: Element, fields: { field: Element | null; value?: string }[]): boolean => {
    if (!fields.every(({ field, value }) => field?.isConnected && (field as HTMLInputElement).value === value))
      return false;
    for (const type of ['mousedown', 'mouseup', 'click'])
      element.dispatchEvent(new MouseEvent(type, { bubbles: true, cancelable: true, composed: true }));
    return true;
  };
  return button.evaluate(click, filled);
}
