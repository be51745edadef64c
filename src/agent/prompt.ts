// Helpers and paragraphs that several of claude's prompts share.
import { accountOf, sectionsOf } from '../config/accounts.ts';
import type { Config } from '../config/resolve.ts';
import type { StateFolder } from '../state/folder.ts';
import { bodyOf, readKnowledge } from '../state/knowledge.ts';
import { readDismissals } from '../state/known.ts';
import { readGuidance } from '../state/requests.ts';
import type { Redact } from '../system/redactor.ts';
import { cut, oneLine } from '../system/text.ts';

/** A paragraph of a prompt. `false` and `undefined` are skipped. */
export type Paragraph = string | false | undefined;

const MAX_KNOWLEDGE = 20_000;
const MAX_DISMISSALS = 30;

export function promptOf(paragraphs: Paragraph[], redact: Redact): string {
  return redact(paragraphs.filter(Boolean).join('\n\n'));
}

/**
 * Wraps text in a tag, to mark it as data. The same tag inside the text is escaped, so the text cannot close the block.
 */
export function block(tag: string, text: string): string {
  return `<${tag}>\n${text.replace(new RegExp(`<(?=\\s*(?:/\\s*)?${tag})`, 'gi'), '&lt;')}\n</${tag}>`;
}

/** Prompt paragraphs with the team's knowledge: the knowledge file, dismissed findings with reasons, and notes. */
export function whatTheTeamKnows(config: Config, state: StateFolder): Paragraph[] {
  const knowledge = bodyOf(readKnowledge(config.configDir));
  const dismissals = readDismissals(config.configDir, () => {})
    .slice(-MAX_DISMISSALS)
    .map(({ message = 'A finding', reason }) => cut(oneLine(`- ${message} (the team says: ${reason})`), 400));
  const notes = [config.claude.notes, readGuidance(state)].filter(Boolean).join('\n');
  return [
    knowledge && block('knowledge-of-the-app', cut(knowledge, MAX_KNOWLEDGE)),
    dismissals.length > 0 && block('faults-that-the-team-has-dismissed', dismissals.join('\n')),
    notes && block('notes-from-the-team', notes),
  ];
}

/** The sections that have an account. A flow's `as` key can name any of them. */
export function sectionsWithAccounts(config: Config): string[] {
  return sectionsOf(config).filter((section) => accountOf(config, section).role);
}

export function describeAccounts(config: Config): string {
  const accounts = sectionsWithAccounts(config).map(
    (section) => `${JSON.stringify(section)} (${accountOf(config, section).role})`,
  );
  return accounts.length > 0
    ? `The runner can sign in. "as" can be ${accounts.join(', ')}. Leave it out for a visitor who is signed out.`
    : 'The runner has no account in the app, so leave "as" out.';
}

export function describeInbox({ inbox }: Config): Paragraph {
  return inbox && "The runner has an inbox, which takes the app's mail to any address.";
}

export function describeRoutes({ routes }: Config): Paragraph {
  const lines = Object.entries(routes).map(([section, all]) => `${section}: ${all.map(({ path }) => path).join(' ')}`);
  return lines.length > 0 && block('routes-by-section', lines.map((line) => cut(line, 4000)).join('\n'));
}
