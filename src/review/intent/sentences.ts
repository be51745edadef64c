// Finds claude's quotes in the ticket, and decides whether they can excuse a difference in behaviour.
import { type TicketPart, visibleText } from '../../criteria/ticket.ts';
import type { Intent } from '../../results/review.ts';
import type { Redact } from '../../system/redactor.ts';
import { cut, oneLine } from '../../system/text.ts';

const WORDS = new Intl.Segmenter('en', { granularity: 'word' });
const MIN_WORDS = 3;
const MAX_SENTENCE = 400;

/** Words that fit any change. A quote with no others, such as "fix some small bugs", asks for nothing. */
const FILLER = new Set(
  `a an the this that these some few more other various and or of to in for with up is are it as pr change changes changed fix
  fixes fixed bug bugs issue issues update updates updated improve improves improvements clean cleanup tidy refactor refactors
  refactoring code minor small misc things stuff work progress wip address review comments feedback`.split(/\s+/),
);

// These match the output of `wordsOf`, joined by spaces.
const BEHAVIOUR = '(behaviou?rs?|functionality)';
const NO_CHANGE = [
  `(no|without( any| a)?) (\\w+ )?(changes?|differences?) (in|to|of) (\\w+ ){0,2}${BEHAVIOUR}`,
  `(no|without( any)?) (\\w+ )?(${BEHAVIOUR}|behaviou?ral|functional|visible) (changes?|differences?)`,
  `(not|doesn't|don't|shouldn't|without) (change|changing|affect|affecting) (\\w+ ){0,2}${BEHAVIOUR}`,
  `${BEHAVIOUR} (\\w+ ){0,2}(unchanged|the same|identical|preserved|not change)`,
].join('|');
const MENTIONS_NO_CHANGE = new RegExp(`\\b(${NO_CHANGE})\\b`);
/** A whole clause that says so with no exception, unlike "no change in behaviour for admins" or "no other change…". */
const DECLARES_NO_CHANGE = new RegExp(
  `^(?!.*\\b(other|further|existing)\\b)((there|this|it|the|is|are|does|should|be) )*(${NO_CHANGE})( (is )?(intended|expected|at all))?$`,
);
const EXCEPTION = /\b(except|but|apart|otherwise|besides)\b/i;

/** The sentence of the ticket that has this quote, or why the quote does not count. */
export function findSentence(
  quote: string,
  ticket: TicketPart[],
  redact?: Redact,
): Omit<Intent, 'id'> | { refusal: string } {
  const words = wordsOf(quote);
  const wanted = words.join(' ');
  const found = ticket.flatMap((part) =>
    sentencesOf(visibleText(part, redact))
      .filter((sentence) => ` ${wordsOf(sentence).join(' ')} `.includes(` ${wanted} `))
      .map((sentence) => ({ part, sentence })),
  );
  if (found.length === 0) return { refusal: 'No single sentence of the ticket has these words.' };
  if (words.length < MIN_WORDS || words.every((word) => FILLER.has(word)))
    return { refusal: 'These words ask for no particular behaviour.' };

  const deniesChange = (sentence: string): boolean =>
    MENTIONS_NO_CHANGE.test(EXCEPTION.test(sentence) ? wanted : wordsOf(sentence).join(' '));
  const usable = found.find(({ part, sentence }) => !deniesChange(sentence) && !declaresNoChange(part));
  if (!usable) return { refusal: 'The ticket says there that behaviour does not change, which excuses no difference.' };
  return { sentence: cut(usable.sentence, MAX_SENTENCE), source: usable.part.source };
}

/** Whether every part of the ticket says in so many words that behaviour does not change. */
export function saysNothingChanges(ticket: TicketPart[]): boolean {
  return ticket.length > 0 && ticket.every(declaresNoChange);
}

/** The statement has to be a sentence of its own, or a clause of the title. Elsewhere, a clause may be about a detail. */
function declaresNoChange(part: TicketPart): boolean {
  const [title = '', ...others] = sentencesOf(visibleText(part));
  const titleClauses = EXCEPTION.test(title) ? [] : title.split(/[,;:()[\]–—]| - /);
  return [...titleClauses, ...others].some((text) => DECLARES_NO_CHANGE.test(wordsOf(text).join(' ')));
}

/** Splits prose whose lines may be wrapped. A list item, a heading and a table's row each begin a sentence. */
function sentencesOf(text: string): string[] {
  const segmenter = new Intl.Segmenter('en', { granularity: 'sentence' });
  return (
    text
      .split(/\n\s*\n|\n(?=[ \t]*(?:[-*+] |\d+[.)] |#+ |\|))/)
      // A box that is not ticked, as in a pull request's template, states nothing.
      .filter((paragraph) => !(/^\s*[-*+] \[ \]/.test(paragraph) && MENTIONS_NO_CHANGE.test(paragraph.toLowerCase())))
      .flatMap((paragraph) => [...segmenter.segment(oneLine(paragraph).replace(/^([-*+]|\d+[.)]|#+) /, ''))])
      .map(({ segment }) => segment.trim())
      .filter(Boolean)
  );
}

/** The words of a text in any script, without case, punctuation or Markdown, so that those cannot spoil a quote. */
function wordsOf(text: string): string[] {
  const plain = text.normalize('NFKC').toLowerCase().replaceAll('’', "'").replaceAll('_', ' ');
  const segments = [...WORDS.segment(plain)].map(({ segment }) => segment);
  return segments.filter((segment) => /[\p{L}\p{N}]/u.test(segment));
}
