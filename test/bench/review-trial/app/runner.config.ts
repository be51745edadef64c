const port = process.env.PORT ?? '8000';

export default {
  appName: 'Help desk',
  appUrl: `http://127.0.0.1:${port}`,
  driver: 'direct',
  devServer: { command: './serve.sh', env: { PORT: port, PYTHONPATH: process.env.PYTHONPATH } },
  auth: {
    authPaths: ['/login'],
    logins: {
      agent: { path: '/login/', username: 'alice', password: 'alice-pass-1' },
      customer: { path: '/login/', username: 'carol', password: 'carol-pass-1' },
    },
  },
  routes: {
    agent: ['/', '/tickets/', '/tickets/2/', '/labels/', '/reports/'],
    customer: ['/tickets/?status=closed', '/tickets/new/', '/tickets/1/', '/settings/'],
    public: ['/login/'],
  },
  devices: ['desktop', 'iPhone 15'],
  strategy: 'parallel',
  claude: { command: process.env.TRIAL_CLAUDE ?? 'claude' },
};
