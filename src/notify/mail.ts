import type { Config } from '../config/resolve.ts';
import { digestText } from '../report/terminal.ts';
import { DOTENV_QUOTING } from '../system/environment.ts';
import { messageOf } from '../system/errors.ts';
import { cut, oneLine } from '../system/text.ts';
import { abortable } from '../system/waiting.ts';
import { htmlOf } from './mail-html.ts';
import { commitText, inlineImages } from './mailed-commits.ts';
import { type Channel, DeliveryError } from './outbox.ts';

type Settings = Config['notifications'];

const TIMEOUTS = { dnsTimeout: 8000, connectionTimeout: 8000, greetingTimeout: 8000, socketTimeout: 20_000 };

export function mailChannel({ to, smtp }: Settings): Channel {
  const { host, user, pass } = smtp;
  const port = smtp.port || (smtp.secure ? 465 : 587);
  const secure = smtp.secure ?? port === 465;
  const requireTLS = user !== '' && !secure && !smtp.allowInsecureAuth && !isThisMachine(host);
  return {
    name: `Mail to ${to.join(', ')}`,
    async send(message, signal) {
      if (!host)
        throw new DeliveryError('notifications.smtp.host is empty. Set it to the name of your mail server.', true);
      const { createTransport } = await import('nodemailer');
      const auth = user ? { user, pass } : undefined;
      const transport = createTransport({
        host,
        port,
        secure,
        requireTLS,
        auth,
        tls: { rejectUnauthorized: !smtp.ignoreCertErrors },
        ...TIMEOUTS,
      });
      const from = smtp.from || (user.includes('@') ? user : to[0]);
      const { headline: subject, commits = [] } = message;
      const text = `${[digestText(message), ...commits.map(commitText)].join('\n\n')}\n`;
      const mail = { from, to, subject, text, html: htmlOf(message), attachments: inlineImages(commits) };
      try {
        const { rejected } = await abortable(transport.sendMail(mail), signal);
        return rejected.length > 0
          ? `${host}:${port} refused ${rejected.join(', ')}. Check notifications.to.`
          : undefined;
      } catch (error) {
        throw explained(error, { host, port, secure });
      } finally {
        transport.close();
      }
    },
  };
}

function isThisMachine(host: string): boolean {
  return /^(localhost|127(\.\d+){3}|::1)$/i.test(host);
}

function explained(
  error: unknown,
  { host, port, secure }: { host: string; port: number; secure: boolean },
): DeliveryError {
  const { code, responseCode = 0 } = Object(error);
  const said = cut(oneLine(messageOf(error)), 200);
  const server = `${host}:${port}`;
  if (code === 'EAUTH') {
    return new DeliveryError(
      `${server} refused the login (${said}). Check smtp.user and smtp.pass. ${DOTENV_QUOTING}`,
      responseCode !== 454,
    );
  }
  if (/certificate|altname/i.test(said)) {
    const remedy = 'If this is your own mail server, set smtp.ignoreCertErrors: true.';
    return new DeliveryError(`The certificate of ${server} is not trusted (${said}). ${remedy}`, true);
  }
  if (code === 'ETLS' && responseCode >= 500) {
    const remedy = 'Use a port with TLS. If you trust the network, set smtp.allowInsecureAuth: true.';
    return new DeliveryError(`${server} offers no STARTTLS, so the password was not sent. ${remedy}`, true);
  }
  // Only these TLS errors are permanent. A handshake that was merely interrupted may succeed on a retry.
  if (secure && /wrong.version|unknown.protocol|packet.length/i.test(said)) {
    return new DeliveryError(`${server} does not start with TLS. Set smtp.secure: false; true is for port 465.`, true);
  }
  if (!secure && /Greeting never|closed unexpectedly|Unexpected socket close/i.test(said)) {
    return new DeliveryError(
      `${server} sent no greeting. If the server expects TLS from the start, as on port 465, set smtp.secure: true.`,
      false,
    );
  }
  if (responseCode >= 500 || (code === 'EENVELOPE' && !responseCode)) {
    return new DeliveryError(`${server} refused the mail (${said}). Check notifications.to and smtp.from.`, true);
  }
  return new DeliveryError(`${server} did not accept the mail (${said}). Check smtp.host and smtp.port.`, false);
}
