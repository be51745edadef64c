const port = process.env.PORT ?? '8000';

export default {
  appName: 'Club accounts',
  appUrl: `http://127.0.0.1:${port}`,
  driver: 'direct',
  devServer: { command: 'bun server.js', env: { PORT: port } },
  resetData: 'rm -f data.json',
  routes: { main: ['/', '/payments'] },
  claude: { command: process.env.TRIAL_CLAUDE ?? 'claude' },
};
