import { accountOf } from '../config/accounts.ts';
import { namedRoutes } from '../config/named-routes.ts';
import { signsOut } from '../config/routes.ts';
import { driverDefinition } from '../drivers/drivers.ts';
import type { JobKind } from './job-kinds.ts';

/** Each route of the config, opened and checked by the config's driver. */
export const routeJobs: JobKind = {
  name: 'route',
  subjectsOf: (config) =>
    [...namedRoutes(config)].flatMap(([section, routes]) =>
      [...routes].map(([name, { path }]) => ({
        name,
        section,
        hasSideEffects:
          (accountOf(config, section).role !== '' && signsOut(path, config.auth.signOutPath)) || undefined,
      })),
    ),
  checkSetup: (config) => driverDefinition(config).checkSetup(config),
  openDriver: (context) => driverDefinition(context.config).open(context),
};
