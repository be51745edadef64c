import type { Artifacts, Attachment } from './job.ts';
import { artifactsSchema } from './job.ts';

/** By file extension. */
export const CONTENT_TYPES = {
  jpg: 'image/jpeg',
  png: 'image/png',
  txt: 'text/plain',
  jsonl: 'application/x-ndjson',
  zip: 'application/zip',
} as const;
export type Extension = keyof typeof CONTENT_TYPES;

export function contentTypeOf(path: string): string | undefined {
  return Object.entries(CONTENT_TYPES).find(([extension]) => path.endsWith(`.${extension}`))?.[1];
}

export function artifactsOf(attachments: Attachment[] = []): Artifacts | undefined {
  const named = attachments.filter(({ name }) => name in artifactsSchema.shape);
  return named.length > 0 ? Object.fromEntries(named.map(({ name, path }) => [name, path])) : undefined;
}

export function attachmentsOf(artifacts: Artifacts | undefined): Attachment[] | undefined {
  const paths = Object.entries(artifacts ?? {});
  return artifacts && paths.map(([name, path]) => ({ name, path, contentType: contentTypeOf(path) ?? 'text/plain' }));
}
