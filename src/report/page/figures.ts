import type { IncidentRecord, Summary, TrendPoint } from '../../results/summary-types.ts';
import { duration } from '../../results/wording.ts';
import { badge, type Child, h, moment, paged, section, table } from './dom.ts';
import { bar } from './verdict.ts';

export function matrixOf({ matrix }: Summary): Child {
  if (!matrix) return undefined;
  const { cells, differing } = matrix;
  const browsers = [...new Set(cells.map(({ browser }) => browser))];
  const devices = [...new Set(cells.map(({ device }) => device))];
  const counts = (browser?: string, device?: string): Child => {
    const cell = cells.find((one) => one.browser === browser && one.device === device);
    if (!cell) return 'not swept';
    const { passed, failed, skipped } = cell;
    return [
      `${passed} passed, ${failed} failed, ${skipped} skipped`,
      bar({ good: passed, bad: failed, warn: skipped }),
    ];
  };
  const rows = devices.map((device) => [device ?? 'desktop', ...browsers.map((browser) => counts(browser, device))]);
  const differences = h(
    'p',
    {},
    'The verdict differs on ',
    differing.slice(0, 50).join(', '),
    differing.length > 50 && ' and more',
  );
  return section(
    'Browsers and devices',
    undefined,
    h(
      'div.card',
      {},
      table(['Device', ...browsers.map((name) => name ?? 'Result')], rows),
      differing.length > 0 && differences,
    ),
  );
}

export function incidentsOf({ incidents }: Summary): Child {
  const row = ({ cause, detail, startedAt, durationMs, repaired, resolution }: IncidentRecord): HTMLElement =>
    h(
      'div.row',
      {},
      badge(repaired ? 'plain' : 'warn', cause),
      h('span.what', {}, detail, resolution && h('span.muted.resolution', {}, resolution)),
      h('span.muted.aside', {}, moment(startedAt), durationMs !== undefined && ` · ${duration(durationMs)}`),
    );
  return incidents.length > 0 && section('Incidents', incidents.length, paged('incidents', incidents, 10, row));
}

export function timingOf({ timing }: Summary): Child {
  if (!timing) return undefined;
  const { minMs, medianMs, meanMs, p95Ms, maxMs, slowest } = timing;
  const figures = Object.entries({ min: minMs, median: medianMs, mean: meanMs, p95: p95Ms, max: maxMs });
  const rows = slowest.slice(0, 5).map(({ route, durationMs }) => [h('code', {}, route), duration(durationMs)]);
  const list = h(
    'dl.figures',
    {},
    figures.map(([name, time]) => h('div', {}, h('dt', {}, name), h('dd', {}, duration(time)))),
  );
  return section('Timing', undefined, h('div.card.timing', {}, list, table(['Slowest routes', 'Time'], rows)));
}

export function trendOf({ trend, sweep, startedAt, routesPassed, routesFailed, routesSkipped }: Summary): Child {
  if (trend.length === 0) return undefined;
  const points = [...trend, { sweep, startedAt, passed: routesPassed, failed: routesFailed, skipped: routesSkipped }];
  const total = ({ passed, failed, skipped }: TrendPoint): number => passed + failed + skipped;
  const most = Math.max(1, ...points.map(total));
  const column = (point: TrendPoint): HTMLElement => {
    const title = `${moment(point.startedAt)}: ${point.passed} passed, ${point.failed} failed, ${point.skipped} skipped`;
    const attributes = { role: 'img', 'aria-label': title, title, style: `height:${(100 * total(point)) / most}%` };
    return h('div.sweep', attributes, bar({ bad: point.failed, warn: point.skipped, good: point.passed }));
  };
  const axis = h(
    'p.axis.muted.small',
    {},
    h('span', {}, moment(points[0]?.startedAt ?? startedAt)),
    h('span', {}, 'this sweep'),
  );
  return section('Trend', undefined, h('div.card', {}, h('div.trend', {}, points.map(column)), axis));
}
