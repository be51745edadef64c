import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { browserLabel } from '../browser/engines/browser-names.ts';
import { nameOf } from '../browser/engines/endpoint.ts';
import { executableFor, findBrowser } from '../browser/engines/find-browser.ts';
import { ENDPOINT } from '../config/browsers.ts';
import { traitsOf } from '../config/driver-traits.ts';
import { type Config, configOfFlows, usesUsersChrome } from '../config/resolve.ts';
import { driverDefinition } from '../drivers/drivers.ts';
import { channelsOf } from '../notify/notifier.ts';
import { checkSetup } from '../planning/job-kinds.ts';
import { ensureApp } from '../recovery/ensure-app.ts';
import { countScope, scopeOf } from '../results/labels.ts';
import { readDismissals } from '../state/known.ts';
import { lockHolder } from '../state/lock.ts';
import { messageOf } from '../system/errors.ts';
import { plural } from '../system/text.ts';
import { asFault, type Check, fault, fine, risk } from './check.ts';
import { checkLogin } from './claude-login.ts';
import { surveyFlows } from './flow-checks.ts';
import { signInForFlows } from './flow-sign-in.ts';
import { machineChecks } from './machine.ts';
import { planRoutes, rehearse } from './rehearsal.ts';

const MAIL_TIMEOUT = 30_000;

/** Is it safe to leave? Each check is given as soon as it is done. */
export async function* runDoctor(config: Config, signal: AbortSignal): AsyncGenerator<Check> {
  // With no routes, the config's driver has nothing to do.
  const hasRoutes = Object.values(config.routes).flat().length > 0;
  // Routes and flows share the browser and the accounts, and so their faults.
  const said = new Set<string>();
  for await (const check of allChecks(hasRoutes ? config : configOfFlows(config), signal)) {
    if (check.verdict === 'fine' || !said.has(check.text)) yield check;
    said.add(check.text);
  }
}

async function* allChecks(config: Config, signal: AbortSignal): AsyncGenerator<Check> {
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
      yield risk('Rehearsal', `None was held: ${holder.toLowerCase()} is sweeping. See claude-runner status.`);
    else if (hasTools) {
      if (canStart) yield* signInForFlows(config, flows, signal);
      yield* rehearse(config, flows, signal);
    }
  }

  yield* await checkNotifications(config, signal);
  yield* machineChecks(config);
}

async function checkConfig(config: Config): Promise<Check[]> {
  const risks: Check[] = [];
  readDismissals(config.configDir, (text) => risks.push(risk('Config', text)));
  const jobs = planRoutes(config);
  if (jobs.length === 0) return [fine('Config', 'It has no routes, so a sweep runs only flows.'), ...risks];
  const count = countScope(scopeOf(jobs.map(({ route }) => route)));
  const sections = plural(Object.keys(config.routes).length, 'section');
  return [fine('Config', `${count} in ${sections}, with the ${config.driver} driver.`), ...risks];
}

async function checkTools(config: Config): Promise<Check[]> {
  const { browsers, chrome } = config;
  const { hasOwnBrowser, usesModel } = traitsOf(config);
  const limits = (await checkSetup(config, planRoutes(config))).map((text) => risk('Browser', text));
  const own = hasOwnBrowser ? (browsers.length > 0 ? browsers : [undefined]).map((name) => findOwn(config, name)) : [];
  const usersChrome = usesUsersChrome(config) && chrome.restart;
  const users = usersChrome
    ? [findBrowser(chrome.executable).then((path) => fine('Chrome', path), asFault('Chrome'))]
    : [];
  return Promise.all([...own, ...users, ...limits, ...(usesModel ? [checkLogin(config)] : [])]);
}

async function findOwn(config: Config, name: string | undefined): Promise<Check> {
  if (name === ENDPOINT) return fine('Endpoints', config.endpoints.map(({ endpoint }) => nameOf(endpoint)).join(', '));
  return executableFor(config, name).then((path) => fine(browserLabel(name), path), asFault(browserLabel(name)));
}

function checkDevServer({ devServer }: Config, wasStarted: boolean): Check {
  const topic = 'Dev server';
  if (!devServer)
    return risk(topic, 'If the app goes down, the runner can only wait for it. Set devServer to have it restarted.');
  const { command, cwd, env } = devServer;
  if (wasStarted) return fine(topic, `${command} started it.`);
  if (!existsSync(cwd)) return fault(topic, `Its folder ${cwd} does not exist. Check devServer.cwd.`);

  const program = /^(?:\w+=\S* +)*([\w./-]+)(?: |$)/.exec(command)?.[1] ?? 'cd';
  const PATH = env.PATH ?? process.env.PATH;
  const isThere =
    /^(cd|exec|export|source|set|\.)$/.test(program) ||
    Bun.which(program, { PATH }) ||
    existsSync(resolve(cwd, program));
  if (!isThere) return fault(topic, `There is no command ${program}. Check devServer.command.`);
  const remedy = 'End your own server, and the runner starts one that it can restart either way.';
  return risk(
    topic,
    `${command} was not tried, as the app is up. A server of yours is replaced if it exits, not if it hangs. ${remedy}`,
  );
}

function checkNotifications(config: Config, signal: AbortSignal): Promise<Check[]> {
  const channels = channelsOf(config);
  const topic = 'Notifications';
  const lines = ['claude-runner doctor sent this. The milestones of a sweep will come the same way.'];
  const message = {
    headline: `${config.appName}: a test of claude-runner's notifications`,
    tone: 'good' as const,
    sections: [{ title: config.appUrl, tone: 'plain' as const, lines }],
    data: { milestone: 'test' },
  };
  const sent = channels.map(({ name, send }) =>
    send(message, AbortSignal.any([signal, AbortSignal.timeout(MAIL_TIMEOUT)])).then(
      (warning) => (warning ? fault(topic, `${name}: ${warning}`) : fine(topic, `${name}: a test message went out.`)),
      (error) => fault(topic, `${name} failed. ${messageOf(error)}`),
    ),
  );
  const none = risk(topic, 'Nobody is told if the sweep halts. Set notifications.to and smtp, or webhookUrl.');
  return Promise.all(sent.length > 0 ? sent : [none]);
}
