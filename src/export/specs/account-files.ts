// Writes accounts.ts, which says how each account signs in, and the set-up that saves their sessions.
import { savedLoginFile } from '../../config/accounts.ts';
import { signsOut } from '../../config/routes.ts';
import { callOf, objectOf, stringOf } from '../code/literals.ts';
import type { ExportContext } from '../context.ts';
import type { NamedAccount } from './accounts.ts';
import { pathFrom } from './user-files.ts';

export function accountFiles(context: ExportContext): [path: string, code: string][] {
  const all = [...context.accounts.used.values()];
  if (all.length === 0) return [];
  const needsSavedSession = all.some(({ login, card }) => !login && !card);
  const setUp = [
    ...(needsSavedSession ? ["import { existsSync } from 'node:fs';\n"] : []),
    'test.use({ pageChecks: { uncaughtErrors: false, consoleErrors: false, failedRequests: false } });\n',
    ...all.map((account) => `${setUpOf(account, context)}\n`),
  ];
  return [
    ['accounts.ts', `export const accounts = {\n${all.map((account) => entryOf(account, context)).join('\n')}\n};`],
    ['tests/auth.setup.ts', setUp.join('\n')],
  ];
}

function setUpOf({ key, section, login, card }: NamedAccount, { secrets }: ExportContext): string {
  const session = `accounts.${key}.session`;
  if (!login && !card)
    return `test(${secrets.title(`${section} has a saved session`)}, () => {
      expect(existsSync(${session}), \`\${${session}} exists\`).toBe(true);
    });`;
  return `test(${secrets.title(`sign in as ${section}`)}, async ({ page }) => {
    await accounts.${key}.signIn(page);
    await page.context().storageState({ path: ${session}, indexedDB: true });
  });`;
}

function entryOf(account: NamedAccount, context: ExportContext): string {
  const { key, section, login, card, storageState } = account;
  const { config, folder, notes } = context;
  const ownFile = `.auth/${key}.json`;
  if (login || card)
    return `${key}: {
      session: file(${stringOf(ownFile)}),
      async signIn(page: Page) {\n${signInOf(account, context).join('\n')}\n},
    },`;

  const isUsersFile = storageState && storageState !== savedLoginFile(config, section);
  if (!isUsersFile)
    notes.add(
      `The saved login of ${section} is a secret, and is not copied. In the export, run: ` +
        `npx playwright open --save-storage=${ownFile} ${config.appUrl}`,
    );
  return `${key}: { session: file(${stringOf(isUsersFile ? pathFrom(folder, storageState) : ownFile)}) },`;
}

function signInOf({ section, login, card }: NamedAccount, { config, secrets }: ExportContext): string[] {
  const { authPaths, pickerPath, signOutPath } = config.auth;
  const named = login ? (login.path ?? authPaths[0] ?? pickerPath) : (pickerPath ?? authPaths[0]);
  const route = config.routes[section]?.find(({ path }) => !signsOut(path, signOutPath))?.path ?? '/';
  const lines = [
    named ? `await page.goto(${secrets.text(named)});` : `await openSignIn(page, ${secrets.text(route)});`,
  ];
  if (login) {
    const place = `auth.logins.${section}`;
    const fields = objectOf({
      username: secrets.setting(login.username, `${section} username`, `${place}.username`),
      password: secrets.password(section, login.password),
      usernameSelector: login.usernameSelector && secrets.text(login.usernameSelector),
      passwordSelector: login.passwordSelector && secrets.text(login.passwordSelector),
      submitSelector: login.submitSelector && secrets.text(login.submitSelector),
    });
    lines.push(`await ${callOf('enterPassword', 'page', fields)};`);
    // The key is there with no value if its variable is not set on this machine.
    if ('totpSecret' in login) {
      const secret = secrets.moved(login.totpSecret, `${section} totp secret`, `${place}.totpSecret`);
      lines.push(`await enterOneTimeCode(page, ${secret});`);
    }
  }
  if (card) lines.push(`await pickAccount(page, ${secrets.text(card)});`);
  return [...lines, 'forgetErrors(page);'];
}
