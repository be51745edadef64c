import type { Job, Target } from './job.ts';
import { isFlow } from './labels.ts';

export function jobId(section: string, route: string, { browser, device }: Target): string {
  const parts = browser || device ? [section, route, browser, device] : [section, route];
  return parts.map((part = '') => part.replace(/[\\|]/g, '\\$&')).join('|');
}

/** All that an id says about its job, which is all but the role. */
export function jobFromId(id: string): Job {
  const parts = [...id.matchAll(/((?:\\.|[^\\|])*)(?:\||$)/gs)].map(([, part = '']) => part.replace(/\\(.)/gs, '$1'));
  const [section = '', route = '', browser, device] = parts;
  const kind = isFlow(route) ? 'flow' : 'route';
  return {
    id,
    subject: { kind, name: route },
    section,
    role: '',
    browser: browser || undefined,
    device: device || undefined,
  };
}
