import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { describeCounts, nounsFor, scopeOfSummary } from '../../results/labels.ts';
import type { TrendPoint } from '../../results/summary-types.ts';
import { duration, shortList } from '../../system/text.ts';
import type { SummaryProps } from './parts.tsx';
import { Badge, Bar, facts, moment, Paged, Section, Table } from './parts.tsx';

export function Matrix({ summary: { matrix } }: SummaryProps): VNode | null {
  if (!matrix) return null;
  const { cells, differing } = matrix;
  const browsers = [...new Set(cells.map(({ browser }) => browser))];
  const devices = [...new Set(cells.map(({ device }) => device))];
  const counts = (browser?: string, device?: string): ComponentChildren => {
    const cell = cells.find((one) => one.browser === browser && one.device === device);
    return cell
      ? [describeCounts(cell), <Bar shares={{ good: cell.passed, bad: cell.failed, warn: cell.skipped }} />]
      : 'not swept';
  };
  return (
    <Section title="Browsers and devices">
      <div class="card">
        <Table
          head={['Device', ...browsers.map((name) => name ?? 'Result')]}
          rows={devices.map((device) => [device ?? 'desktop', ...browsers.map((browser) => counts(browser, device))])}
        />
        {differing.length > 0 && <p>Results differ between browsers or devices on {shortList(differing, 50)}</p>}
      </div>
    </Section>
  );
}

export function Incidents({ summary: { incidents } }: SummaryProps): VNode | null {
  if (incidents.length === 0) return null;
  return (
    <Section title="Incidents" count={incidents.length}>
      <Paged items={incidents} size={10}>
        {({ cause, detail, startedAt, durationMs, repaired, resolution }) => (
          <div class="row" key={startedAt}>
            <Badge tone={repaired ? 'plain' : 'warn'}>{cause}</Badge>
            <span class="what">
              {detail}
              {resolution && <span class="muted resolution">{resolution}</span>}
            </span>
            <span class="muted aside">
              {facts(moment(startedAt), durationMs !== undefined && duration(durationMs))}
            </span>
          </div>
        )}
      </Paged>
    </Section>
  );
}

export function Timing({ summary }: SummaryProps): VNode | null {
  const { timing } = summary;
  if (!timing) return null;
  const { minMs: min, medianMs: median, meanMs: mean, p95Ms: p95, maxMs: max, slowest } = timing;
  return (
    <Section title="Timing">
      <div class="card timing">
        <dl class="figures">
          {Object.entries({ min, median, mean, p95, max }).map(([name, time]) => (
            <div>
              <dt>{name}</dt>
              <dd>{duration(time)}</dd>
            </div>
          ))}
        </dl>
        <Table
          head={[`Slowest ${nounsFor(scopeOfSummary(summary)).all}`, 'Time']}
          rows={slowest.slice(0, 5).map(({ route, durationMs }) => [<code>{route}</code>, duration(durationMs)])}
        />
      </div>
    </Section>
  );
}

/** A bar chart of recent sweeps. Each bar is a button, so that touch and keyboard users can read its numbers too. */
export function Trend({ summary }: SummaryProps): VNode | null {
  const { trend, sweep, startedAt, updatedAt, jobs, partial } = summary;
  const [chosen, setChosen] = useState<number>();
  if (trend.length === 0) return null;
  const now: TrendPoint = { sweep, startedAt: partial ? updatedAt : startedAt, ...jobs, partial: partial?.filter };
  const points = [...trend, now];
  const total = ({ passed, failed, skipped }: TrendPoint): number => passed + failed + skipped;
  const most = Math.max(1, ...points.map(total));
  const describe = (point: TrendPoint): string =>
    `${moment(point.startedAt)}${point.partial ? `, a partial run (${point.partial})` : ''}: ${describeCounts(point)}`;
  const shown = points[chosen ?? trend.length] ?? now;
  return (
    <Section title="Trend">
      <div class="card">
        <div class="trend">
          {points.map((point, index) => (
            <button
              type="button"
              class="sweep"
              aria-label={describe(point)}
              aria-pressed={point === shown}
              onClick={() => setChosen(index)}
              onFocus={() => setChosen(index)}
              onMouseEnter={() => setChosen(index)}
            >
              <span style={{ height: `${(100 * total(point)) / most}%` }}>
                <Bar shares={{ bad: point.failed, warn: point.skipped, good: point.passed }} />
              </span>
            </button>
          ))}
        </div>
        <p class="readout" role="status">
          {describe(shown)}
        </p>
      </div>
    </Section>
  );
}
