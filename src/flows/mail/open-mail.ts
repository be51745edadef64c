import type { Locator } from 'playwright-core';
import { containsText } from '../../system/contains-text.ts';
import { shortList } from '../../system/text.ts';
import { abortable } from '../../system/waiting.ts';
import { describeMail, quoted } from '../files/describe.ts';
import { filledIn } from '../files/placeholders.ts';
import type { MailQuery } from '../files/steps.ts';
import type { Player } from '../replay/player.ts';
import type { StepOutcome } from '../replay/step-outcome.ts';
import { QUIET } from '../replay/waits.ts';
import type { Mail } from './inbox.ts';
import { LED_TO, MAIL_URL, mailPage } from './mail-page.ts';

/** Plays a `mail` step. Only the mails that arrived during this replay count. */
export async function openMail(query: MailQuery, player: Player, timeout: number): Promise<StepOutcome> {
  const { waits, writes, context, startedAt } = player;
  const { inbox, config, signal } = context;
  const { to, subject } = filledIn(query, player);
  const addressed = (since: number): Mail[] =>
    inbox?.since(since).filter((mail) => mail.to.includes(to.trim().toLowerCase())) ?? [];
  const newest = (since: number): Mail | undefined =>
    addressed(since).findLast((mail) => !subject || containsText(mail.subject, subject));

  await waits.beforeLeaving();
  // An app may send its mail from a queue. An earlier mail must not pass for a missing one, unless the step names it.
  const since = writes.lastSentAt ?? startedAt;
  await waits.until(timeout, async () => (newest(since) ? undefined : 'no mail'));
  const mail = newest(subject ? startedAt : since);
  if (!mail) {
    const subjects = shortList(addressed(startedAt).map((one) => quoted(one.subject)));
    const earlier = subject ? '' : ", before the flow's latest write. To open such a mail, give its subject";
    const instead = subjects ? `only ${subjects} came${earlier}` : `none came to the inbox on port ${inbox?.port}`;
    return { kind: 'expectation', message: `Expected a ${describeMail(query)}, but ${instead}.`, found: 'no-mail' };
  }
  const { tab } = player;
  await abortable(tab.goto(MAIL_URL), signal);
  await waits.answered(tab.page.setContent(mailPage(mail, config), { timeout: config.navigationTimeout }));
  await waits.forPage(QUIET.afterAction);
  return 'passed';
}

/** If the element is in a mail's link to another site, the reason why it cannot be followed. */
export async function whyLinkIsDisabled(element: Locator): Promise<string | undefined> {
  if (element.page().url() !== MAIL_URL) return undefined;
  const [place] = await element.evaluateAll(
    (all, name) => all.map((one) => one.closest(`[${name}]`)?.getAttribute(name)),
    LED_TO,
  );
  return place ? `the link leads to ${place}, which is neither the app nor listed in testData` : undefined;
}
