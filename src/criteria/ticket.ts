import { block } from '../agent/prompt.ts';
import { sum } from '../results/statistics.ts';
import type { Redact } from '../system/redactor.ts';
import { cut, withoutComments } from '../system/text.ts';

/** One text that people have written about a change: an issue, a pull request's description, or a commit message. */
export interface TicketPart {
  source: string;
  text: string;
}

const MAX_LENGTH = { part: 20_000, total: 60_000 };

/** Formats the ticket (issue, pull request or commit texts) for a prompt, masked and cut to a maximum length. */
export function ticketBlock(ticket: TicketPart[], redact: Redact): string {
  const parts = ticket.map((part) => `=== ${part.source}\n${visibleText(part, redact)}`);
  return block('ticket', cut(parts.join('\n\n'), MAX_LENGTH.total) || 'Nobody has written anything about this change.');
}

/** The text that claude gets. HTML comments are dropped: they hold template instructions, or text that people cannot see. */
export function visibleText({ text }: TicketPart, redact: Redact = String): string {
  return cut(redact(withoutComments(text)).trim(), MAX_LENGTH.part);
}

/** Whether `ticketBlock` has to leave out some of the text. */
export function isTicketCut(ticket: TicketPart[]): boolean {
  const lengths = ticket.map(({ text }) => text.length);
  return lengths.some((length) => length > MAX_LENGTH.part) || sum(lengths, Number) > MAX_LENGTH.total;
}
