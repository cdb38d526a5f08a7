// The settings of `qmc import` that settle a refusal or correct a guess, as questions.
import { window, type QuickPickItem } from 'vscode';
import type { Problem } from '../../../server/engine/errors.js';
import { LIMITS } from '../../../server/engine/limits.js';
import type { SheetProblem } from '../../../server/engine/responses/refusal.js';
import { sentence } from './account-rows.js';

/** Each gives the value, or undefined if the user declines. */
type Ask = (title: string, problem: Problem, value?: string) => Thenable<string | undefined>;

const ENCODINGS = {
  'windows-1252': "Excel's plain CSV in Western Europe and the Americas",
  'utf-16': 'Excel\'s "Unicode Text"',
  'windows-1250': 'Central European',
  'windows-1251': 'Cyrillic',
  'windows-1253': 'Greek',
  'windows-1254': 'Turkish',
  'windows-1255': 'Hebrew',
  'windows-1256': 'Arabic',
  gb18030: 'Simplified Chinese',
  big5: 'Traditional Chinese',
  shift_jis: 'Japanese',
  'euc-kr': 'Korean',
};

const askEncoding: Ask = async (title) => {
  const rows = Object.entries(ENCODINGS).map(([label, description]) => ({ label, description }));
  return (await window.showQuickPick(rows, { title, matchOnDescription: true, ignoreFocusOut: true }))?.label;
};

const askText: Ask = (title, _, value) => window.showInputBox({ title, value, ignoreFocusOut: true });

const askSheet: Ask = (title, problem, value) =>
  'sheets' in problem
    ? window.showQuickPick((problem as SheetProblem).sheets, { title, ignoreFocusOut: true })
    : askText(title, problem, value);

const askOptions: Ask = (title, _, value) =>
  window.showInputBox({
    title,
    value,
    ignoreFocusOut: true,
    validateInput: (text) =>
      /^\d*$/.test(text) && (!text || (+text >= 2 && +text <= LIMITS.options))
        ? undefined
        : `Write a whole number from 2 to ${LIMITS.options}.`,
  });

const QUESTIONS: Record<string, [string, Ask]> = {
  '--encoding': ['Which encoding does the file have?', askEncoding],
  '--sheet': ['Which sheet holds the Q-matrix?', askSheet],
  '--responses-encoding': ['Which encoding do the responses have?', askEncoding],
  '--responses-sheet': ['Which sheet holds the responses?', askSheet],
  '--options': ['How many options has an item?', askOptions],
  '--missing': ['Which values stand for no answer? Put commas between them', askText],
};

/** By flag. */
export type ImportSettings = Record<string, string>;

export const argumentsOf = (settings: ImportSettings): string[] =>
  Object.entries(settings).flatMap(([flag, value]) => (value ? `${flag}=${value}` : []));

/** The settings that a refusal or a notice tells the user to give. */
export const flagsIn = (message: string): string[] =>
  [...new Set(message.match(/--[a-z-]+/g))].filter((flag) => flag in QUESTIONS);

/** Shows what is amiss, and asks for one of the settings that it names. Undefined if the user declines. */
export async function askForSetting(
  title: string,
  problem: Problem,
  settings: ImportSettings,
): Promise<ImportSettings | undefined> {
  const rows: (QuickPickItem & { flag?: string })[] = [
    ...flagsIn(problem.message).map((flag) => ({
      label: `$(lightbulb) ${QUESTIONS[flag][0]}`,
      description: `${flag} ${settings[flag] ?? ''}`,
      flag,
    })),
    ...sentence('info', problem.message),
  ];
  for (let row; (row = await window.showQuickPick(rows, { title, ignoreFocusOut: true }));) {
    if (!row.flag) continue;
    const [question, ask] = QUESTIONS[row.flag];
    const value = await ask(question, problem, settings[row.flag]);
    if (value !== undefined) return { ...settings, [row.flag]: value.trim() };
  }
  return undefined;
}
