import type { Page } from 'playwright-core';

export interface AnsweredDialog {
  /** `alert`, `confirm`, `prompt` or `beforeunload`. */
  type: string;
  message: string;
  accepted: boolean;
}

/** Keeps dialogs from blocking a tab, and agrees to nothing: `confirm` and `prompt` get a no. */
export function answerDialogs(page: Page, onDialog?: (dialog: AnsweredDialog) => void): void {
  page.on('dialog', (dialog) => {
    const type = dialog.type();
    const accepted = type === 'alert' || type === 'beforeunload';
    onDialog?.({ type, message: dialog.message(), accepted });
    // The tab may be closed before the answer arrives.
    (accepted ? dialog.accept() : dialog.dismiss()).catch(() => {});
  });
}
