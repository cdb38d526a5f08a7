import { InputError } from '../../errors.js';
import { SEVERAL_ANSWERS, type Bank, type Question } from './question.js';
import { fromPlain } from './text.js';

const OPTION = /^\(?([A-Z])[.)]\s*(\S.*|)$/i;
const ANSWER = /^(?:correct )?answer\s*:\s*(.*)$/i;

export const isAiken = (text: string): boolean =>
  /^[^\S\n]*(?:correct )?answer\s*:/im.test(text) && /^[^\S\n]*\(?A[.)]/im.test(text);

/** A stem, options lettered from A, and a line "ANSWER: B". */
export function readAiken(text: string, path: string): Bank {
  const questions: Question[] = [];
  let block: { text: string; line: number }[] = [];
  text.split(/\r\n?|\n/).forEach((written, index) => {
    const line = written.trim();
    const answer = ANSWER.exec(line);
    if (answer) {
      questions.push(question(block, answer[1], path, index + 1));
      block = [];
    } else if (line) block.push({ text: line, line: index + 1 });
  });
  if (block.length)
    throw new InputError({
      path,
      line: block[0].line,
      message: 'This question has no ANSWER line. The file may be cut short.',
    });
  return { questions };
}

function question(block: { text: string; line: number }[], answer: string, path: string, line: number): Question {
  const letterAt = (index: number): string | undefined => OPTION.exec(block[index]?.text ?? '')?.[1].toUpperCase();
  const refuse = (message: string, at = line): never => {
    throw new InputError({ path, line: at, message });
  };
  const stem: string[] = [];
  const options: string[] = [];
  block.forEach(({ text, line: at }, index) => {
    const letter = letterAt(index);
    const next = String.fromCharCode(65 + options.length);
    // A stem may itself begin like an option: "A. Lincoln was…".
    if (!options.length && (!index || letter !== 'A')) stem.push(text);
    else if (letter === next) options.push(OPTION.exec(text)![2]);
    else if (!/^\(?[a-z][.)]\s/i.test(text)) options.push(`${options.pop()} ${text}`);
    else if (letter === 'A') refuse(`The question that starts on line ${block[0].line} has no ANSWER line.`, at);
    else refuse(`Option ${next} is expected here, not ${letter}.`, at);
  });
  if (options.length < 2) refuse('This ANSWER follows no stem with options "A) …", "B) …".');
  const text = fromPlain(stem.join('\n'));
  if (/^[A-Z](\s*(,|;|&|and)\s*[A-Z])+$/i.test(answer)) return { stem: text, type: SEVERAL_ANSWERS };
  const key = (/^\(?([A-Z])(?:$|[.)]|\s)/i.exec(answer)?.[1].toUpperCase().charCodeAt(0) ?? 0) - 65;
  if (!(key in options)) refuse(`The answer "${answer}" is not the letter of one of the ${options.length} options.`);
  return {
    stem: text,
    choices: options.map((option, index) => ({ text: fromPlain(option), score: +(index === key) })),
  };
}
