import { HAZARD } from '../config/hazards.ts';

/** Why an address is left out. Each completes "Left out, as …". */
export const WHY = {
  excluded: 'discover.exclude names it',
  notIncluded: 'discover.include does not name it',
  sameScreen: 'it shows the same screen as a route that is kept',
  sampled: 'others of its pattern were sampled',
  nothingNew: 'similar addresses showed no new screen',
  pastBudget: 'it is past --max-pages',
  interrupted: 'the crawl was interrupted',
  preference: 'it may store a preference',
  placeholder: 'it has a placeholder',
  noValue: 'no link gives a real value for it',
  needsSignIn: 'it asks for a sign-in',
  needsBasicAuth: 'it asks for HTTP basic auth (see auth.basic)',
  leadsOff: 'it leads off the app',
  outsidePath: "it is outside appUrl's path",
  leadsBack: 'it redirected back, so it is probably an action',
  noContent: 'its response is empty, so it is probably an action',
  submitsItself: 'it sends a form as it loads',
  endsSession: 'it ended the session',
  sessionLost: 'the session had ended, and signing in again failed',
  file: HAZARD.file,
  answers: (status: number): string => `it answers ${status}`,
};
