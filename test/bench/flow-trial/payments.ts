import { app, serve } from '../faults/apps/payments/app.ts';
import { installApp } from '../faults/apps.ts';

/** Cypress's Real World App, as the `faults` benchmark installs it. */
export const payments = {
  name: 'payments',
  config: {},
  ignore: [],

  async start(server) {
    const { cache } = await installApp({ ...app, name: 'payments' });
    await app.copy(cache, server.dir);
    await serve(server, cache, server.dir);
  },
};
