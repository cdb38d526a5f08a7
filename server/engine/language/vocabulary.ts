import { CLAUSES } from '../qmatrix/link.js';

/** Each statement's form and meaning, for error messages, completion and hover. */
export const STATEMENTS = {
  qmc: { usage: 'qmc 1', help: 'The version of the format. Without it a file is version 1.' },
  title: { usage: 'title "TEXT"', help: 'The title of the test.' },
  text: {
    usage: 'text plain|markdown',
    help: 'How texts are shown. Markdown adds emphasis, maths between dollar signs and local images.',
  },
  responses: { usage: 'responses "PATH" [CLAUSE]...', help: 'Links a file of responses, relative to this file.' },
  nesting: { usage: 'nesting free|key|chain', help: 'What is asked of distractors.' },
  blanks: { usage: 'blanks skip|wrong', help: 'What an unanswered item counts as.' },
  attribute: {
    usage: 'attribute NAME ["TEXT"] [requires NAME...]',
    help: 'A skill that a student has or lacks. Bits follow the order of these lines.',
  },
  misconception: {
    usage: 'misconception NAME ["TEXT"]',
    help: 'A wrong idea. Results count how often each student shows it.',
  },
  scale: { usage: 'scale NAME LABEL LABEL...', help: 'Ordered categories for scored items, lowest first.' },
  testlet: { usage: 'testlet NAME ["TEXT"]', help: 'A passage or figure that several items share.' },
  item: {
    usage: 'item ID [omit] [in TESTLET] [on SCALE needs ATTRIBUTE...] ["TEXT"]',
    help: 'A question. Its options follow, a line each, unless it is scored on a scale.',
  },
  form: {
    usage: 'form NAME ID[(LABEL...)]...',
    help: "A printed version: its items in order, and in brackets a shuffled item's options in order.",
  },
} as const;

export type StatementWord = keyof typeof STATEMENTS;
export const STATEMENT_WORDS = Object.keys(STATEMENTS) as StatementWord[];

export const OPTION_USAGE = '[*]LABEL ATTRIBUTE... [shows NAME...] ["TEXT"] [why "TEXT"]';

/** The values of each setting. The first is the default. */
export const SETTINGS = {
  text: ['plain', 'markdown'],
  nesting: ['key', 'chain', 'free'],
  blanks: ['skip', 'wrong'],
} as const;

/** The keywords inside statements. */
const INNER_WORDS: Record<string, string> = {
  requires: 'Nobody has this attribute without those that follow, so fewer profiles are possible.',
  omit: 'Keeps the place of the item, and leaves it out of every analysis.',
  in: 'The testlet that the item belongs to.',
  on: 'The scale that the item is scored on.',
  needs: 'What a student must have to reach the top of the scale.',
  lacks: "Whoever picks this option has the key's attributes, but not these, nor those that require them.",
  shows: 'The misconceptions that lead to this option.',
  why: 'Feedback for whoever chose this option.',
  plain: 'Texts are shown as typed.',
  markdown: 'Texts may hold emphasis, maths between dollar signs and local images.',
  key: 'A distractor holds no attribute that its key lacks.',
  chain: 'Each distractor lies within the next, and all within the key.',
  free: 'Distractors may hold any attributes.',
  skip: 'A blank tells nothing about a student.',
  wrong: 'A blank counts as a wrong answer, or as the lowest category of a scale.',
};

/** What a keyword means inside a statement of some kind. */
export const helpOn = (keyword: string, kind: string): string | undefined =>
  kind === 'responses' ? CLAUSES[keyword as keyof typeof CLAUSES]?.help : INNER_WORDS[keyword];
