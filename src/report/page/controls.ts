import { clockTime, duration } from '../../results/wording.ts';
import type { Live, View } from '../view.ts';
import { type Child, fill, h, moment, region } from './dom.ts';

const POLL = 700;

/** The dashboard's own part of the page. It asks for each new view, and hands it to `show`. */
export function controlsPart(first: View, show: (view: View) => void): HTMLElement {
  const notice = h('span.muted', { role: 'status' });
  const log = h('pre.log', { tabindex: 0, role: 'group', 'aria-label': 'The end of the log' });
  const guidance = h(
    'textarea',
    { id: 'guidance', rows: 2, maxlength: 2000 },
    first.live?.guidance,
  ) as HTMLTextAreaElement;
  const post = async (action: string, body?: string): Promise<void> => {
    const response = await fetch(action, { method: 'POST', body }).catch(() => undefined);
    fill(notice, (await response?.text()) ?? 'The dashboard does not answer.');
  };
  const guide = h(
    'div.guide',
    {},
    h('label', { for: 'guidance' }, 'Guidance for claude, from the next route on'),
    guidance,
    h('button', { onclick: () => post('guidance', guidance.value) }, 'Send'),
  );
  const buttons = region((live: Omit<Live, 'log' | 'progress'> & { isUnderWay: boolean }) => buttonsOf(live, post));
  const now = h('p.now');

  function update(view: View): void {
    show(view);
    if (!view.live) return;
    const { log: lines, progress, ...rest } = view.live;
    buttons.show({ ...rest, isUnderWay: ['running', 'waiting', 'paused'].includes(progress?.state ?? '') });
    fill(now, standing(view.live));
    guide.hidden = view.sweep?.summary.driver !== 'claude' || rest.isEarlier;
    log.hidden = lines.length === 0 || rest.isEarlier;
    const wasAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 24;
    fill(
      log,
      lines.map((line) => line.replace(/^\S+Z/, (time) => new Date(time).toLocaleTimeString('en-GB'))).join('\n'),
    );
    if (wasAtEnd) requestAnimationFrame(() => (log.scrollTop = log.scrollHeight));
  }

  async function poll(seen: string | null): Promise<void> {
    const response = await fetch(`view.json${location.search}`, {
      headers: seen ? { 'if-none-match': seen } : {},
    }).catch(() => undefined);
    if (response?.ok) update(await response.json());
    if (!response) fill(now, 'The dashboard has ended. What you see is no longer live.');
    setTimeout(poll, POLL, response?.headers.get('etag'));
  }

  update(first);
  setTimeout(poll, POLL);
  return h(
    'section.card.live',
    { 'aria-label': 'Controls' },
    h('div.tools', {}, now, buttons.element),
    log,
    guide,
    notice,
  );
}

function standing({ progress, stopRequested, pauseRequested }: Live): string {
  const { state, currentRoutes = [], timeLeftMs, waitingUntil } = progress ?? {};
  if (state === 'waiting') return `Waiting until ${clockTime(Date.parse(waitingUntil ?? ''))}`;
  if (state === 'paused') return 'Paused';
  if (state !== 'running') return 'No sweep is running';
  const verb = stopRequested ? 'Stopping after' : pauseRequested ? 'Pausing after' : 'Sweeping';
  return `${verb} ${currentRoutes.join(', ') || '…'}${timeLeftMs === undefined ? '' : ` · about ${duration(timeLeftMs)} left`}`;
}

function buttonsOf(
  { isUnderWay, pauseRequested, stopRequested, earlier }: Omit<Live, 'log'> & { isUnderWay: boolean },
  post: (action: string) => void,
): Child {
  const chosen = new URLSearchParams(location.search).get('sweep');
  const option = ({ sweep, startedAt, failed }: Live['earlier'][number]): HTMLElement =>
    h(
      'option',
      { value: `?sweep=${encodeURIComponent(sweep)}`, selected: sweep === chosen },
      `${moment(startedAt)}, ${failed} failed`,
    );
  const onchange = ({ target }: Event): void => location.assign((target as HTMLSelectElement).value);
  return [
    isUnderWay && [
      h(
        'button',
        { 'data-key': 'pause', onclick: () => post(pauseRequested ? 'resume' : 'pause') },
        pauseRequested ? 'Resume' : 'Pause',
      ),
      h('button', { 'data-key': 'stop', disabled: stopRequested, onclick: () => post('stop') }, 'Stop'),
    ],
    earlier.length > 0 &&
      h(
        'select',
        { 'aria-label': 'Sweep to show', onchange },
        h('option', { value: '/' }, 'Latest sweep'),
        earlier.map(option),
      ),
    h('a', { href: 'runner.log', download: true }, 'Download the log'),
  ];
}
