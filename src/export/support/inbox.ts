// An SMTP server on loopback that takes the app's mail while the tests run, and sends none on.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';

export interface Mail {
  /** The envelope's recipients in lower case, so with Cc and Bcc. */
  to: string[];
  subject: string;
  html: string;
  receivedAt: number;
}

/** Starts the inbox, and returns a function that stops it. Each mail is saved as a file, for all workers to read. */
export async function startInbox(port: number): Promise<() => Promise<void>> {
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    authOptional: true,
    allowInsecureAuth: true,
    disableReverseLookup: true,
    lenientAddressParsing: true,
    closeTimeout: 100,
    onAuth: ({ username }, _, done) => done(null, { user: username || 'app' }),
    onData: (stream, { envelope }, done) => {
      const to = envelope.rcptTo.map(({ address }) => address.toLowerCase());
      simpleParser(stream, { skipHtmlToText: true, keepCidLinks: true }).then(({ subject = '', html, textAsHtml }) => {
        const mail: Mail = { to, subject, html: html || textAsHtml || '', receivedAt: Date.now() };
        const draft = join(folder, randomUUID());
        writeFileSync(draft, JSON.stringify(mail));
        renameSync(draft, `${draft}.json`);
        done();
      }, done);
    },
  });
  // A client that drops its connection raises an error, which would otherwise end the process.
  server.on('error', () => {});
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const folder = mkdtempSync(join(tmpdir(), 'inbox-'));
  process.env.INBOX_FOLDER = folder;

  return async () => {
    await new Promise<void>((closed) => server.close(closed));
    rmSync(folder, { recursive: true, force: true });
  };
}

/** The mails so far, the oldest first. */
export function receivedMails(): Mail[] {
  const folder = `${process.env.INBOX_FOLDER}`;
  const names = readdirSync(folder).filter((name) => name.endsWith('.json'));
  const mails = names.map((name): Mail => JSON.parse(readFileSync(join(folder, name), 'utf8')));
  return mails.sort((one, other) => one.receivedAt - other.receivedAt);
}
