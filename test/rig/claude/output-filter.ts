const SENSITIVE_KEY = /token|auth|session|password|secret|credential|api[_-]?key/i;

/** What Claude in Chrome is reported to do to a script's value before the model sees it. */
function filterOutput(value: unknown, depth = 0): unknown {
  if (depth > 5) return '[TRUNCATED: Max depth exceeded]';
  if (typeof value === 'string') return filterText(value);
  if (Array.isArray(value)) return value.slice(0, 100).map((item) => filterOutput(item, depth + 1));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => [
      key,
      SENSITIVE_KEY.test(key) ? '[BLOCKED: Sensitive key]' : filterOutput(field, depth + 1),
    ]),
  );
}

function filterText(text: string): string {
  if (text.includes('=') && /[;&]/.test(text)) return '[BLOCKED: Cookie/query string data]';
  if (/^[\w-]+\.[\w-]+\.[\w-]+$/.test(text)) return '[BLOCKED: JWT token]';
  if (/^[a-f\d]{32,}$/i.test(text)) return '[BLOCKED: Hex credential]';
  if (/^[a-z\d+/]{20,}={0,2}$/i.test(text)) return '[BLOCKED: Base64 encoded data]';
  return text.length > 1000 ? `${text.slice(0, 1000)}[TRUNCATED]` : text;
}

/** The text that `javascript_tool` answers for a value. */
export function scriptOutput(value: unknown): string {
  const filtered = filterOutput(value);
  return typeof filtered === 'string' ? filtered : (JSON.stringify(filtered, null, 2) ?? 'undefined');
}

/** The second text block of an answer from a tab. */
export function tabContext(tabId: number, url: string): string {
  return `\n\nTab Context:\n- Executed on tabId: ${tabId}\n- URL: ${url}`;
}
