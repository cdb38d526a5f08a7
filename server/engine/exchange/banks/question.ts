import type { Text } from './text.js';

export interface Choice {
  text: Text;
  /** The marks that it earns. Those that earn most are the keys. */
  score: number;
  why?: Text;
}

export interface ChoiceQuestion {
  name?: string;
  stem: Text;
  choices: Choice[];
  /** Questions that share one object share a testlet. */
  passage?: { text: Text };
}

export interface OtherQuestion {
  name?: string;
  stem?: Text;
  /** Its kind, in words. */
  type: string;
}

export type Question = ChoiceQuestion | OtherQuestion;

/** Text among the questions, which takes no number. */
export const DESCRIPTION = 'description';
export const SEVERAL_ANSWERS = 'several answers at once';

/** What every reader of a question bank gives. */
export interface Bank {
  title?: string;
  questions: Question[];
  /** The text of the file in which an export of ours leaves the test. */
  source?: string;
  notice?: string;
}

/** The last step of a Moodle category, if the bank has only one that holds questions. `//` stands for a slash. */
export function titleFromCategories(used: ReadonlySet<string>): string | undefined {
  if (used.size !== 1) return undefined;
  const last = [...used][0].split(/(?<!\/)\/(?!\/)/).at(-1)!;
  return /^(top|\$\w+\$|)$/.test(last) ? undefined : last.replaceAll('//', '/');
}

export const categoryOf = (title: string): string => `$course$/top/${title.replace(/\s+/g, ' ').replaceAll('/', '//')}`;
