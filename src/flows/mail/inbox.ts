// An SMTP server on loopback that takes the app's mail, and sends none on.
import { once } from 'node:events';
import type { SMTPServer } from 'smtp-server';
import { messageOf, SetupError } from '../../system/errors.ts';

export interface Mail {
  /** The envelope's recipients in lower case, so with Cc and Bcc. */
  to: string[];
  subject: string;
  html: string;
  /** On the scale of `performance.now()`. */
  receivedAt: number;
}

const LIMITS = { mails: 1000, bytes: 25 * 2 ** 20 };

/** A run may have several drivers for flows, as a review does, and they share the port. */
const inboxes = new Map<number, Inbox>();

export class Inbox implements AsyncDisposable {
  readonly #mails: Mail[] = [];
  #server?: Promise<SMTPServer>;
  #users = 0;

  private constructor(readonly port: number) {}

  /** The inbox on that port. Dispose of it once for each call. */
  static on(port: number): Inbox {
    const inbox = inboxes.getOrInsertComputed(port, () => new Inbox(port));
    inbox.#users++;
    return inbox;
  }

  /** Starts to listen, unless it already does. Rejects with a `SetupError` if the port is taken. */
  async open(): Promise<void> {
    this.#server ??= this.#listen();
    await this.#server;
  }

  /** The mails that have arrived after `time`, the oldest first. */
  since(time: number): Mail[] {
    return this.#mails.filter(({ receivedAt }) => receivedAt > time);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    if (--this.#users > 0) return;
    inboxes.delete(this.port);
    const server = await this.#server?.catch(() => undefined);
    if (server) await new Promise<void>((closed) => server.close(closed));
  }

  async #listen(): Promise<SMTPServer> {
    const [{ SMTPServer }, { simpleParser }] = await Promise.all([import('smtp-server'), import('mailparser')]);
    const server = new SMTPServer({
      // An app would refuse the certificate of a server like this one.
      disabledCommands: ['STARTTLS'],
      authOptional: true,
      allowInsecureAuth: true,
      disableReverseLookup: true,
      // A sender's default domain is the machine's name, which may be one such as my_app.
      lenientAddressParsing: true,
      closeTimeout: 100,
      size: LIMITS.bytes,
      onAuth: ({ username }, _, done) => done(null, { user: username || 'app' }),
      onData: (stream, { envelope }, done) => {
        const to = envelope.rcptTo.map(({ address }) => address.toLowerCase());
        simpleParser(stream, { skipHtmlToText: true, keepCidLinks: true }).then(
          ({ subject = '', html, textAsHtml }) => {
            if (stream.sizeExceeded)
              return done(Object.assign(new Error('The mail is over 25 MB'), { responseCode: 552 }));
            this.#mails.push({ to, subject, html: html || textAsHtml || '', receivedAt: performance.now() });
            if (this.#mails.length > LIMITS.mails) this.#mails.shift();
            done();
          },
          done,
        );
      },
    });
    // A client that drops its connection raises an error, which would otherwise end the process.
    server.on('error', () => {});
    await once(server.listen(this.port, '127.0.0.1'), 'listening').catch((error: unknown) => {
      const remedy = 'Stop the program that has the port, such as another mail catcher, or change inbox.port.';
      throw new SetupError(`The inbox cannot listen on port ${this.port}: ${messageOf(error)}. ${remedy}`);
    });
    return server;
  }
}
