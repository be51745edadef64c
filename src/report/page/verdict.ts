import type { Summary } from '../../results/summary-types.ts';
import { duration, plural } from '../../results/wording.ts';
import type { View } from '../view.ts';
import { badge, type Child, h, moment } from './dom.ts';
import { FILTERS, type Filter } from './routes.ts';

const STATE_TONES: Partial<Record<Summary['state'], string>> = { finished: 'plain', running: 'busy', halted: 'bad' };
const TILES: [Filter, string][] = [
  ['newlyFailing', 'bad'],
  ['stillFailing', 'bad'],
  ['fixed', 'good'],
  ['notChecked', 'warn'],
  ['flaky', 'warn'],
  ['slower', 'warn'],
];

/** The top of the page: the answer to "what do I need to look at?". */
export function verdictOf(
  { summary, headline, tone }: NonNullable<View['sweep']>,
  pick: (filter: Filter) => void,
): Child {
  const { appName, appUrl, state, detail, driver, commit, usage, changes, comparedWith } = summary;
  const facts = [
    moment(summary.startedAt),
    duration(summary.durationMs),
    `${driver} driver`,
    plural(summary.testsPassed + summary.testsFailed, 'check'),
    commit?.slice(0, 7),
    usage.turns > 0 && `$${usage.costUsd.toFixed(2)}, ${plural(usage.inputTokens + usage.outputTokens, 'token')}`,
  ];
  const tile = ([filter, tone]: [Filter, string]): HTMLElement => {
    const count = filter in changes ? changes[filter as keyof typeof changes].length : 0;
    const name = filter === 'newlyFailing' && comparedWith === 'nothing' ? 'Failing' : FILTERS[filter];
    const attributes = { 'data-key': `tile ${filter}`, onclick: () => pick(filter) };
    return h(`button.tile.${count > 0 ? tone : 'none'}`, attributes, h('b', {}, count.toLocaleString()), ' ', name);
  };
  const against = {
    nothing: 'This is the first sweep, so there is nothing to compare with.',
    history: "Compared with each route's last result.",
    baseline: 'Compared with the baseline.',
  };
  return [
    h(
      'p.app',
      {},
      h('b', {}, appName),
      h('span.muted', {}, appUrl),
      badge(STATE_TONES[state] ?? 'warn', state === 'bailed' ? 'stopped' : state),
    ),
    h(`h1.${tone}`, {}, headline),
    h('p.muted', {}, facts.filter(Boolean).join(' · ')),
    detail && h(`p.notice.${state === 'halted' ? 'bad' : 'warn'}`, {}, detail),
    bar({
      good: summary.routesPassed,
      bad: summary.routesFailed,
      warn: summary.routesSkipped,
      none: summary.routesPending,
    }),
    h('div.tiles', {}, TILES.map(tile)),
    h('p.muted.small', {}, against[comparedWith]),
  ];
}

/** Shares side by side. The same figures always stand beside it in words. */
export function bar(shares: Record<string, number>): HTMLElement {
  const parts = Object.entries(shares).filter(([, share]) => share > 0);
  return h(
    'div.bar',
    { 'aria-hidden': 'true' },
    parts.map(([tone, share]) => h(`i.${tone}`, { style: `flex-grow:${share}` })),
  );
}
