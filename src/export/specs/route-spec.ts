import { checksOfRoute } from '../../config/page-checks.ts';
import { signsOut } from '../../config/routes.ts';
import type { PageChecks, Route } from '../../config/schema.ts';
import { callOf, objectOf, stringOf } from '../code/literals.ts';
import type { ExportContext } from '../context.ts';
import { clockCode } from './flow-spec.ts';

/** The page checks that the export's `page` fixture makes. */
export const LOG_CHECKS = ['uncaughtErrors', 'consoleErrors', 'failedRequests'] as const;

/** The spec of one section. `routes` is by name, which is the path with its secrets masked. */
export function routeSpec(section: string, routes: Map<string, Route>, context: ExportContext): string {
  const { config, accounts } = context;
  const account = accounts.codeOf(section);
  const endsSession = ({ path }: Route): boolean => account !== undefined && signsOut(path, config.auth.signOutPath);
  const usualOptions = visitOptionsOf({ path: '' }, config.pageChecks, context);
  const isPlain = ([name, route]: [string, Route]): boolean =>
    !endsSession(route) && bodyOf(route, context).join() === visitCode(stringOf(name), usualOptions);
  const { plain = [], others = [] } = Object.groupBy(routes, (entry) => (isPlain(entry) ? 'plain' : 'others'));
  const clock = clockCode(config);
  const loop = `const paths = [${plain.map(([name]) => stringOf(name))}];

    for (const path of paths) {
      test(path, async ({ page }) => {\n${visitCode('path', usualOptions)}\n});
    }`;

  return [
    account && `test.use({ storageState: ${account}.session });`,
    clock.length > 0 && `test.beforeEach(async ({ page }) => {\n${clock}\n});`,
    plain.length > 1 && loop,
    ...[...(plain.length > 1 ? [] : plain), ...others].map(([name, route]) =>
      endsSession(route) ? signOutTest(name, route, section, context) : testOf(name, bodyOf(route, context), context),
    ),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function testOf(name: string, body: string[], { secrets }: ExportContext, test = 'test'): string {
  return `${test}(${secrets.title(name)}, async ({ page }) => {\n${body.join('\n')}\n});`;
}

function signOutTest(name: string, route: Route, section: string, context: ExportContext): string {
  const { accounts, notes } = context;
  const body = bodyOf(route, context);
  if (!accounts.canSignIn(section)) {
    notes.add(`The route ${name} is marked test.fixme, since it would end a saved session that the other tests need.`);
    return testOf(name, body, context, 'test.fixme');
  }
  return `test.describe(() => {
    // Signing out would end the session that the other tests share.
    test.use({ storageState: { cookies: [], origins: [] } });

    ${testOf(name, [`await ${accounts.codeOf(section)}.signIn(page);`, ...body], context)}
  });`;
}

function bodyOf(route: Route, context: ExportContext): string[] {
  const { config, secrets } = context;
  const checks = checksOfRoute(config.pageChecks, route);
  const changed = LOG_CHECKS.filter((name) => checks[name] !== config.pageChecks[name]);
  const ownChecks = objectOf(Object.fromEntries(changed.map((name) => [name, checks[name]])));
  const ignored = checks.ignore.slice(config.pageChecks.ignore.length).map((one) => secrets.pattern(one));
  const patternsOf = (texts: Route['expectText']): string[] => [texts ?? []].flat().map((one) => secrets.pattern(one));
  return [
    ...(ownChecks ? [`setPageChecks(page, ${ownChecks});`] : []),
    ...(ignored.length > 0 ? [`${callOf('ignoreErrors', 'page', ...ignored)};`] : []),
    visitCode(secrets.text(route.path), visitOptionsOf(route, checks, context)),
    ...patternsOf(route.expectText).map((text) => `await expect(page).toShowText(${text});`),
    // With a timeout, it would wait for the text to go away.
    ...patternsOf(route.rejectText).map((text) => `await expect(page).not.toShowText(${text}, { timeout: 0 });`),
  ];
}

function visitOptionsOf(route: Route, checks: PageChecks, { secrets }: ExportContext): string | undefined {
  const { expectStatus, expectRedirect } = route;
  return objectOf({
    status: expectStatus ?? (checks.status ? undefined : false),
    redirect: typeof expectRedirect === 'string' ? secrets.text(expectRedirect) : expectRedirect || undefined,
    mayBeBlank: checks.blankPage ? undefined : true,
  });
}

function visitCode(path: string, options: string | undefined): string {
  return `await ${callOf('visit', 'page', path, options)};`;
}
