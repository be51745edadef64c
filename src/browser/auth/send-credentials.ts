// Goes through the steps of a sign-in: user name, password and one-time code, on one page or several.
import type { Locator, Request } from 'playwright-core';
import type { Login } from '../../config/schema.ts';
import { type CodePrompt, codePromptIn, findCodePrompt } from './code-prompt.ts';
import { type FieldEntry, fillAndSend } from './fill-form.ts';
import { originOf, showsText } from './locators.ts';
import { findPasswordForm, type LoginForm, showsSignIn } from './login-form.ts';
import { isDown, type SignInTab } from './sign-in-tab.ts';
import { parseTotp } from './totp.ts';

/** How the app answered the last step. */
export interface SignInResponse {
  /** Why a form could not be sent. */
  obstacle?: string;
  asksForPassword: boolean;
  /** The origin that asks for a code now, if any does. */
  codeWantedBy?: string;
  codesSent: number;
  /** The code went out with the password, and the app did not say which was wrong. */
  mayBePassword: boolean;
  /** The HTTP statuses of the requests that may have been the sign-in's own. */
  statuses: number[];
}

/** An earlier run may have used the first code, so a refusal is followed by one more. */
const MAX_CODES = 2;
const CODE_REFUSAL =
  /\b(invalid|incorrect|wrong|expired|bad) ([\w-]+ )?((pass)?code|otp|token)|\b((pass)?code|otp|token) (is |was |has )?(already|invalid|incorrect|wrong|expired|not valid)/i;

export async function sendCredentials(tab: SignInTab, first: LoginForm, login: Login): Promise<SignInResponse> {
  const { page } = tab.context;
  const steps = new SignInSteps(tab, login);
  let obstacle = await steps.send(first);
  if (!obstacle && !first.password) {
    const second = await tab.waitFor(() => findPasswordForm(page, login), 2000);
    if (!second) return { ...(await steps.answer()), asksForPassword: true };
    const username = second.username && (await isEmpty(second.username)) ? second.username : undefined;
    obstacle = await steps.send({ ...second, username });
  }
  if (obstacle) return { obstacle, asksForPassword: true, codesSent: 0, mayBePassword: false, statuses: [] };

  let answer = await steps.answer();
  // After a refused code, some apps begin again with the password.
  for (let turn = 0; turn <= MAX_CODES && login.totpSecret && answer.codesSent < MAX_CODES; turn++) {
    if (answer.mayBePassword || answer.statuses.some(isDown)) break;
    const form = answer.asksForPassword ? await findPasswordForm(page, login) : undefined;
    const prompt = await findCodePrompt(page);
    if (prompt && steps.mayAnswer(prompt)) obstacle = await steps.sendCode(prompt, form);
    else if (form && answer.codesSent > 0 && steps.mayAnswer(form)) obstacle = await steps.send(form);
    else break;
    if (obstacle) return { ...answer, obstacle };
    answer = await steps.answer();
  }
  return answer;
}

/** A later step may show the field of an earlier step again, with or without its value. */
async function isEmpty(field: Locator): Promise<boolean> {
  return (await field.isEditable()) && (await field.inputValue()) === '';
}

/** Sends one form after another, and keeps track of what went where. */
class SignInSteps {
  #posts: { request: Request; status: number }[] = [];
  #password?: { origin?: string; pathname: string; hadCode: boolean };
  #codesSent = 0;
  #wasCodeLast = false;

  constructor(
    private readonly tab: SignInTab,
    private readonly login: Login,
  ) {
    const note = (request: Request, status: number): unknown =>
      request.method() === 'POST' && this.#posts.push({ request, status });
    const { page } = tab.context;
    page.on('response', (response) => note(response.request(), response.status()));
    page.on('requestfailed', (request) => request.failure()?.errorText.includes('ABORTED') || note(request, 503));
  }

  /** A code goes only to where the password went, or to the app. */
  mayAnswer({ frame }: CodePrompt | LoginForm): boolean {
    return [this.#password?.origin, new URL(this.tab.context.config.appUrl).origin].includes(originOf(frame));
  }

  async send(form: LoginForm): Promise<string | undefined> {
    const { frame, password } = form;
    const code = password ? await this.#codeFor(await codePromptIn(frame)) : [];
    const { pathname } = new URL(frame.page().url());
    if (password) this.#password = { origin: originOf(frame), pathname, hadCode: code.length > 0 };
    this.#wasCodeLast = code.length > 0;
    return fillAndSend(this.tab, frame, [...this.#entriesOf(form), ...code]);
  }

  /** `form` is the password's, if it is still shown beside the prompt. */
  async sendCode(prompt: CodePrompt, form: LoginForm | undefined): Promise<string | undefined> {
    const emptied: FieldEntry[] = [];
    for (const entry of form?.frame === prompt.frame ? this.#entriesOf(form) : []) {
      if (await isEmpty(entry.field)) emptied.push(entry);
    }
    this.#wasCodeLast = true;
    return fillAndSend(this.tab, prompt.frame, [...emptied, ...(await this.#codeFor(prompt))]);
  }

  /** Waits for the app to answer the last step. */
  async answer(): Promise<SignInResponse> {
    const { tab } = this;
    const { page } = tab.context;
    const hasMovedOn = async (): Promise<boolean> => {
      const wantsCode = Boolean(await findCodePrompt(page));
      if (!this.#wasCodeLast && wantsCode && this.login.totpSecret) return true;
      return !(this.#wasCodeLast && wantsCode) && !(await this.#asksForPassword());
    };
    await tab.waitFor(hasMovedOn, 3000);
    await tab.settle();

    const asksForPassword = await this.#asksForPassword();
    const prompt = await findCodePrompt(page);
    const own = this.#posts.filter(({ request }) => asksForPassword || prompt || request.isNavigationRequest());
    return {
      asksForPassword,
      codeWantedBy: prompt && originOf(prompt.frame),
      codesSent: this.#codesSent,
      mayBePassword: asksForPassword && Boolean(this.#password?.hadCode) && !(await showsText(page, CODE_REFUSAL)),
      statuses: own.map(({ status }) => status),
    };
  }

  // Another page may have a password field too, to change it.
  async #asksForPassword(): Promise<boolean> {
    const { page } = this.tab.context;
    const isSamePage = new URL(page.url()).pathname === this.#password?.pathname;
    return isSamePage ? Boolean(await findPasswordForm(page, this.login)) : showsSignIn(page, this.login);
  }

  #entriesOf({ username, password }: LoginForm): FieldEntry[] {
    // A value that was read from a file often ends in a line break, which an input field cannot hold.
    const entry = (name: FieldEntry['name'], field: Locator | undefined, text = ''): FieldEntry[] =>
      field ? [{ name, field, text: text.replace(/[\r\n]/g, '') }] : [];
    return [...entry('user name', username, this.login.username), ...entry('password', password, this.login.password)];
  }

  async #codeFor(prompt: CodePrompt | undefined): Promise<FieldEntry[]> {
    const { sessions, signal } = this.tab.context;
    const totp = parseTotp(this.login.totpSecret ?? '');
    if (!prompt || !totp) return [];
    const { fields } = prompt;
    const code = await sessions.codes.next(totp, signal);
    // With the digits of a refused code still in the boxes, the first new digit would submit a mixed code.
    if (this.#codesSent > 0) for (const field of fields.toReversed()) await field.clear();
    this.#codesSent++;
    this.#posts = [];
    return fields.map((field, index) => ({
      name: 'one-time code',
      field,
      text: fields.length === 1 ? code : code.charAt(index),
    }));
  }
}
