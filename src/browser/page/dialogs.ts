import type { Page } from 'playwright-core';
import type { AnsweredDialog } from './page-log.ts';

/** Closes JavaScript dialogs, so that they cannot block the tab. `confirm` and `prompt` are always dismissed. */
export function answerDialogs(page: Page, onDialog?: (dialog: AnsweredDialog) => void): void {
  page.on('dialog', (dialog) => {
    const type = dialog.type();
    const accepted = type === 'alert' || type === 'beforeunload';
    onDialog?.({ type, message: dialog.message(), accepted });
    // The tab may be closed before the answer arrives.
    (accepted ? dialog.accept() : dialog.dismiss()).catch(() => {});
  });
}
