import { canSignIn, type Role } from '../browser/auth/session-store.ts';
import { Browsers } from '../browser/browsers.ts';
import { accountOf } from '../config/accounts.ts';
import { traitsOf } from '../config/driver-traits.ts';
import { hazardOf } from '../config/hazards.ts';
import type { Config } from '../config/resolve.ts';
import { addSecrets } from '../config/secrets.ts';
import { newSessions } from '../drivers/driver-context.ts';
import type { Flow } from '../flows/files/flow.ts';
import { secretsOf } from '../flows/files/placeholders.ts';
import { startUrlOf } from '../flows/replay/replay.ts';
import { asFault, type Check, fault, fine, risk } from './check.ts';

/** Signs in as each role that flows use, by opening the first page of one of its flows. No steps are run. */
export async function* signInForFlows(config: Config, flows: Flow[], signal: AbortSignal): AsyncGenerator<Check> {
  const roleOf = (section = ''): string => accountOf(config, section).role;
  // Skip the roles that `rehearse` signs in as for routes, so that a wrong password is not sent twice.
  const withRoutes = Object.entries(config.routes).flatMap(([section, routes]) => (routes.length > 0 ? section : []));
  const rehearsed = traitsOf(config).hasOwnBrowser ? withRoutes.map(roleOf) : [];

  const sessions = newSessions(config);
  addSecrets(sessions.redactor, secretsOf(flows), config);
  await using browsers = new Browsers({ config, sessions, sandbox: {} });
  for (const [role, [flow]] of Map.groupBy(flows, ({ as }) => roleOf(as))) {
    if (!flow || !role || rehearsed.includes(role)) continue;
    const topic = `As ${role}`;
    yield await signIn(topic, flow, sessions.roleOf(flow.as ?? ''), browsers, config, signal).catch(asFault(topic));
  }
}

async function signIn(
  topic: string,
  { name, as: section = '', start = '/', recording }: Flow,
  role: Role,
  browsers: Browsers,
  config: Config,
  signal: AbortSignal,
): Promise<Check> {
  const first = recording?.steps[0]?.goto ?? start;
  const goto = hazardOf(first) ? '/' : first;
  const target = { browser: config.browsers[0], device: config.devices[0] };
  const result = await browsers.signIn({ role, target }, startUrlOf([{ goto }], { config }), signal);
  if ('detail' in result) return fault(topic, `The runner cannot sign in for the flow ${name}. ${result.detail}`);

  const { account, session } = role;
  if (!canSignIn(account)) return fine(topic, `${goto} opens with its saved session, for the flow ${name}.`);
  if (session) return fine(topic, `Signed in for the flow ${name}.`);
  const setting = account.login ? `auth.logins.${section}.path` : 'auth.pickerPath';
  return risk(
    topic,
    `The flow ${name} begins at ${goto}, which does not ask for a sign-in, so the account was not tested. Set ${setting}.`,
  );
}
