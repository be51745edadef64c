// Your app's checks. After an edit, reload the extension on chrome://extensions, then reload the tab.
// biome-ignore-all lint/correctness/noUnusedVariables: the extension's other scripts read these

// The path in appUrl, if it has one: '/shop' for http://localhost:3000/shop.
const BASE_PATH = '';

// Page key -> path, spelled as in runner.config.ts. A pattern such as '/users/:id' covers many routes.
const ROUTES = {
  home: '/',
  // orders: '/orders',
};

// Page key -> steps. Each step waits up to its `timeout` (5000 ms) and may have a `name`.
const PAGE_TESTS = {
  home: [
    { action: 'verifyElement', selector: 'h1', name: 'Has a heading' },

    { action: 'verifyNoErrors' },
  ],
  // orders: [
  //   { action: 'verifyText', selector: 'h1', text: 'Orders' },
  //   { action: 'verifyTitle', text: 'Orders' },
  //   { action: 'countElements', selector: 'tbody tr', min: 3 },
  //   { action: 'clickButton', text: 'New order' },
  //   { action: 'fill', selector: '[name=quantity]', value: '3', timeout: 10000 },
  //   { action: 'press', key: 'Enter' },
  //   { action: 'verifyAbsent', selector: '.error' },
  //   { action: 'verifyNoErrors' },
  // ],
};

// Optional: actions of your own. Return true to pass, or a message to fail.
const CUSTOM_ACTIONS = {
  async verifyTitle(step, { waitFor }) {
    const found = await waitFor(() => document.title !== '' && document.title.includes(step.text ?? ''));
    return found || `Unexpected title: "${document.title}"`;
  },
};
