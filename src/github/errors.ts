// Turns GitHub's error answers into messages that name the cause and the remedy.

import type { RequestError } from '@octokit/request-error';
import { z } from 'zod';
import { SetupError } from '../system/errors.ts';
import { cut, oneLine } from '../system/text.ts';
import type { Settings } from './settings.ts';

/** GitHub understood the request, and will not carry it out. */
export class Refusal extends SetupError {
  constructor(
    message: string,
    readonly status: number,
    /** The fields of the request that GitHub calls invalid, often with no further word. */
    readonly invalidFields: string[] = [],
  ) {
    super(message);
  }
}

/** GitHub failed or did not answer. A write may have been carried out all the same. */
export class Outage extends SetupError {}

const detailSchema = z.object({ message: z.string(), field: z.string(), code: z.string() }).partial();
const errorBodySchema = z
  .object({
    message: z.string(),
    errors: z.array(z.union([z.string().transform((message): Detail => ({ message })), detailSchema])).catch([]),
  })
  .catch({ message: '', errors: [] });

type Detail = z.infer<typeof detailSchema>;

/** The value of `request`, or undefined if GitHub refuses it with one of `statuses`. */
export async function unlessRefused<Value>(statuses: number[], request: Promise<Value>): Promise<Value | undefined> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof Refusal && statuses.includes(error.status)) return undefined;
    throw error;
  }
}

/** Octokit's error is not kept as the cause, so that nothing of the request can be printed. */
export function explain(error: RequestError, { apiUrl, token }: Settings): SetupError {
  const { status, response } = error;
  const { message, errors } = errorBodySchema.parse(response?.data);
  const said = response ? errors.flatMap((one) => one.message ?? []).join('; ') || message : error.message;
  const words = cut(oneLine(said.replaceAll(token, '[secret]')), 300).replace(/\.$/, '');
  if (!response) {
    return new Outage(`No answer came from ${apiUrl} (${words}). Check the network and GITHUB_API_URL.`);
  }
  const answer = `GitHub answered ${status}${words && ` (${words})`}`;
  if (status >= 500) return new Outage(`${answer}. Try again later.`);
  if (status === 401) {
    return new SetupError(`${answer}: the token is wrong or has expired. Renew GITHUB_TOKEN, or run: gh auth login`);
  }
  // GitHub answers 404 in place of 403 where it would not admit that the thing exists.
  const lacksRights = status === 403 || status === 404;
  const remedy = lacksRights ? ` Check that the token has the permission ${permissionFor(error)}.` : '';
  const invalidFields = errors.flatMap(({ code, field }) => (code === 'invalid' && field ? field : []));
  return new Refusal(`${answer}.${remedy}`, status, invalidFields);
}

/** As a workflow's `permissions` spell it. Comments are only ever read and written on pull requests. */
function permissionFor({ request: { method, url } }: RequestError): string {
  const access = method === 'GET' ? 'read' : 'write';
  const path = new URL(url).pathname.replace(/^.*?\/repos\/[^/]+\/[^/]+/, '');
  if (/\/(pulls|comments)\b/.test(path)) return `"pull-requests: ${access}"`;
  return path.includes('/issues') ? `"issues: ${access}"` : `"contents: ${access}"`;
}
