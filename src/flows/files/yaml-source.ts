import {
  CST,
  type Document,
  isMap,
  isNode,
  isPair,
  isScalar,
  Lexer,
  LineCounter,
  type Node,
  Parser,
  parseDocument,
  Scalar,
  visit,
  type YAMLError,
  type YAMLMap,
} from 'yaml';
import type { z } from 'zod';
import { plural } from '../../system/text.ts';
import { mistakeInPlaceholders } from './placeholders.ts';

/** A mistake in a flow's file. The loader adds the file's name. */
export class FlowFileError extends Error {
  constructor(
    readonly line: number,
    message: string,
  ) {
    super(message);
  }
}

/** Size limits, well above what 200 steps need. Parsing time grows quadratically with values and aliases. */
const LIMITS = { values: 8000, aliases: 400, depth: 40 };

/** The keys whose value is free text, and so may really contain " #". */
const TEXT_KEYS = [
  'value',
  'name',
  'text',
  'label',
  'pattern',
  'subject',
  'has',
  'css',
  'testId',
  'frame',
  'accept',
  'ignore',
];

type Path = readonly PropertyKey[];

/** A YAML document in which every value is a string, and which can give each value's line number for errors. */
export class YamlSource {
  readonly document: Document;
  readonly #lines = new LineCounter();
  readonly #linesWithBarePlaceholders = new Set<number>();

  /** `linesBefore` is for front matter, which does not begin on its file's first line. */
  constructor(
    private readonly text: string,
    private readonly linesBefore = 0,
  ) {
    refuseIfTooComplex(text, linesBefore);
    this.document = parseDocument(text, { schema: 'failsafe', lineCounter: this.#lines, prettyErrors: false });
    visit(this.document, {
      Map: (_, map) => this.#asPlaceholder(map),
      Scalar: (_, scalar, ancestors) => this.#refuseNoBreakSpace(scalar, ancestors.at(-1)),
    });
    this.document.errors = this.document.errors.filter((error) => !this.#isEscapedBrace(error));
    const [error] = this.document.errors;
    if (!error) return;
    // In `{ text: Order #12 }` the comment swallows the closing brace, and the parser complains about a later line.
    this.checkTexts();
    throw new FlowFileError(this.#lineAt(error.pos[0]), this.#explain(error));
  }

  parse<Value>(schema: z.ZodType<Value>): Value {
    const parsed = schema.safeParse(this.#toJson());
    if (parsed.success) return parsed.data;
    const [issue] = parsed.error.issues as [z.core.$ZodIssue];
    const place = issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
    throw new FlowFileError(this.lineOf(place), describeProblem(issue));
  }

  /** Throws a `FlowFileError` for valid YAML with a likely slip: an unknown placeholder, or text cut off by " #". */
  checkTexts(): void {
    const remembered: string[] = [];
    visit(this.document, {
      Pair: (_, { key, value }) => void (`${key}` === 'remember' && remembered.push(`${value}`)),
    });
    visit(this.document, {
      Scalar: (position, scalar, ancestors) => {
        const key = `${ancestors.findLast(isPair)?.key}`;
        if (position === 'key' || key === 'answerOnly') return;
        const mistake =
          mistakeInPlaceholders(`${scalar.value}`, remembered) ?? (TEXT_KEYS.includes(key) && cutByComment(scalar));
        if (mistake) throw new FlowFileError(this.#lineOfNode(scalar), mistake);
      },
    });
  }

  /** The line of the value at `path`, or else of the nearest value around it. */
  lineOf(path: Path): number {
    const parent = this.document.getIn(path.slice(0, -1), true);
    const key = isMap(parent) && parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key;
    const node = key || this.document.getIn(path, true);
    if (isNode(node) && node.range) return this.#lineOfNode(node);
    return path.length > 0 ? this.lineOf(path.slice(0, -1)) : this.#lineAt(0);
  }

  /** Turns an unquoted `{unique}`, which YAML reads as a map with one key, back into a string. */
  #asPlaceholder(map: YAMLMap): Scalar | undefined {
    const [only, second] = map.items;
    if (!map.flow || second || only?.value || !isScalar(only?.key)) return undefined;
    this.#linesWithBarePlaceholders.add(this.#lineOfNode(map));
    return Object.assign(new Scalar(`{${only.key.value}}`), { range: map.range });
  }

  /** Rejects a no-break space after a key's colon (common in pasted text): YAML would read the line as one string. */
  #refuseNoBreakSpace(scalar: Scalar, parent: unknown): void {
    const followsItsKey =
      isPair(parent) && parent.value === scalar && this.#lineOfNode(parent.key as Node) === this.#lineOfNode(scalar);
    if (scalar.type === 'PLAIN' && !followsItsKey && /^\w+:\u00a0/.test(`${scalar.value}`))
      throw new FlowFileError(this.#lineOfNode(scalar), 'A no-break space follows the colon. Type an ordinary space.');
  }

  /** Whether the error is about `\{` in double quotes. It is harmless: the parser keeps both characters, as needed. */
  #isEscapedBrace({ code, pos: [start] }: YAMLError): boolean {
    return code === 'BAD_DQ_ESCAPE' && ['\\{', '\\}'].includes(this.text.slice(start, start + 2));
  }

  #explain({ code, message, pos: [start] }: YAMLError): string {
    if (code === 'MULTIPLE_DOCS') return 'A file holds one flow. Remove this line of ---.';
    if (this.text.startsWith('```', start)) return 'This is a Markdown fence (```), which is not YAML. Remove it.';
    const hasPlaceholder = this.#linesWithBarePlaceholders.has(this.#lineAt(start)) || this.text[start] === '{';
    return hasPlaceholder ? `${message}. Put a text with a {placeholder} in quotes.` : `${message}.`;
  }

  #toJson(): unknown {
    try {
      // `JSON.stringify` throws a `TypeError` for a circular YAML alias.
      return JSON.parse(JSON.stringify(this.document.toJS() || {}));
    } catch (error) {
      if (error instanceof TypeError)
        throw new FlowFileError(
          this.#lineAt(0),
          'A YAML alias (*name) is inside the value that it names. Remove the alias.',
        );
      // A text that begins with * is read as an alias.
      throw new FlowFileError(this.#lineAt(0), `${(error as Error).message}. A text that begins with * needs quotes.`);
    }
  }

  #lineOfNode({ range }: Node): number {
    return this.#lineAt(range?.[0] ?? 0);
  }

  #lineAt(offset: number): number {
    return this.#lines.linePos(offset).line + this.linesBefore;
  }
}

/** An error message if YAML seems to have cut a value short, as it takes "#12" in `value: Order #12` for a comment. */
function cutByComment({ type, value, comment }: Scalar): string | undefined {
  const [firstLine = ''] = comment?.split('\n') ?? [];
  if (type !== 'PLAIN' || !/^\S|^\s*\d+\s*$/.test(firstLine)) return undefined;
  const whole = `${value} #${firstLine}`.trim();
  return `YAML drops "#${firstLine}" as a comment. If it is part of the text, it needs quotes: "${whole}". If it is a comment, move it to a line of its own.`;
}

function refuseIfTooComplex(text: string, linesBefore: number): void {
  const parser = new Parser();
  const counts = { values: 0, aliases: 0 };
  for (const token of new Lexer().lex(text)) {
    const type = CST.tokenType(token) ?? '';
    if (/scalar$|^(alias|anchor|tag|explicit-key-ind|seq-item-ind|flow-(map|seq)-start)$/.test(type)) counts.values++;
    if (type === 'alias') counts.aliases++;
    Array.from(parser.next(token));
    const excess =
      (counts.values > LIMITS.values && `has over ${plural(LIMITS.values, 'key')} and values`) ||
      (counts.aliases > LIMITS.aliases && `has over ${LIMITS.aliases} aliases`) ||
      (parser.stack.length > LIMITS.depth && `is nested over ${LIMITS.depth} levels deep`);
    const line = (): number => text.slice(0, parser.offset).split('\n').length + linesBefore;
    if (excess) throw new FlowFileError(line(), `The YAML ${excess}, which is too much for a flow. Split the flow.`);
  }
}

/** Words a schema error for people, such as `timeout: it must be a whole number.` */
export function describeProblem({ path, message, code }: z.core.$ZodIssue): string {
  const key = path.at(-1);
  const subject = typeof key === 'number' ? `step ${key + 1}` : key;
  const sentence = message.replace(/(?<![.?])$/, '.');
  return subject === undefined || code === 'unrecognized_keys' ? sentence : `${String(subject)}: ${sentence}`;
}
