// The keyboard's part of `fill` and `select`.
import type { Page } from 'playwright-core';
import type { Activity } from '../../../browser/page/activity.ts';
import { hasDevTools } from '../../../browser/page/tab.ts';
import type { Handle } from './watch.ts';

/** Replaces an editor's text. Only its own Select All reaches the lines that it has not drawn. */
export async function replaceInEditor(editor: Handle, text: string): Promise<void> {
  const page = await focus(editor);
  const { keyboard } = page;
  await keyboard.press('ControlOrMeta+a');
  await afterReaction(editor);
  // An editor that draws its own text would indent inserted lines, and close their brackets. In Firefox, Playwright
  // inserts text behind the editor's back.
  const needsPaste = !hasDevTools(page) || !(await editor.evaluate((one) => (one as HTMLElement).isContentEditable));
  if (!text) await keyboard.press('Backspace');
  else if (!needsPaste || !(await editor.evaluate(paste, text))) await keyboard.insertText(text);
  // A page may enable its button only on a key event.
  await keyboard.press('Shift');
  await afterReaction(editor);
}

export async function clear(field: Handle): Promise<void> {
  const { keyboard } = await focus(field);
  await keyboard.press('ControlOrMeta+a');
  // A field that filters its keys may block that shortcut too.
  await field.evaluate((one) => (one as Partial<HTMLInputElement>).select?.());
  await keyboard.press('Backspace');
  await afterReaction(field);
}

/** Types key by key. The keys follow the focus, which a row of boxes for a code moves along. */
export async function type(field: Handle, text: string): Promise<void> {
  const { keyboard } = await focus(field);
  const hasLines = text.includes('\n') && (await field.evaluate((one) => one.matches('textarea')));
  for (const character of text.replace(/\r?\n/g, hasLines ? '\n' : ' ')) {
    // Enter could submit the form.
    await (character === '\n' ? keyboard.insertText(character) : keyboard.type(character));
    if (!(await afterReaction(field))) return;
  }
}

/**
 * Runs inside the page, after Playwright's `fill`, which fires no key events. Dispatches those of the text's last key,
 * since a page may enable its button only on one. They change no text, unless the page handles the keys itself.
 */
export async function pressLastKey(
  field: Element | undefined,
): Promise<{ value: string; takesKeys: boolean } | undefined> {
  if (!field) return undefined;
  // Other keys may be commands, as a comma ends a tag.
  const key = `${(field as HTMLInputElement).value ?? ''}`.match(/[a-z\d]/gi)?.at(-1) ?? 'Shift';
  const isPrevented = (type: string): boolean => {
    const keyCode = key === 'Shift' ? 16 : (type === 'keypress' ? key : key.toUpperCase()).charCodeAt(0);
    const options = { key, keyCode, which: keyCode, bubbles: true, cancelable: true, composed: true };
    return !field.dispatchEvent(new KeyboardEvent(type, options));
  };
  const isTyped = !field.matches('[type^=date], [type=time], [type=month], [type=week], [type=color], [type=range]');
  const takesKeys = (isPrevented('keydown') || (key !== 'Shift' && isPrevented('keypress'))) && isTyped;
  isPrevented('keyup');
  // A framework may put the old value back in a later task.
  await new Promise((resolve) => setTimeout(resolve));
  return { value: (field as HTMLInputElement).value, takesKeys };
}

async function focus(field: Handle): Promise<Page> {
  const frame = await field.ownerFrame();
  if (!frame || !(await field.evaluate(takeFocus))) throw new Error('it does not take the focus');
  await afterReaction(field);
  return frame.page();
}

// Runs inside the page. False if the editor does not handle a paste itself.
function paste(editor: Element, text: string): boolean {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  const event = new ClipboardEvent('paste', { bubbles: true, cancelable: true, composed: true });
  // Firefox ignores `clipboardData` in the constructor.
  return !editor.dispatchEvent(Object.defineProperty(event, 'clipboardData', { value: clipboardData }));
}

// Runs inside the page.
function takeFocus(field: Element): boolean {
  // The page's timers hear of no input in a frame, or in an editor that takes its text through an `EditContext`.
  const noteInput = (): void => {
    try {
      (Reflect.get(top ?? window, Symbol.for('claude-runner.activity')) as Activity | undefined)?.timers.noteInput();
    } catch {
      // The top page is of another origin.
    }
  };
  for (const type of ['input', 'paste']) field.addEventListener(type, noteInput, { capture: true, once: true });
  (field as { editContext?: EventTarget }).editContext?.addEventListener('textupdate', noteInput, { once: true });
  const editor = field.closest<HTMLElement>('[contenteditable]:not([contenteditable=false])');
  (editor ?? (field as HTMLElement)).focus();
  return (field.getRootNode() as Document).activeElement?.contains(field) === true && !field.matches('body:read-only');
}

/** Waits for the page's next frame, by which a mask has moved its caret. False if the field has gone. */
function afterReaction(field: Handle): Promise<boolean> {
  const nextFrame = (one: Element): Promise<boolean> =>
    new Promise((resolve) => {
      const done = (): void => resolve(one.isConnected);
      // A tab in the background draws no frames.
      const timer = setTimeout(done, 50);
      requestAnimationFrame(() => {
        clearTimeout(timer);
        setTimeout(done);
      });
    });
  return field.evaluate(nextFrame).catch(() => false);
}
