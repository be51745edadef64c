import { existsSync } from 'node:fs';
import { FLOW_FILE } from '../../config/flow-files.ts';
import { readGuidance } from '../../state/requests.ts';
import { some } from '../../system/text.ts';
import type { FlowContext } from '../context.ts';
import type { Recording } from '../files/flow.ts';
import { describeItem } from '../files/flow.ts';
import type { Step } from '../files/steps.ts';

/** What the task prompt says of the browser as claude finds it. */
export interface Start {
  kept: Step[];
  page: string;
}

export function recordPrompt(context: FlowContext, { kept, page }: Start): string {
  return paragraphs(context, [
    `Record the flow ${JSON.stringify(context.flow.name)}.`,
    ...aboutFlow(context),
    `These steps have run and are kept${kept.length > 1 ? ', from an earlier recording that stopped at a fault of the app. Record the rest' : ''}:\n${listed(kept)}`,
    block('page', page),
  ]);
}

export function repairPrompt(context: FlowContext, old: Recording, failure: string, { kept, page }: Start): string {
  const rules = [
    'You may change, add or remove actions, but only to do the same thing in the app as it is now.',
    'Send every expectation exactly as it is, in the same order. A repair that changes one is refused.',
    'If the feature is gone or broken, do not look for a way around it. Call finish with failing, or give_up.',
    'If the app is right and an expectation is out of date, give_up and say which: a person has to change it.',
    'The old clean-up stays unless you send a new one, whole. finish tells you if it no longer works.',
  ];
  return paragraphs(context, [
    `Repair the flow ${JSON.stringify(context.flow.name)}. It used to pass, and now an action cannot find its element.`,
    ...aboutFlow(context),
    `Its steps:\n${listed(old.steps)}`,
    old.afterwards.length > 0 && `Its clean-up:\n${listed(old.afterwards)}`,
    block('failure', failure),
    rules.map((rule) => `- ${rule}`).join('\n'),
    `Steps 1 to ${kept.length} have run and are kept. Go on from there with act, or call restart and send the whole flow again.`,
    block('page', page),
  ]);
}

function aboutFlow({ flow: { text }, config, account, state, device }: FlowContext): (string | false | undefined)[] {
  const { role } = account.role.account;
  const words = text && [text.title, text.notes, ...text.items.map(describeItem)].filter(Boolean).join('\n');
  const files = existsSync(config.flows.dir) ? [...new Bun.Glob('**/*').scanSync(config.flows.dir)] : [];
  const uploads = files.filter((file) => !FLOW_FILE.test(file) && !/\.[cm]?[jt]s$|node_modules/.test(file));
  const notes = [config.claude.notes, readGuidance(state)].filter(Boolean).join('\n');
  return [
    words ? block('flow', words) : 'A person wrote its steps, and there is no text. So steps need no "for".',
    `The app is at ${config.appUrl}, and a goto's path follows that. ${role ? `You are signed in as ${role}.` : 'You are not signed in.'}${device ? ` The device is ${device}.` : ''}`,
    uploads.length > 0 && `Files that you can upload: ${some(uploads.sort(), 20)}.`,
    notes && block('notes-from-the-team', notes),
  ];
}

function listed(steps: Step[]): string {
  return steps.map((step, index) => `${index + 1}. ${JSON.stringify(step)}`).join('\n');
}

/** Text in a block cannot end it. */
function block(tag: string, text: string): string {
  return `<${tag}>\n${text.replace(new RegExp(`<(?=\\s*/?\\s*${tag})`, 'gi'), '&lt;')}\n</${tag}>`;
}

function paragraphs({ redact }: FlowContext, all: (string | false | undefined)[]): string {
  return redact(all.filter(Boolean).join('\n\n'));
}
