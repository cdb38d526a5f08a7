import { InputError } from '../../errors.js';
import { carriedLines } from './carried.js';
import type { Outgoing } from './outgoing.js';
import {
  categoryOf,
  DESCRIPTION,
  SEVERAL_ANSWERS,
  titleFromCategories,
  type Bank,
  type Choice,
  type Question,
} from './question.js';
import { fromMoodle, fromPlain, type Text } from './text.js';

// An escaped character hides among the noncharacters while the text is taken apart.
const ESCAPABLE = '\\:#={}~n';
const hide = (text: string): string =>
  text.replace(/\\([\\:#={}~n])/g, (_, character: string) =>
    String.fromCharCode(0xfdd0 + ESCAPABLE.indexOf(character)),
  );
const reveal = (text: string): string =>
  text.replace(/[\uFDD0-\uFDD7]/g, (hidden) => ESCAPABLE[hidden.charCodeAt(0) - 0xfdd0].replace('n', '\n'));

const FORMAT = /^\[(html|plain|markdown|moodle)\]/;

export const isGift = (text: string): boolean =>
  /\{\s*([=~#}]|(T|F|TRUE|FALSE)\s*[#}]|\/\/)|^\$CATEGORY:|^::.*::/im.test(text);

export function readGift(text: string, path: string): Bank {
  const questions: Question[] = [];
  const categories = new Set<string>();
  let category = '';
  let block: string[] = [];
  let state: 'before' | 'inside' | 'after' = 'before';
  let opened = 0;
  const refuse = (line: number, message: string): never => {
    throw new InputError({ path, line, message });
  };
  const unclosed = 'The answers that open here with { are never closed with }. A brace that is text is written \\{.';
  function close(): void {
    if (block.length) {
      questions.push(question(block.join('\n')));
      categories.add(category);
    }
    block = [];
    state = 'before';
  }

  for (const [index, written] of text.split(/\r\n?|\n/).entries()) {
    const line = hide(written.trim());
    if (line.startsWith('//') || (!line && state === 'inside')) continue;
    if (line.startsWith('$CATEGORY:')) category = reveal(line.slice(10).trim());
    // People forget the blank line between questions, and add one between a stem and its answers.
    else if (!line) {
      if (state === 'after') close();
      else if (block.length) block.push('');
    } else {
      const starts = state === 'after' ? /^::|\{/.test(line) : block.at(-1) === '' && !line.startsWith('{');
      if (starts) close();
      block.push(line);
      for (const [brace] of line.matchAll(/[{}]/g)) {
        if (brace === '{' && state === 'inside') refuse(opened, unclosed);
        if (brace === '}' && state !== 'inside')
          refuse(index + 1, 'This } closes nothing. A brace that is text is written \\}.');
        state = brace === '{' ? 'inside' : 'after';
        opened = index + 1;
      }
    }
  }
  if (state === 'inside') refuse(opened, `${unclosed} The file may be cut short.`);
  close();
  return { title: titleFromCategories(categories), questions, source: text };
}

function question(block: string): Question {
  const [head, written] = /^::([^]*?)::\s*/.exec(block) ?? [''];
  const name = written && reveal(written).trim();
  const [before, inside, after, ...more] = block.slice(head.length).split(/[{}]/);
  const format = FORMAT.exec(before)?.[1] ?? 'moodle';
  const read = (part: string): Text =>
    fromMoodle(reveal(part.trim().replace(FORMAT, '')), FORMAT.exec(part.trim())?.[1] ?? format);
  const stem = read(after?.replace(/^(\s*<\/\w+>)+/, '').trim() ? `${before}_____${after}` : before);
  if (inside === undefined) return { name, stem, type: DESCRIPTION };
  if (more.length) return { name, stem, type: 'several gaps' };

  const answers = inside.split('####')[0].trim();
  const truth = /^(?:(T|TRUE)|F|FALSE)\s*(?:#([^#]*)(?:#([^]*))?)?$/i.exec(answers);
  if (truth) {
    const [, isTrue, whenWrong = '', whenRight = ''] = truth;
    const choices = ['True', 'False'].map((word, index): Choice => {
      const key = !index === !!isTrue;
      return { text: fromPlain(word), score: +key, why: read(key ? whenRight : whenWrong) };
    });
    return { name, stem, choices };
  }
  if (!answers) return { name, stem, type: 'essay' };
  if (answers.startsWith('#')) return { name, stem, type: 'numerical' };
  if (!answers.includes('~')) return { name, stem, type: answers.includes('->') ? 'matching' : 'short answer' };

  const choices = splitAnswers(answers).map((answer): Choice => {
    const [mark, weight] = /^[=~]?\s*(?:%(-?[\d.]+)%)?/.exec(answer)!;
    const [said, ...feedback] = answer.slice(mark.length).split('#');
    return {
      text: read(said),
      score: weight ? +weight : answer.startsWith('=') ? 100 : 0,
      why: read(feedback.join('#')),
    };
  });
  const partial = choices.filter(({ score }) => score > 0).length > 1 && choices.every(({ score }) => score < 100);
  return partial ? { name, stem, type: SEVERAL_ANSWERS } : { name, stem, choices };
}

/** Where each answer has a line of its own, an = further along is text, as in "~x = 3". */
function splitAnswers(answers: string): string[] {
  const lines = answers.split(/\n(?=[=~])/);
  const lineEach = lines.every((line) => !line.includes('~', 1)) && lines.some((line) => /^(=|~%)/.test(line));
  return lineEach ? lines : answers.split(/(?=[=~])/);
}

const escape = (text: string): string => text.replace(/[\\:#={}~]/g, '\\$&').replace(/\r\n?|\n/g, '\\n');

export function writeGift({ test, questions, html }: Outgoing): string {
  const field = (text: string | string[]): string => escape(html(text, { figure: (url) => url }));
  const blocks = questions.map(({ id, stem, options }) => {
    const answers = options.map(
      ({ key, text, why }) => `\t${key ? '=' : '~'}${field(text)}${why ? `#${field(why)}` : ''}\n`,
    );
    return `::${escape(id)}::[html]${field(stem)}{\n${answers.join('')}}\n`;
  });
  const category = test.title ? [`$CATEGORY: ${categoryOf(test.title)}\n`] : [];
  const carried = carriedLines(test).map((line) => `// ${line}\n`);
  return [...category, ...blocks, carried.join('')].join('\n');
}
