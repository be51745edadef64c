import type { Dialog, Download } from 'playwright-core';
import { BrowserError } from '../../browser/browser-error.ts';
import type { PageLog, PageSettings } from '../../browser/page/page-log.ts';
import { Tab } from '../../browser/page/tab.ts';
import type { Step } from '../files/steps.ts';

/** The popup, download or dialog that has appeared since the latest action began. */
export interface SideEffects {
  popup?: Tab;
  download?: Download;
  dialog?: { type: string; message: string; wasExpected: boolean };
}

/** The tabs of one replay. It follows popups, answers dialogs and notices downloads. */
export class Tabs {
  effects: SideEffects = {};
  readonly #all: Tab[] = [];
  /** The first tab, and the popups that steps switched to. The last one that is still open is the current tab. */
  readonly #entered: Tab[] = [];
  #answer: Step['dialog'];

  constructor(
    first: Tab,
    settings: PageSettings,
    private log: PageLog,
  ) {
    const context = first.page.context();
    this.#add(first);
    this.enter(first);
    context.on('page', (page) => {
      this.effects.popup = new Tab(page, settings, { isAttended: true });
      this.#add(this.effects.popup);
    });
    context.on('dialog', (dialog) => this.#answerDialog(dialog).catch(() => {}));
  }

  get current(): Tab {
    const tab = this.#entered.findLast(({ page }) => !page.isClosed());
    if (!tab || tab.isGone) throw new BrowserError('it has been closed, or has crashed');
    return tab;
  }

  enter(tab: Tab): void {
    this.#entered.push(tab);
  }

  beginStep({ dialog }: Step): void {
    this.effects = {};
    this.#answer = dialog;
  }

  logInto(log: PageLog): void {
    this.log = log;
    for (const tab of this.#all) tab.log = log;
  }

  #add(tab: Tab): void {
    tab.log = this.log;
    this.#all.push(tab);
    tab.page.on('download', (download) => {
      this.effects.download = download;
    });
  }

  async #answerDialog(dialog: Dialog): Promise<void> {
    const [type, answer] = [dialog.type(), this.#answer];
    // Dismissing `beforeunload` would hang the navigation.
    if (type === 'beforeunload') return dialog.accept();
    this.effects.dialog = { type, message: dialog.message(), wasExpected: type === 'alert' || answer !== undefined };
    if (typeof answer === 'object') return dialog.accept(answer.accept);
    return answer === 'accept' ? dialog.accept(dialog.defaultValue()) : dialog.dismiss();
  }
}
