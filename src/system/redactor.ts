export const MASK = '[secret]';
/** Any substring of a secret with this length is masked, since a page may truncate or split the secret. */
const PIECE_LENGTH = 8;
/** A secret shorter than this is masked only in full, since its substrings are too likely to be ordinary text. */
const MIN_LENGTH_FOR_PIECES = 12;
/** The most substrings of session tokens to remember. An app may rotate tokens endlessly, so the oldest are dropped. */
const MAX_SESSION_PIECES = 200_000;

/**
 * Masks the secrets in a text. Call it before truncating or reformatting the text, which could make a secret
 * unrecognisable.
 */
export interface Redact {
  (text: string): string;
  /**
   * Masks only the config's secrets, and not the environment's. Use it only for text that is hashed into a finding's
   * id.
   */
  forId?: (text: string) => string;
}

type Range = [start: number, end: number];

/** Masks secrets in their usual encodings: plain, in a URL, in JSON or HTML, and in base64 or hex. */
export class Redactor {
  readonly #literals = new Set<string>();
  readonly #patterns = new Map<string, RegExp>();
  readonly #pieces = new Set<string>();
  #sessionPieces = new Set<string>();
  #olderSessionPieces = new Set<string>();
  #environment?: Redactor;

  /** A second redactor, for secrets from environment variables. Those differ by machine, so finding ids ignore them. */
  get environment(): Redactor {
    this.#environment ??= new Redactor();
    return this.#environment;
  }

  /** Adds a secret. It is masked in full, and so is any substring of `randomParts` of `PIECE_LENGTH` characters. */
  add(secret: string, randomParts = [secret]): void {
    for (const spelling of spellingsOf(secret)) if (spelling.length >= 4) this.#literals.add(spelling);
    for (const part of randomParts.filter(({ length }) => length >= MIN_LENGTH_FOR_PIECES)) {
      for (const spelling of spellingsOf(part)) addPieces(spelling, this.#pieces);
    }
  }

  /** Masks every match of a pattern, such as a vendor's key format. */
  addForm({ source }: RegExp): void {
    this.#addPattern(source);
  }

  /** Masks a value only where it appears in full, such as a webhook URL whose host alone is not secret. */
  addWhole(secret: string): void {
    for (const spelling of plainSpellingsOf(secret)) this.#literals.add(spelling);
  }

  /** Masks a secret that is also an ordinary word, except where it is part of a longer word. */
  addWord(secret: string): void {
    this.#addPattern(`(?<=^|[^A-Za-z]|%[\\dA-Fa-f]{2})${RegExp.escape(secret)}(?![a-z])`);
  }

  /**
   * Masks a secret only after a label such as "password" or `name`. If the password is `admin`, masking it in the route
   * `/admin` too would give it away.
   */
  addLabelled(secret: string, name?: string): void {
    const quote = String.raw`\\?["']?`;
    const words = name
      ? `${RegExp.escape(name)}${quote} ?[:=] ?`
      : `(?:[Pp]ass(?:word)?|pwd?|secret)${quote}(?: ?[:=] ?| is | )`;
    const label = String.raw`(?<=${words}${quote}|//[^/:\s]*:(?=[^/\s]*@))`;
    for (const spelling of plainSpellingsOf(secret).values().map(RegExp.escape)) {
      // Looking ahead first is much faster than trying the label at every position.
      this.#addPattern(`(?=${spelling})${label}${spelling}(?!\\w)`);
    }
  }

  addSessionSecret(secret: string): void {
    if (this.#sessionPieces.size > MAX_SESSION_PIECES) {
      this.#olderSessionPieces = this.#sessionPieces;
      this.#sessionPieces = new Set();
    }
    for (const spelling of spellingsOf(secret)) addPieces(spelling, this.#sessionPieces);
  }

  readonly redact: Redact = Object.assign(
    (text: string) =>
      mask(text, [...this.#ranges(text), ...(this.#environment ? this.#environment.#ranges(text) : [])]),
    { forId: (text: string) => mask(text, [...this.#ranges(text)]) },
  );

  *#ranges(text: string): Generator<Range> {
    yield* this.#pieceRanges(text);
    for (const literal of this.#literals) {
      for (let at = text.indexOf(literal); at >= 0; at = text.indexOf(literal, at + literal.length)) {
        yield [at, at + literal.length];
      }
    }
    for (const pattern of this.#patterns.values()) {
      for (const { index, 0: match } of text.matchAll(pattern)) yield [index, index + match.length];
    }
  }

  #addPattern(source: string): void {
    this.#patterns.set(source, new RegExp(source, 'g'));
  }

  *#pieceRanges(text: string): Generator<Range> {
    const sets = [this.#pieces, this.#sessionPieces, this.#olderSessionPieces].filter(({ size }) => size > 0);
    const startsPiece = (index: number): boolean =>
      sets.some((set) => set.has(text.slice(index, index + PIECE_LENGTH)));
    for (let start = 0; sets.length > 0 && start <= text.length - PIECE_LENGTH; start++) {
      if (!startsPiece(start)) continue;
      let last = start;
      while (startsPiece(last + 1)) last++;
      const end = last + PIECE_LENGTH;
      // A match that is just one ordinary word of a passphrase reveals nothing, so it stays readable.
      if (!/^[\W_]?[A-Z]?[a-z]{5,11}[\W_]?$/.test(text.slice(start, end))) yield [start, end];
      start = last;
    }
  }
}

/** Redacts every string in a value, apart from the fields that `except` names. */
export function withoutSecrets<Value>(value: Value, redact: Redact, except: Set<string> = new Set()): Value {
  if (typeof value === 'string') return redact(value) as Value;
  if (Array.isArray(value)) return value.map((item) => withoutSecrets(item, redact, except)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  const fields = Object.entries(value).map(([name, field]) => [
    name,
    except.has(name) ? field : withoutSecrets(field, redact, except),
  ]);
  return Object.fromEntries(fields);
}

/** Whether two texts are equal, apart from secrets that only one has masked, as happens across machines. */
export function isSameUnmasked(one: string, other: string, secret = /.+/): boolean {
  const [masked, plain] = one.includes(MASK) ? [one, other] : [other, one];
  if (!masked.includes(MASK) || plain.includes(MASK)) return one === other;
  return new RegExp(`^${masked.split(MASK).map(RegExp.escape).join(secret.source)}$`).test(plain);
}

/** Wraps a `Redact` function with `wrap`, and wraps its `forId` variant the same way. */
export function wrapRedact(redact: Redact, wrap: (inner: Redact) => Redact): Redact {
  return Object.assign(wrap(redact), { forId: wrap(redact.forId ?? redact) });
}

function mask(text: string, ranges: Range[]): string {
  let masked = '';
  let copiedTo = 0;
  for (const [start, end] of ranges.sort(([a], [b]) => a - b)) {
    if (start > copiedTo || masked === '') masked += text.slice(copiedTo, start) + MASK;
    copiedTo = Math.max(copiedTo, end);
  }
  return masked + text.slice(copiedTo);
}

function addPieces(spelling: string, pieces: Set<string>): void {
  for (let start = 0; start + PIECE_LENGTH <= spelling.length; start++) {
    pieces.add(spelling.slice(start, start + PIECE_LENGTH));
  }
}

function plainSpellingsOf(written: string): Set<string> {
  const secret = written.trim().toWellFormed();
  const inUrl = encodeURIComponent(secret);
  const asBrowserSendsIt = new URL(`http://host/${secret.replace(/[?#]/g, encodeURIComponent)}?${secret}`);
  const spellings = [
    secret,
    secret.replace(/\s+/g, ' '),
    inUrl,
    inUrl.replace(/%../g, (code) => code.toLowerCase()),
    encodeURIComponent(inUrl),
    encodeURI(secret),
    new URLSearchParams({ '': secret }).toString().slice(1),
    (asBrowserSendsIt.search + asBrowserSendsIt.hash).slice(1),
    JSON.stringify(secret).slice(1, -1),
    Bun.escapeHTML(secret),
  ];
  return new Set(
    spellings.filter((spelling) => spelling.length >= secret.replace(/\s+/g, ' ').length && spelling !== ''),
  );
}

function spellingsOf(secret: string): Set<string> {
  const bytes = Buffer.from(secret.trim());
  const encoded = [bytes.toString('hex'), ...base64Spellings(bytes)];
  return new Set([...plainSpellingsOf(secret), ...encoded.filter(({ length }) => length >= 6)]);
}

// The ways that a secret can appear in base64. Inside a longer text there are three, depending on its byte offset. The
// characters at each end depend on the neighbouring bytes, and are left out.
function base64Spellings(bytes: Buffer): string[] {
  const inner = [0, 1, 2].map((offset) =>
    Buffer.concat([Buffer.alloc(offset), bytes])
      .toString('base64')
      .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
  );
  return [bytes.toString('base64'), ...inner].flatMap((text) => [
    text,
    encodeURIComponent(text),
    text.replaceAll('+', '-').replaceAll('/', '_'),
  ]);
}
