import { expect, test } from 'bun:test';
import { loadFlows } from '../../src/flows/files/load.ts';
import { parseFlowText } from '../../src/flows/files/text-file.ts';
import { teamPolicy } from '../../src/flows/policy.ts';
import { recordPrompt } from '../../src/flows/recording/prompts.ts';
import { HAS_FIREFOX, QUICKEST_CHROME } from '../rig/browsers.ts';
import { flowBrowser } from '../rig/flow-context.ts';
import { flowProject, sees } from '../rig/flow-project.ts';

const ITEMS = '1. Pick tomorrow.\n2. Expect: it is picked.\n';
const TODAY = `<h1>Calendar</h1><p></p><script>
  const now = new Date();
  document.querySelector('p').append(now.toDateString(), ' at ', now.getHours(), ' in ', new Intl.DateTimeFormat().resolvedOptions().timeZone);
</script>`;

test("flows that run side by side each have their own clock and zone, or else the config's", async () => {
  const showing = (text, settings = {}) => ({ ...settings, steps: [{ goto: '/today' }, sees(text)] });
  const browsers = [QUICKEST_CHROME, ...(HAS_FIREFOX ? ['firefox'] : [])];
  await using project = flowProject({
    config: { clock: '2001-03-14 09:00', timezone: 'Asia/Tokyo', browsers },
    pages: { '/today': TODAY },
    flows: {
      usual: showing('Mar 14 2001 at 9 in Asia/Tokyo'),
      later: showing('Dec 24 2040 at 0 in Asia/Tokyo', { clock: '2040-12-24' }),
      abroad: showing('Mar 14 2001 at 9 in America/Lima', { timezone: 'America/Lima' }),
    },
  });
  await project.sweep();
  expect(project.flowVerdicts()).toEqual({ usual: 'passed', later: 'passed', abroad: 'passed' });
  expect(project.summary.changes.flaky).toEqual([]);
});

test('a wrong clock or zone is reported with its line', async () => {
  await using project = flowProject({});
  const config = project.configInProcess();
  project.writeFlow('pick', `---\nstart: /\nclock: 2027-02-30\n---\n${ITEMS}`);
  expect(() => loadFlows(config, teamPolicy(config))).toThrow('pick.flow.md:3: clock: 2027-02-30 does not exist.');
  project.writeFlow('pick', `---\ntimezone: Berlin\n---\n${ITEMS}`);
  expect(() => loadFlows(config, teamPolicy(config))).toThrow(/:2: timezone: .*Did you mean Europe\/Berlin/);
});

test('another clock or zone puts a recording out of date, and a flow with neither keeps its hash', () => {
  const hashOf = (settings) => parseFlowText(`---\nstart: /\n${settings}\n---\n${ITEMS}`).hash;
  expect(hashOf('')).toBe('b0b5e12238b3');
  expect(new Set(['', 'clock: 2027-03-14', 'clock: 2027-03-15', 'timezone: UTC'].map(hashOf)).size).toBe(4);
});

test("claude is told the browser's date", async () => {
  await using browser = flowBrowser('http://127.0.0.1:3000');
  const context = browser.contextOf('pick');
  const flow = { ...context.flow, clock: '2027-03-14T23:30Z', timezone: 'Asia/Tokyo' };
  expect(recordPrompt({ ...context, flow }, [], { kept: [], page: '' })).toContain(
    'today is Monday, 2027-03-15. Its clock starts at 08:30 (Asia/Tokyo)',
  );
});
