import { z } from 'zod';

/** A file that backs a result. Its path is relative to the state folder. */
export const attachmentSchema = z.object({ name: z.string(), contentType: z.string(), path: z.string() });
export type Attachment = z.infer<typeof attachmentSchema>;

/** The paths of three attachments by name, which programs written for the first release read. */
export const artifactsSchema = z.object({
  screenshot: z.string().optional(),
  evidence: z.string().optional(),
  transcript: z.string().optional(),
});
export type Artifacts = z.infer<typeof artifactsSchema>;

/** By file extension. */
export const CONTENT_TYPES = { jpg: 'image/jpeg', txt: 'text/plain', jsonl: 'application/x-ndjson' } as const;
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
