import type { Job, Target } from './job.ts';
import { subjectOfStoredName } from './subject.ts';

export function jobId(section: string, route: string, { browser, device }: Target): string {
  const parts = browser || device ? [section, route, browser, device] : [section, route];
  return parts.map((part = '') => part.replace(/[\\|]/g, '\\$&')).join('|');
}

/** All that an id says about its job, which is all but the role. */
export function jobFromId(id: string): Job {
  const parts = [...id.matchAll(/((?:\\.|[^\\|])*)(?:\||$)/gs)].map(([, part = '']) => part.replace(/\\(.)/gs, '$1'));
  const [section = '', route = '', browser, device] = parts;
  return {
    id,
    subject: subjectOfStoredName(route),
    section,
    role: '',
    browser: browser || undefined,
    device: device || undefined,
  };
}
