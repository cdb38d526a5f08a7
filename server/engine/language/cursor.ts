import { cited, didYouMean, isName, nearest, normalised, quote, signIn } from './spelling.js';
import type { Line, Role, Span, Token } from './tokens.js';

/** Why a line could not be read. `instead` is what probably belongs in the span. */
export interface Slip extends Span {
  message: string;
  instead?: string;
}

const PLAIN = /^[\w.-]+$/;

/** Reads one line's tokens. It remembers what was asked for at its position, which gives both errors and completions. */
export class Cursor {
  at = 0;
  /** The keywords and the kinds of value that could have stood at this position. */
  keywords: string[] = [];
  roles: Role[] = [];
  /** The line's first fault. Whatever follows one is read as well as may be, but not reported. */
  slip: Slip | undefined;
  usage = '';

  /** Only a cursor that is `listening` remembers what was asked for. It stops once something is missing. */
  constructor(
    readonly line: Line,
    private listening: boolean,
  ) {}

  /** The tokens read since a position. */
  since(from: number): Token[] {
    return this.line.tokens.slice(from, this.at);
  }

  peek(ahead = 0): Token | undefined {
    return this.line.tokens[this.at + ahead];
  }

  advance(role: Role | undefined): Token {
    const token = this.line.tokens[this.at++];
    token.role = role;
    if (this.keywords.length) this.keywords = [];
    if (this.roles.length) this.roles = [];
    if (token.unclosed) this.fail(...unclosed(token));
    return token;
  }

  fail({ start, end }: Span, message: string, instead?: string): void {
    this.slip ??= { start, end, message, instead };
  }

  /** Notes that a kind of value may stand here. */
  wants(role: Role): void {
    if (this.listening) this.roles.push(role);
  }

  keyword(word: string): Token | undefined {
    if (isKeyword(this.peek(), word)) return this.advance('keyword');
    if (this.listening) this.keywords.push(word);
    return undefined;
  }

  oneOf<Word extends string>(words: readonly Word[]): Word | undefined {
    return words.find((word) => this.keyword(word));
  }

  /** A word or a quoted text, whatever it holds. */
  value(role: Role): Token | undefined {
    const kind = this.peek()?.kind;
    if (kind === 'word' || kind === 'quoted') return this.advance(role);
    this.wants(role);
    return undefined;
  }

  name(role: Role): Token | undefined {
    const token = this.value(role);
    if (!token) return undefined;
    const { value, kind } = token;
    if (PLAIN.test(value)) return token;
    if (!value.trim()) this.fail(token, 'A name cannot be empty.');
    else if (kind === 'word' && /^['‘]/.test(value)) this.fail(token, 'Text goes between double quotes: "like this".');
    else if (kind === 'word' && !isName(value))
      this.fail(
        token,
        `${cited(value)} holds ${signIn(value)}. Remove it, or put the name or text in double quotes.`,
        quote(value),
      );
    token.value = normalised(value);
    return token;
  }

  text(): Token | undefined {
    const kind = this.peek()?.kind;
    return kind === 'quoted' || kind === 'block' ? this.advance('text') : undefined;
  }

  /** Reports that something must stand here. */
  missing(what: string): undefined {
    const token = this.peek();
    const near = token?.kind === 'word' ? nearest(token.value, this.keywords) : undefined;
    const fault = token ? `Expected ${what}, not ${cited(token.value)}.` : `This line still needs ${what}.`;
    this.fail(token ?? this.line.tokens[this.at - 1], fault + this.advice(near), near);
    this.listening = false;
    return undefined;
  }

  finish(): void {
    const token = this.peek();
    if (!token || this.slip) return;
    if (token.unclosed) return this.fail(...unclosed(token));
    const near = token.kind === 'word' ? nearest(token.value, this.keywords) : undefined;
    const afterText = this.peek(-1)?.role === 'text' && this.peek(-1)?.end === token.start;
    const hint = afterText ? ' For a quote inside a text, write \\".' : this.advice(near);
    this.fail(token, `${cited(token.value)} does not belong here.${hint}`, near);
  }

  private advice(near: string | undefined): string {
    return didYouMean(near) || ` Write: ${this.usage}`;
  }
}

export const isKeyword = (token: Token | undefined, word: string): boolean =>
  token?.kind === 'word' && token.value.length === word.length && token.value.toLowerCase() === word;

function unclosed(token: Token): [Span, string] {
  if (token.kind === 'block')
    return [{ start: token.start, end: token.start + 3 }, 'This text has no closing """, so it runs to the next item.'];
  const hint = /["“”]\s*$/.test(token.value)
    ? 'It must close with the kind of quote that opened it, and a final backslash is written \\\\.'
    : 'Close it on this line, or use """ for a text of several lines.';
  return [token, `This text has no closing quote. ${hint}`];
}
