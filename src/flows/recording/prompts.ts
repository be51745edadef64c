import { existsSync } from 'node:fs';
import { block, type Paragraph, promptOf, whatTheTeamKnows } from '../../agent/prompt.ts';
import { type BrowserTime, browserTimeOf } from '../../config/clock.ts';
import { FLOW_FILE } from '../../config/flow-files.ts';
import { shortList } from '../../system/text.ts';
import type { FlowContext } from '../context.ts';
import type { Flow, Recording } from '../files/flow.ts';
import { describeItem } from '../files/flow.ts';
import { otherRolesOf, uploadDirs } from '../files/step-rules.ts';
import type { Step } from '../files/steps.ts';
import { type FlowPolicy, isSuspicion } from '../policy.ts';

/** The state of the browser when claude begins: the steps that have been played, and the page that is open. */
export interface StartingPoint {
  kept: Step[];
  page: string;
}

const ABOUT_CRITERIA =
  'This flow is an acceptance criterion of a change that is under review, and the app may well not meet it. If what it ' +
  'asks for is missing or wrong, do not give up, and do not settle for less: call finish with failing. That blocks the ' +
  'change, so first make sure that the feature is not somewhere else in the app, or under another name. Only wording that ' +
  'the flow puts in quotes has to match exactly.';

const ABOUT_SUSPICION =
  'This flow tests for a bug that is suspected in a change under review. It states what the app did before the change, and ' +
  'the suspicion may be right or wrong. If the app does what it expects, call finish as usual. If not, do not settle for ' +
  'less: call finish with failing. The runner then replays your steps on the app without the change, where they have to ' +
  'pass twice. So use no page, control or text that looks new, and nothing that a second replay would find different.';

const ABOUT_CRITERIA_OF_FIX =
  'This flow describes what the app is meant to do, and the code for it may be missing or wrong. If what it asks for is ' +
  'not there, do not give up, and do not settle for less: call finish with failing, and give the first step that the app ' +
  'does not satisfy. Someone then changes the app until that step works. So for an element that does not exist yet, use ' +
  'the plainest locator that the words of the flow allow: a role and a name, a label, or a text.';

export function recordPrompt(context: FlowContext, known: Step[], { kept, page }: StartingPoint): string {
  return promptOf(
    [
      `Record the flow ${JSON.stringify(context.flow.name)}.`,
      ...aboutFlow(context),
      `These steps have run and are kept${kept.length > 1 ? ', from an earlier recording that stopped at a fault of the app. Record the rest' : ''}:\n${listed(kept)}`,
      kept.length < known.length &&
        `The earlier recording continued with these steps, and the first of them no longer works:\n${listed(known.slice(kept.length))}`,
      context.policy.criteriaOf &&
        known.some(({ expect }) => expect) &&
        'You may change the actions of the earlier recording, but keep each of its expectations exactly, in their order.',
      block('page', page),
    ],
    context.redact,
  );
}

export function repairPrompt(
  context: FlowContext,
  old: Recording,
  failure: string,
  { kept, page }: StartingPoint,
): string {
  const rules = [
    'You may change, add or remove actions, but only to do the same thing in the app as it is now.',
    'Send every expectation exactly as it is, in the same order. A repair that changes one is refused.',
    'If the feature is gone or broken, do not look for a way around it. Call finish with failing, or give_up.',
    'If the app is right and an expectation is out of date, call give_up and name that expectation. A person has to change it.',
    'The old clean-up stays unless you send a complete new one. finish tells you if it no longer works.',
  ];
  return promptOf(
    [
      `Repair the flow ${JSON.stringify(context.flow.name)}. It used to pass, and now an action cannot find its element.`,
      ...aboutFlow(context),
      `Its steps:\n${listed(old.steps)}`,
      old.afterwards.length > 0 && `Its clean-up:\n${listed(old.afterwards)}`,
      block('failure', failure),
      rules.map((rule) => `- ${rule}`).join('\n'),
      `Steps 1 to ${kept.length} have run and are kept. Go on from there with act, or call restart and send the whole flow again.`,
      block('page', page),
    ],
    context.redact,
  );
}

function aboutFlow({ flow, config, policy, role: { account }, state, target: { device } }: FlowContext): Paragraph[] {
  const { text } = flow;
  const { role } = account;
  const others = otherRolesOf(flow, config).filter((section) => section !== flow.as);
  const words = text && [text.title, text.notes, ...text.items.map(describeItem)].filter(Boolean).join('\n');
  const files = uploadDirs(config, policy.dir)
    .filter(existsSync)
    .flatMap((dir) => [...new Bun.Glob('**/*').scanSync(dir)]);
  const uploads = files.filter(
    (file) => !FLOW_FILE.test(file) && !/\.([cm]?[jt]s|question\.md)$|node_modules/.test(file),
  );
  return [
    words
      ? block('flow', words)
      : 'A person wrote the steps of this flow, and it has no numbered items. So steps need no "for".',
    aboutPurpose(flow, policy),
    `The app is at ${config.appUrl}, and the path of a goto is relative to that address. ${role ? `You are signed in as ${role}.` : 'You are not signed in.'}${device ? ` The device is ${device}.` : ''}`,
    aboutTime(browserTimeOf(config, flow)),
    others.length > 0 &&
      `To change the role, send a goto with "as": ${others.map((one) => JSON.stringify(one)).join(' or ')}. Do not sign ` +
        `out or in for that. That role lasts until the next goto. If that has no "as", it opens its page ${flow.as ? `as ${flow.as}` : 'signed out'} again. ` +
        'A reload keeps the role.',
    uploads.length > 0 && `Files that you can upload: ${shortList(uploads.sort(), 20)}.`,
    ...whatTheTeamKnows(config, state),
  ];
}

function aboutTime({ startsAt, timezone }: BrowserTime): Paragraph {
  if (!startsAt) return timezone && `The browser's time zone is ${timezone}. The server's may be another.`;
  const weekday = startsAt.toLocaleString('en', { weekday: 'long' });
  const time = startsAt.toPlainTime().toString({ smallestUnit: 'minute' });
  return (
    `In the browser, today is ${weekday}, ${startsAt.toPlainDate()}. Its clock starts at ${time} (${timezone}) on every ` +
    'replay, and runs on. So steps may name dates that the page works out from today, but not the time of day. The server ' +
    'keeps the real date, so expect no date that the server takes from its own clock.'
  );
}

function aboutPurpose(flow: Flow, policy: FlowPolicy): Paragraph {
  if (isSuspicion(flow, policy)) return ABOUT_SUSPICION;
  return policy.criteriaOf && (policy.criteriaOf === 'fix' ? ABOUT_CRITERIA_OF_FIX : ABOUT_CRITERIA);
}

function listed(steps: Step[]): string {
  return steps.map((step, index) => `${index + 1}. ${JSON.stringify(step)}`).join('\n');
}
