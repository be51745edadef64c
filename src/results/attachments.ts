/** By file extension. */
export const CONTENT_TYPES = {
  jpg: 'image/jpeg',
  png: 'image/png',
  txt: 'text/plain',
  patch: 'text/x-diff',
  jsonl: 'application/x-ndjson',
  zip: 'application/zip',
} as const;
export type Extension = keyof typeof CONTENT_TYPES;

export function contentTypeOf(path: string): string | undefined {
  return Object.entries(CONTENT_TYPES).find(([extension]) => path.endsWith(`.${extension}`))?.[1];
}
