import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';

export const SMTP_PASSWORD = 'smtp-pa55word';

/** Makes a self-signed certificate for 127.0.0.1 in `folder`. */
export function certificate(folder: string) {
  const [keyFile, certFile] = ['key.pem', 'cert.pem'].map((name) => join(folder, name));
  const subject = ['-subj', '/CN=localhost', '-addext', 'subjectAltName=IP:127.0.0.1'];
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1', '-nodes', '-keyout', keyFile];
  Bun.spawnSync(['openssl', 'req', '-x509', ...key, '-out', certFile, '-days', '2', ...subject]);
  return { key: readFileSync(keyFile), cert: readFileSync(certFile), certFile };
}

/** A real SMTP server on loopback. With no `tls` it is plain; `options` are those of smtp-server. */
export async function startMailbox({ tls, ...options } = {}) {
  const mails = [];
  const server = new SMTPServer({
    ...(tls ?? { disabledCommands: ['STARTTLS'], allowInsecureAuth: true }),
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth: ({ username, password }, _, done) =>
      password === SMTP_PASSWORD ? done(null, { user: username }) : done(new Error('Bad login')),
    async onData(stream, { secure }, done) {
      mails.push({ ...(await simpleParser(stream)), secure });
      done();
    },
    ...options,
  });
  server.on('error', () => {});
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const smtp = {
    host: '127.0.0.1',
    port: server.server.address().port,
    secure: options.secure ?? false,
    user: 'runner',
    pass: SMTP_PASSWORD,
    from: 'runner@shop.test',
  };
  return {
    mails,
    subjects: () => mails.map(({ subject }) => subject),
    notifications: { enabled: true, to: 'team@shop.test', smtp },
    [Symbol.asyncDispose]: () => new Promise((closed) => server.close(closed)),
  };
}
