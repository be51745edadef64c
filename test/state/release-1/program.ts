import { classifyFailure, defineConfig, type Reporter, runSweep } from 'claude-runner';

const config = defineConfig({ appUrl: `${process.env.SHOP_URL}`, driver: 'direct', routes: { main: ['/', '/throws'] } });
const print: Reporter = (event) => {
  if (event.type === 'planned') console.log(event.jobs.map(({ id, route, section, role }) => [id, route, section, role].join()).join(' '));
  if (event.type !== 'job-finished') return;
  const { errors, failures, attachments } = event.result;
  for (const error of errors) console.log(event.route, classifyFailure(error), `${failures?.map(({ kind }) => kind)}`, error, typeof attachments?.find(({ name }) => name === 'screenshot')?.path);
};
const { version, state, routesFailed, changes, findings } = await runSweep(config, { reporters: [print], fresh: true });
console.log(version, state, routesFailed, `${changes.newlyFailing}`, `${findings[0]?.id} ${findings[0]?.known?.reason}`);
