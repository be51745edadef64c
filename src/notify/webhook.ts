import { digestText } from '../report/terminal.ts';
import { cut } from '../system/text.ts';
import type { Message } from './message.ts';
import { type Channel, DeliveryError } from './outbox.ts';

const TIMEOUT = 10_000;

/** Matches a Discord webhook path. Group 1 omits any `/slack` suffix, since that form cannot disable mentions. */
const DISCORD = /^(\/api(?:\/v\d+)?\/webhooks\/\d{17,20}\/[\w-]+)(?:\/slack)?\/?$/;
/** Matches a Microsoft Teams webhook path, which is the trigger URL of a Power Automate workflow. */
const TEAMS = /\/workflows\/[^/]+\/triggers\/[^/]+\/paths\/invoke\/?$/;

const MAX_TEXT = 3500;
const MAX_DISCORD_TEXT = 2000;
/** Teams rejects cards over 28 KB, and each line adds a JSON block to the card, so limit the lines. */
const MAX_TEAMS_LINES = 100;
const SLACK_MARKUP: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** Posts each message as JSON. The URL is a secret, so no message quotes it. */
export function webhookChannel(url: string): Channel {
  return {
    name: 'The webhook',
    async send(message, signal) {
      if (!/^https?:$/.test(URL.parse(url)?.protocol ?? '')) {
        throw new DeliveryError('notifications.webhookUrl is not an http or https address.', true);
      }
      const request = webhookRequest(new URL(url), message);
      const response = await fetch(request.url, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify(request.body),
        redirect: 'manual',
        signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT)]),
      }).catch((error: Error) => {
        throw new DeliveryError(
          `The server did not answer (${Object(error).code ?? error.name}). Check notifications.webhookUrl.`,
          false,
        );
      });
      await response.body?.cancel();
      if (response.ok) return undefined;
      const isPermanent = response.status < 500 && response.status !== 429;
      throw new DeliveryError(`The server answered ${response.status}. Check notifications.webhookUrl.`, isPermanent);
    },
  };
}

/** Builds the request for Discord, Teams or Slack. The URL's path identifies the service, since each has many hosts. */
function webhookRequest(url: URL, message: Message): { url: URL; body: object } {
  const text = cut(digestText(message), MAX_TEXT);
  const discordPath = DISCORD.exec(url.pathname)?.[1];
  if (discordPath) {
    const native = new URL(url);
    native.pathname = discordPath;
    // Otherwise Discord answers 204 even for a message that it does not post.
    native.searchParams.set('wait', 'true');
    return { url: native, body: discordMessage(text) };
  }
  // Send `message.data` to Teams too, since a Power Automate workflow can read those fields.
  const card = TEAMS.test(url.pathname) ? teamsMessage(text) : {};
  return { url, body: { ...slackMessage(text), ...message.data, ...card } };
}

/** Escapes Slack's markup, so that a `<!channel>` in a page's error notifies nobody. */
function slackMessage(text: string): object {
  return { text: text.replace(/[&<>]/g, (mark) => SLACK_MARKUP[mark] ?? mark), mrkdwn: false };
}

/** Uses a code block, so that Markdown from the page is not rendered. Zero-width spaces break up backtick runs. */
function discordMessage(text: string): object {
  const block = (code: string): string => `\`\`\`\n${code}\n\`\`\``;
  const code = cut(text.replace(/`(?=`)/g, '`\u200b'), MAX_DISCORD_TEXT - block('').length);
  return { content: block(code), allowed_mentions: { parse: [] } };
}

/** Builds an Adaptive Card, the only format that Teams posts. It uses TextRun, since TextBlock renders Markdown. */
function teamsMessage(text: string): object {
  const lines = text.split('\n').filter((line) => line.trim());
  const body = lines.slice(0, MAX_TEAMS_LINES).map((line, index) => ({
    type: 'RichTextBlock',
    spacing: line.startsWith(' ') ? 'None' : undefined,
    inlines: [{ type: 'TextRun', text: line, weight: index === 0 ? 'Bolder' : undefined }],
  }));
  const content = { type: 'AdaptiveCard', version: '1.2', body, msteams: { width: 'Full' } };
  return {
    type: 'message',
    attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive', contentUrl: null, content }],
  };
}
