import { browserLabel } from '../browser/engines/browser-names.ts';
import { nameOf } from '../browser/engines/endpoint.ts';
import { executableFor, findBrowser } from '../browser/engines/find-browser.ts';
import { ENDPOINT } from '../config/browsers.ts';
import { traitsOf } from '../config/driver-traits.ts';
import { type Config, usesUsersChrome, withDirectDriver } from '../config/resolve.ts';
import { driverDefinition } from '../drivers/drivers.ts';
import { checkSetup, jobKinds } from '../planning/job-kinds.ts';
import { planRoutes } from '../planning/jobs.ts';
import { ensureApp } from '../recovery/ensure-app.ts';
import { countScope, scopeOf } from '../results/labels.ts';
import { readDismissals } from '../state/known.ts';
import { lockHolder } from '../state/lock.ts';
import { plural } from '../system/text.ts';
import { asFault, type Check, fine, risk } from './check.ts';
import { checkLogin } from './claude-login.ts';
import { rehearseCopy } from './copy.ts';
import { checkDevServer } from './dev-server.ts';
import { surveyFlows } from './flow-checks.ts';
import { signInForFlows } from './flow-sign-in.ts';
import { machineChecks } from './machine.ts';
import { checkNotifications } from './notifications.ts';
import { rehearse } from './rehearsal.ts';

/** Checks whether a sweep can safely run unattended. Yields each result as soon as it is known. */
export async function* runDoctor(
  config: Config,
  signal: AbortSignal,
  say: (text: string) => void,
): AsyncGenerator<Check> {
  // With no routes, check the config as if it used the direct driver, since the claude driver would never run.
  const hasRoutes = Object.values(config.routes).flat().length > 0;
  // Routes and flows share the browser and the accounts, so the same problem can come up twice. Report it once.
  const said = new Set<string>();
  for await (const check of allChecks(hasRoutes ? config : withDirectDriver(config), signal, say)) {
    if (check.verdict === 'fine' || !said.has(check.text)) yield check;
    said.add(check.text);
  }
}

async function* allChecks(config: Config, signal: AbortSignal, say: (text: string) => void): AsyncGenerator<Check> {
  yield* await checkConfig(config).catch((error) => [asFault('Config')(error)]);
  yield* config.warnings.map((text) => risk('Config', text));

  yield* driverDefinition(config)
    .warnings(config)
    .map((text) => risk('Config', text));

  const tools = await checkTools(config).catch((error) => [asFault('Driver')(error)]);
  yield* tools;
  const hasTools = tools.every(({ verdict }) => verdict !== 'fault');

  const isClaudeAtFault = traitsOf(config).usesModel && !hasTools;
  const { checks, flows, canStart } = await surveyFlows(config, { isClaudeAtFault });
  yield* checks;

  const app = await ensureApp(config, signal).catch(asFault('App'));
  if ('verdict' in app) yield app;
  else {
    await using _app = app;
    yield fine('App', `${config.appUrl} answers.`);
    yield checkDevServer(config, app.wasStarted);
    const holder = lockHolder(config.stateDir);
    if (holder)
      yield risk('Rehearsal', `Skipped, because ${holder.toLowerCase()} is sweeping. See claude-runner status.`);
    else if (hasTools) {
      if (canStart) yield* signInForFlows(config, flows, signal);
      yield* rehearse(config, flows, signal);
    }
    if (!holder) yield* rehearseCopy(config, signal, say);
  }

  yield* await checkNotifications(config, signal);
  yield* machineChecks(config);
}

async function checkConfig(config: Config): Promise<Check[]> {
  const risks: Check[] = [];
  readDismissals(config.configDir, (text) => risks.push(risk('Config', text)));
  const jobs = planRoutes(config);
  if (jobs.length === 0) return [fine('Config', 'The config has no routes, so a sweep runs only flows.'), ...risks];
  const count = countScope(scopeOf(jobs));
  const sections = plural(Object.keys(config.routes).length, 'section');
  return [fine('Config', `${count} in ${sections}, with the ${config.driver} driver.`), ...risks];
}

async function checkTools(config: Config): Promise<Check[]> {
  const { browsers, chrome } = config;
  const { hasOwnBrowser, usesModel } = traitsOf(config);
  const limits = (await checkSetup(jobKinds(config), planRoutes(config))).map((text) => risk('Browser', text));
  const own = hasOwnBrowser
    ? (browsers.length > 0 ? browsers : [undefined]).map((name) => checkOwnBrowser(config, name))
    : [];
  const usersChrome = usesUsersChrome(config) && chrome.restart;
  const users = usersChrome
    ? [findBrowser(chrome.executable).then((path) => fine('Chrome', path), asFault('Chrome'))]
    : [];
  return Promise.all([...own, ...users, ...limits, ...(usesModel ? [checkLogin(config)] : [])]);
}

async function checkOwnBrowser(config: Config, name: string | undefined): Promise<Check> {
  if (name === ENDPOINT) return fine('Endpoints', config.endpoints.map(({ endpoint }) => nameOf(endpoint)).join(', '));
  // Check for the audit extension only if there are routes, since flows do not load it.
  const extensionDir = planRoutes(config).length > 0 ? config.extensionDir : undefined;
  return executableFor({ chrome: config.chrome, extensionDir }, name).then(
    (path) => fine(browserLabel(name), path),
    asFault(browserLabel(name)),
  );
}
