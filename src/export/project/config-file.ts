import { portOf } from '../../config/app-address.ts';
import { browserTimeOf } from '../../config/clock.ts';
import { Ports } from '../../config/ports.ts';
import { withDirectDriver } from '../../config/resolve.ts';
import { arrayOf, objectOf, stringOf } from '../code/literals.ts';
import type { ExportContext } from '../context.ts';
import { TEST_TIMEOUT } from '../specs/flow-spec.ts';
import { LOG_CHECKS } from '../specs/route-spec.ts';
import { pathFrom } from '../specs/user-files.ts';
import { browserProjects } from './browser-projects.ts';

/** The code of playwright.config.ts. */
export async function configFile(context: ExportContext, hasInbox: boolean): Promise<string> {
  const { config, secrets } = context;
  const { timezone } = browserTimeOf(config);
  const { workers } = withDirectDriver(config);
  const headers = Object.entries(config.headers).filter(([, value]) => value !== '');
  const appHeaders = objectOf(Object.fromEntries(headers.map(([name, value]) => [name, secrets.header(name, value)])));

  const use = linesOf({
    baseURL: 'baseURL',
    actionTimeout: 20_000,
    navigationTimeout: config.navigationTimeout,
    locateOnlyVisible: true,
    timezoneId: timezone && stringOf(timezone),
    ignoreHTTPSErrors: config.chrome.ignoreCertErrors || undefined,
    httpCredentials: credentialsOf(context),
    appHeaders,
    app: appSettingsOf(context),
    pageChecks: pageChecksOf(context),
    screenshot: "'only-on-failure'",
  });
  const settings = linesOf({
    testDir: "'./tests'",
    fullyParallel: true,
    forbidOnly: 'Boolean(process.env.CI)',
    // More than two is the runner's own default, which does not suit Playwright's heavier workers.
    workers: workers <= 2 ? workers : undefined,
    timeout: TEST_TIMEOUT,
    expect: '{ timeout: 10_000 }',
    globalSetup: hasInbox ? "'./global-setup.ts'" : undefined,
    use,
    projects: arrayOf(await browserProjects(context, appHeaders !== undefined)),
    webServer: webServerOf(context),
  });
  return `import { existsSync } from 'node:fs';

    if (existsSync(file('.env'))) process.loadEnvFile(file('.env'));

    const baseURL = process.env.E2E_BASE_URL || ${secrets.text(config.appUrl)};

    export default defineConfig<Options${appHeaders ? ' & HeaderOptions' : ''}>(${settings});`;
}

/** An object that Prettier keeps on several lines. */
function linesOf(fields: Parameters<typeof objectOf>[0]): string | undefined {
  return objectOf(fields)?.replace('{', '{\n');
}

function appSettingsOf({ config, secrets }: ExportContext): string | undefined {
  const { authPaths, signedOutSelector } = config.auth;
  const listOf = (patterns: readonly (string | RegExp)[]) => arrayOf(patterns.map((one) => secrets.pattern(one)));
  return objectOf({
    origins: listOf(config.appOrigins),
    longPolls: listOf(config.longPolls),
    settle: config.flows.waitAfterLoad || undefined,
    authPaths: listOf(authPaths),
    signedOutSelector: signedOutSelector && secrets.text(signedOutSelector),
  });
}

function pageChecksOf({ config: { pageChecks }, secrets }: ExportContext): string | undefined {
  return objectOf({
    ...Object.fromEntries(LOG_CHECKS.filter((name) => !pageChecks[name]).map((name) => [name, false])),
    ignore: arrayOf(pageChecks.ignore.map((one) => secrets.pattern(one))),
  });
}

function credentialsOf({ config, secrets }: ExportContext): string | undefined {
  const { basic } = config.auth;
  if (!basic) return undefined;
  // With an empty password, the user name is an API token.
  const isToken = basic.password === '';
  const username = secrets[isToken ? 'moved' : 'setting'](basic.username, 'basic auth username', 'auth.basic.username');
  const password = isToken ? "''" : secrets.basicPassword(basic.password);
  const origins = ['new URL(baseURL).origin', ...basic.origins.map((one) => secrets.text(new URL(one).origin))];
  const all = origins.map((origin) => `${objectOf({ username, password, origin })}`);
  return all.length > 1 ? arrayOf(all) : all[0];
}

function webServerOf({ config, folder, secrets }: ExportContext): string | undefined {
  const { devServer } = config;
  if (!devServer) return undefined;
  const ports = new Ports(portOf(config.appUrl));
  const variables = Object.entries(devServer.env).flatMap(([name, value]) =>
    // The server inherits a variable that has no value here.
    value === undefined ? [] : [[name, secrets.setting(ports.fill(value), name, `devServer.env.${name}`)]],
  );
  const server = linesOf({
    command: secrets.text(ports.fill(devServer.command)),
    cwd: stringOf(pathFrom(folder, devServer.cwd) || '.'),
    env: objectOf(Object.fromEntries(variables)),
    // With `url`, Playwright would wait in vain for an app whose first page answers 404.
    port: `${ports.main}`,
    timeout: devServer.readyTimeout,
    reuseExistingServer: true,
  });
  return `process.env.E2E_BASE_URL ? undefined : ${server}`;
}
