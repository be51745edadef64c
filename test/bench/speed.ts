import { deepStrictEqual } from 'node:assert';
import { median } from '../../src/results/statistics.ts';
import { numbered } from '../rig/app.ts';
import { messyApp, resultsOf } from '../rig/messy-app.ts';
import { floor, playwright, runner, runnerWithPanel } from './contenders.ts';
import { pssOf, ROUNDS, show, timed, treeOf } from './measure.ts';
import { PLANTED, serveSite } from './site.ts';

const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;

async function race(site, { start, failed }, onStart = () => {}) {
  site.opened.length = 0;
  const { ms, value } = await timed(() => {
    const running = start();
    onStart(running);
    return running.done;
  });
  deepStrictEqual(failed(value).sort(), PLANTED, value.output);
  // From the 20th visit on, start-up is over.
  return { ms, rate: (1000 * (site.opened.length - 20)) / (site.opened.at(-1) - site.opened[19]) };
}

export async function speed() {
  await using site = serveSite();
  await using projects = new AsyncDisposableStack();
  const routes = numbered(100);
  const enter = (contender) => projects.use(contender.project) && contender;
  const atItsBest = async (name, options) => {
    const tries = [];
    for (const workers of [1, 2, 3, 4]) {
      const contender = enter(playwright(site.url, routes, { ...options, workers }));
      // Too many workers can make it miss its own timeouts.
      tries.push({
        workers,
        contender,
        ...(await race(site, contender).catch(() => ({ ms: Number.POSITIVE_INFINITY }))),
      });
    }
    const [{ workers, contender }] = tries.sort((a, b) => a.ms - b.ms);
    return [`${name}, ${workers} workers`, contender];
  };
  const field = [
    ['claude-runner, with the default checks', enter(runner(site.url, routes))],
    ['claude-runner, with an extension too', enter(runnerWithPanel(site.url, routes))],
    await atItsBest('@playwright/test'),
    await atItsBest('@playwright/test reusing its tabs', { reusesTab: true }),
    ['the floor', enter(floor(site.url, routes))],
  ];

  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    rounds.push([]);
    for (const [, contender] of field) rounds[round].push(await race(site, contender));
  }
  const medians = field.map((_, index) => ({
    ms: median(rounds.map((round) => round[index].ms)),
    rate: median(rounds.map((round) => round[index].rate)),
  }));
  for (const [index, { ms, rate }] of medians.entries())
    show(field[index][0], `${seconds(ms)}, ${rate.toFixed(1)} routes/s`);

  const [checked, , usual, tuned] = medians;
  const ratio = usual.ms / checked.ms;
  show('the default checks against @playwright/test', `${ratio.toFixed(2)}×`, ['2.5×', ratio >= 2.5]);
  show('and against the tuned suite', `${(tuned.ms / checked.ms).toFixed(2)}×`);
}

export async function scale() {
  await using site = serveSite();
  const [small, large] = [100, 1000].map((count) => runner(site.url, numbered(count)));
  await using _small = small.project;
  await using _large = large.project;
  const atHundred = await race(site, small);
  const samples = [];
  let sampling: Timer;
  const atThousand = await race(site, large, ({ child }) => {
    sampling = setInterval(() => samples.push([pssOf(treeOf(child)), pssOf([child])]), 2000);
  });
  clearInterval(sampling);

  const [perRoute, before] = [atThousand.ms / 1000, atHundred.ms / 100];
  show('a route, at 100 and at 1,000 routes', `${before.toFixed(0)} ms, ${perRoute.toFixed(0)} ms`, [
    'no slower',
    perRoute <= before,
  ]);
  const peak = (part, column) => Math.round(Math.max(...part.map((sample) => sample[column])));
  const [early, late] = [samples.slice(0, samples.length / 2), samples.slice(samples.length / 2)].map((half) =>
    peak(half, 0),
  );
  show('runner and Chrome, peak of each half', `${early} MB, ${late} MB`, ['800 MB', Math.max(early, late) < 800]);
  show('the runner alone, with the direct driver', `${peak(samples, 1)} MB`);
}

export async function workers() {
  await using site = serveSite();
  let first: unknown[];
  for (const count of [1, 2, 4, 8]) {
    const contender = runner(site.url, numbered(200), { workers: count });
    await using project = contender.project;
    for (let round = 0; round < 2 * ROUNDS; round++) {
      await race(site, contender);
      const results = Object.entries(project.summary.results).map(
        ([route, { status, passCount, failCount, errors }]) => [route, status, passCount, failCount, errors],
      );
      first ??= results;
      deepStrictEqual(results, first);
    }
    show(`200 routes, ${count} workers`, `the same ${2 * ROUNDS} times`);
  }
}

export async function order() {
  await using app = messyApp(200);
  for (const seed of [1, 2, 3]) {
    for (const count of [1, 4]) {
      deepStrictEqual(await resultsOf(app, { workers: count, seed }), app.expected);
      show(`200 routes that leave things behind, order ${seed}, ${count} workers`, 'as expected');
    }
  }
}
