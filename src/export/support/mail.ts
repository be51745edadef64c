import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { MAIL_URL, POLICY, REMOVED } from '../../flows/mail/mail-page.ts';
import { containsText } from '../../system/contains-text.ts';
import { type Mail, receivedMails } from './inbox.ts';
import { trafficOf } from './traffic.ts';

interface MailQuery {
  to: string;
  /** A part of the subject. */
  subject?: string;
  timeout?: number;
}

/** Opens the newest mail that has come during this test as a page, with its subject as the heading. */
export async function openMail(page: Page, { to, subject, timeout = 10_000 }: MailQuery): Promise<void> {
  const traffic = trafficOf(page);
  const newest = (since: number): Mail | undefined =>
    receivedMails()
      .filter((mail) => mail.receivedAt >= since && mail.to.includes(to.trim().toLowerCase()))
      .findLast((mail) => !subject || containsText(mail.subject, subject));

  await traffic.idle(50);
  // An app may send its mail from a queue. An earlier mail must not pass for a missing one, unless `subject` names it.
  const deadline = Date.now() + timeout;
  const since = traffic.lastWriteAt ?? traffic.startedAt;
  while (!newest(since) && Date.now() < deadline) await sleep(100);
  const mail = newest(subject ? traffic.startedAt : since);
  if (!mail) throw new Error(`Expected a mail to ${to}${subject ? ` about "${subject}"` : ''}, but none came.`);

  const origins = [traffic.app.appUrl, ...traffic.app.appOrigins].map((url) => new URL(url).origin);
  await page.goto(MAIL_URL);
  await page.evaluate(showMail, { mail, origins, policy: POLICY, removed: REMOVED });
}

// Runs inside the page. A mail is untrusted: it runs no script, loads nothing, and keeps only its links to the app.
function showMail({
  mail,
  origins,
  policy,
  removed,
}: {
  mail: Mail;
  origins: string[];
  policy: string;
  removed: string;
}) {
  document.head.append(
    Object.assign(document.createElement('meta'), { httpEquiv: 'Content-Security-Policy', content: policy }),
  );
  const parsed = new DOMParser().parseFromString(mail.html, 'text/html');
  for (const form of parsed.querySelectorAll('form')) form.replaceWith(...form.childNodes);
  for (const element of parsed.querySelectorAll(removed)) element.remove();
  for (const element of parsed.querySelectorAll('*'))
    for (const name of ['src', 'srcset', 'target', 'ping', 'download']) element.removeAttribute(name);
  for (const link of parsed.querySelectorAll<HTMLAnchorElement>('a[href]')) {
    if (origins.includes(link.origin)) continue;
    link.href = '#';
    link.ariaDisabled = 'true';
  }
  document.title = mail.subject;
  const heading = Object.assign(document.createElement('h1'), { textContent: mail.subject });
  document.body.replaceChildren(heading, ...parsed.head.querySelectorAll('style'), ...parsed.body.childNodes);
}
