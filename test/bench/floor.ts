// The least that any tool must do: open each route in a reused tab, and evaluate once. It gets the runner's Chrome flags.
import { findBrowser } from '../../src/browser/engines/find-browser.ts';
import { launchChrome } from '../../src/browser/engines/launch-chrome.ts';

const [appUrl, ...routes] = process.argv.slice(2);
const browser = await launchChrome({ executable: await findBrowser(), headless: true });
const context = await browser.newContext();
const failed = [];

async function checks() {
  const output = document.querySelector('output');
  if (!output.textContent)
    await new Promise((loaded) => new MutationObserver(loaded).observe(output, { childList: true }));
  const { innerText } = document.body;
  const hasElements =
    document.querySelector('h1') &&
    document.querySelector('button.save') &&
    document.querySelectorAll('tbody tr').length >= 40;
  return Boolean(hasElements && innerText.includes('Quarterly orders') && innerText.includes('Loaded from the API'));
}

async function work() {
  const page = await context.newPage();
  for (let route = routes.shift(); route; route = routes.shift()) {
    await page.goto(appUrl + route, { waitUntil: 'domcontentloaded' });
    if (!(await page.evaluate(checks))) failed.push(route);
  }
}

await Promise.all([work(), work(), work(), work()]);
await browser.close();
console.log(JSON.stringify(failed));
