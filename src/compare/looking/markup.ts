// Compares what two servers sent, so that a page which is the same on both need not be rendered on both.

const SEPARATORS = /(["'<>\s&;?,]+)/;
/**
 * A token of one session or one copy. Each version has its own, although they do not vary between two requests. The hash
 * in the name of a script or a stylesheet is no token, since the head may still serve the base's file too.
 */
const TOKEN = /(?:(?=[\w+/]*\d)[A-Za-z\d+/_]{24,}={0,2}|\b[\da-f]{16,}\b)(?![\w./-]*\.(?:m?js|css)\b)/g;
/** How many words before a word identify its place. Text needs more, since many cells have the same markup before them. */
const CONTEXT_WORDS = { inTag: 4, ofText: 10 };
const RANDOM_ID = /[\da-f]{8,}/;
const DAY = 24 * 60 * 60;
const CLOCK = /\b(\d\d?):(\d\d)(?::\d\d(?:\.\d+)?)?(?!\d)/;
/** Time zones differ by multiples of this many minutes. */
const ZONE_STEP = 15;

/** A response's text without the version's own address and tokens. */
export function steadyText(body: string, appUrl: string): string {
  const { host } = new URL(appUrl);
  const plain = body.replaceAll(host, '').replaceAll(encodeURIComponent(host), '');
  // A timestamp in an address keeps the browser from caching. It may not vary between two requests in one second.
  const steady = plain.replace(/(?<=[?&=;])\d{10}(?=(\d{3})?\b)\d*/g, (time) =>
    Math.abs(Number(time.slice(0, 10)) - Date.now() / 1000) < DAY ? '#' : time,
  );
  // A long path is no token, though it may have the same characters.
  const isPath = (token: string): boolean => /\/[a-z_]{3,}\//.test(token) && !/([A-Z][^A-Z]*){8}/.test(token);
  return steady.replace(TOKEN, (token) => (isPath(token) ? token : '#'));
}

/**
 * The places at which two responses differ. Undefined if they differ in more than single words, or if such a place also
 * stands for text that does not differ, such as the other cells of a table.
 */
export function differingPlaces(firstText: string, secondText: string): string[] | undefined {
  if (firstText === secondText) return [];
  const [first, second] = [firstText.split(SEPARATORS), secondText.split(SEPARATORS)];
  if (first.length !== second.length) return undefined;
  const places = new Set<string>();
  for (const [index, word] of first.entries()) {
    const other = second[index] ?? '';
    if (isAlike(word, other)) continue;
    // A random id has the same attribute before it in any element, but not the same words before that.
    const isRandomId = !beginsText(first, index) && word.replace(RANDOM_ID, '') === other.replace(RANDOM_ID, '');
    places.add(isRandomId ? `${first[index - 2]} random id` : placeAt(first, index));
  }
  const hidesText = (word: string, index: number): boolean =>
    word === second[index] && beginsText(first, index) && places.has(placeAt(first, index));
  return first.some(hidesText) ? undefined : [...places];
}

/** Whether the words are equal, or differ only because `later` shows the present time and the clock has moved on. */
function isAlike(earlier: string, later: string): boolean {
  if (earlier === later) return true;
  const [before, after] = [earlier, later].map((word) => {
    const [, hours, minutes] = CLOCK.exec(word) ?? [];
    return Number(hours) * 60 + Number(minutes);
  }) as [number, number];
  const isPresent = (Math.floor(Date.now() / 60_000) - after) % ZONE_STEP <= 1;
  const hasMovedOn = after >= before && after - before < ZONE_STEP;
  return isPresent && hasMovedOn && earlier.replace(CLOCK, '') === later.replace(CLOCK, '');
}

function beginsText(words: string[], index: number): boolean {
  return /> *$/.test(words[index - 1] ?? '');
}

function placeAt(words: string[], index: number): string {
  const count = beginsText(words, index) ? CONTEXT_WORDS.ofText : CONTEXT_WORDS.inTag;
  return words
    .slice(Math.max(0, index - 2 * count), index)
    .join('')
    .replace(/\w*\d\w*/g, '#');
}
