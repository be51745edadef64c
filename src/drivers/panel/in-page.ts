// The page script: it presses the panel's Run button, and reads the result. It runs inside the page, and claude may have
// to retype it, so it stays short, and has no backticks or backslashes.
// After an edit, `bun run scaffold` updates the scaffold's copy.
import { type Destination, judgeLanding } from '../../browser/page/destination.ts';
import type { Config } from '../../config/resolve.ts';
import type { PanelRecord, ReadResult } from '../../config/schema.ts';
import { readBuildError } from '../build-error.ts';
import { pickOption } from './pick-option.ts';

export type Settings = Omit<Config['auditPanel'], 'readResult'> & {
  /** The names under which the panel's page list may offer the route. */
  names: string[];
  /** The answer lists the panel's options in this range of indexes. */
  list?: [number, number];
  hasReader?: boolean;
  /** The name of the scaffold's copy of this script. The answer says whether the page has that global. */
  scaffoldName?: string;
  settle: number;
  panelWait: number;
  deadline: number;
};
declare const readResult: ReadResult;

type StoredRecord = PanelRecord & { attempt?: string; complete?: boolean; failedSteps?: string[] };
/** What a later document has to know: when Run was pressed, for which option, and the route's HTTP status. */
type Pressed = [token: string, at: number, option: string, http: number];

export function audit(token: string, SETTINGS: Settings, TO: Destination): Promise<object> {
  const audits = window as unknown as Record<string, Promise<object> | undefined>;
  const byId = <Found extends HTMLElement>(id: string): Found => document.getElementById(id) as Found;
  const panel = (): HTMLElement => byId(SETTINGS.panelId);
  const runButton = (): HTMLButtonElement => byId(SETTINGS.runButtonId);
  const select = (): HTMLSelectElement => byId(SETTINGS.pageSelectId);
  let http = (performance.getEntriesByType('navigation')[0] as PerformanceNavigationTiming)?.responseStatus ?? 0;
  let options: string[] | undefined;
  let option = '';
  let carried = false;

  const answer = (state: string, record?: Partial<Record<keyof StoredRecord, unknown>>): object => ({
    line: ['AUDIT', token, state, 'passed', record?.passCount ?? 0, 'failed', record?.failCount ?? 0, 'http', http]
      .concat(carried ? 'carried' : [])
      .join(' '),
    at: location.href.split('?')[0],
    errors: [record?.errors ?? []]
      .flat()
      .slice(0, 20)
      .map((error) => String(Object(error).message ?? error).slice(0, 600)),
    failedSteps: record?.failedSteps,
    options: SETTINGS.list && options,
    hasScaffold: SETTINGS.scaffoldName && SETTINGS.scaffoldName in window,
  });

  const sleep = (limit: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, limit));
  // One observer and one timer: a hidden tab throttles a chain of timers to one a minute.
  const until = <Value>(test: () => Value, limit: number): Promise<Value | undefined> =>
    new Promise((resolve) => {
      const check = (): void => {
        const value = test();
        if (!value) return;
        observer.disconnect();
        resolve(value);
      };
      const observer = new MutationObserver(check);
      observer.observe(document, { subtree: true, childList: true, attributes: true });
      setTimeout(resolve, limit);
      check();
    });

  const safely = <Value>(read: () => Value): Value | undefined => {
    try {
      return read();
    } catch {}
  };
  const tracker = (): Record<string, StoredRecord> =>
    safely(() => JSON.parse(localStorage[SETTINGS.trackerStorageKey]));
  const readRecord = (): StoredRecord | undefined => {
    const record = (SETTINGS.hasReader ? readResult(tracker(), option) : tracker()[option]) as StoredRecord;
    const isValid = [record.passCount, record.failCount].every((count) => count === count >>> 0);
    return isValid && (record.attempt ?? token) === token && JSON.stringify(record).length < 1e6 ? record : undefined;
  };
  const choose = (list: HTMLSelectElement, value: string): void => {
    list.value = value;
    list.dispatchEvent(new Event('change', { bubbles: true }));
  };

  const run = async (): Promise<object> => {
    let pressed: Pressed = safely(() => JSON.parse(sessionStorage.auditAttempt));
    carried = pressed?.[0] === token;
    if (carried) [, , option, http] = pressed;
    // On the wrong page, the script forgets the attempt, so that claude can sign in and run the same script again.
    const leave = (landing: string): object => {
      delete sessionStorage.auditAttempt;
      delete audits[token];
      return answer(landing);
    };
    let hasActed = carried;
    const wrongLanding = (): string | undefined => {
      const landing = judgeLanding(TO);
      return landing === 'there' || (hasActed && landing === 'elsewhere') ? undefined : landing;
    };

    if (SETTINGS.settle) await sleep(SETTINGS.settle);
    if (SETTINGS.panelWait)
      await until(
        () => wrongLanding() || (select()?.length && (carried || !runButton()?.disabled)),
        SETTINGS.panelWait,
      );
    let landing = wrongLanding();
    if (landing) return leave(landing);
    const buildError = readBuildError();
    if (buildError) return answer('broken', { errors: buildError });
    if (!(panel() && select() && runButton())) return answer(carried ? 'navigated' : 'no-panel');

    let began = carried;
    let cutShortBy = carried && 'navigated';
    if (!carried) {
      const all = [...select().options];
      if (SETTINGS.list && !panel().dataset.error) {
        options = all.slice(...SETTINGS.list).map((one) => [one.dataset.path, one.value, one.label].join(' | '));
      }
      const picked = pickOption(all, SETTINGS.names);
      if (!picked) return answer('no-checks');
      option = picked.value;
      choose(select(), option);
      if (SETTINGS.mode) {
        const modes = byId<HTMLSelectElement>(SETTINGS.modeSelectId);
        const mode = pickOption([...(modes?.options ?? [])], [SETTINGS.mode]);
        if (!mode) return answer('no-panel', { errors: 'The panel does not offer auditPanel.mode.' });
        choose(modes, mode.value);
      }
      const others = SETTINGS.hasReader ? {} : { ...tracker(), [option]: undefined };
      localStorage[SETTINGS.trackerStorageKey] = JSON.stringify(others);
      // `arrived` tells the panel that this is the right page, so that it does not load the page again.
      Object.assign(panel().dataset, { attempt: token, arrived: true });
      pressed = [token, Date.now(), option, http];
      sessionStorage.auditAttempt = JSON.stringify(pressed);
      // An extension may disable Run only a moment after the click, or disable and enable it within one task.
      new MutationObserver(() => (began = true)).observe(runButton(), { attributeFilter: ['disabled'] });
      const noteInput = ({ target }: Event): void => {
        if (byId(SETTINGS.abortButtonId)?.contains(target as Node)) cutShortBy ||= 'aborted';
        hasActed ||= !panel()?.contains(target as Node);
      };
      for (const type of ['click', 'keydown', 'input']) addEventListener(type, noteInput, true);
      runButton().click();
      // Lets the observer report a run that began and ended within the click.
      await undefined;
    }

    // The record is read in the task that enables Run, before another tab can write over it.
    const ended = (): [StoredRecord?] | false => {
      began ||= runButton()?.disabled;
      return began && runButton()?.disabled === false && [safely(readRecord)];
    };
    let end = await until(ended, pressed[1] + SETTINGS.deadline - Date.now());
    if (!end) {
      cutShortBy = 'timeout';
      byId(SETTINGS.abortButtonId)?.click();
      end = await until(ended, 1000);
    }
    landing = wrongLanding();
    if (landing) return leave(landing);
    const record = end ? end[0] : undefined;
    if (!record) return answer(cutShortBy || 'unreadable', { errors: panel()?.dataset.error });
    return answer((record.complete ?? !cutShortBy) === true ? 'done' : cutShortBy || 'aborted', record);
  };

  audits[token] ??= run().catch((error) => answer('unreadable', { errors: error }));
  return Promise.race([audits[token], sleep(25_000).then(() => answer('running'))]);
}
