import { defineConfig } from 'claude-runner';

export default defineConfig({
  appUrl: process.env.SHOP_URL,
  driver: 'direct',
  workers: 1,
  devices: ['desktop', 'iPhone 15'],
  chrome: { restart: false },
  pageChecks: { ignore: [/noise/] },
  routes: { sales: ['/', '/error', '/throws', '/rejects'], admin: ['/token', '/logs', '/blank', '/mended', '/last'] },
});
