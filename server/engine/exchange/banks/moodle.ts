import { carriedComment } from './carried.js';
import { extensionOf, type Outgoing } from './outgoing.js';
import { categoryOf, SEVERAL_ANSWERS, titleFromCategories, type Bank, type Question } from './question.js';
import { fromBase64, fromMoodle, fromPlain, pathIn, type Text } from './text.js';
import { child, elementsIn, escaped, textIn, type Element } from './tree.js';

const TYPES: Record<string, string | undefined> = {
  shortanswer: 'short answer',
  match: 'matching',
  multianswer: 'cloze',
};

export function readMoodle(quiz: Element, source: string): Bank {
  const questions: Question[] = [];
  const categories = new Set<string>();
  let category = '';
  for (const element of elementsIn(quiz, 'question')) {
    if (element.attributes.type === 'category') category = textIn(child(element, 'category'));
    else {
      questions.push(question(element));
      categories.add(category);
    }
  }
  return { title: titleFromCategories(categories), questions, source };
}

/** An element with a `text`, and the files that it refers to. */
function field(element: Element | undefined, format = 'moodle'): Text {
  const files = (source: string): Uint8Array | undefined => {
    const path = pathIn(source).replace('@@PLUGINFILE@@', '');
    const file = elementsIn(element, 'file').find(
      ({ attributes }) => `${attributes.path ?? '/'}${attributes.name}` === path,
    );
    return file && fromBase64(textIn(file));
  };
  return fromMoodle(textIn(child(element, 'text')), element?.attributes.format ?? format, files);
}

function question(element: Element): Question {
  const type = element.attributes.type || 'unknown';
  const name = textIn(child(element, 'name'));
  const format = child(element, 'questiontext')?.attributes.format;
  const stem = field(child(element, 'questiontext'));
  if (type !== 'multichoice' && type !== 'truefalse') return { name, stem, type: TYPES[type] ?? type };
  const choices = elementsIn(element, 'answer').map((answer) => ({
    text:
      type === 'truefalse'
        ? fromPlain(textIn(child(answer, 'text')).replace(/^[tf]/, (letter) => letter.toUpperCase()))
        : field(answer, format),
    score: Number.parseFloat(answer.attributes.fraction ?? '0') || 0,
    why: field(child(answer, 'feedback'), format),
  }));
  const several =
    /^(false|0)$/.test(textIn(child(element, 'single'))) && choices.filter(({ score }) => score > 0).length > 1;
  return several ? { name, stem, type: SEVERAL_ANSWERS } : { name, stem, choices };
}

export function writeMoodle({ test, questions, html }: Outgoing): string {
  function content(text: string | string[]): string {
    let files = '';
    let count = 0;
    const figure = (url: string): string => {
      const name = `figure-${++count}.${extensionOf(url)}`;
      files += `<file name="${name}" path="/" encoding="base64">${escaped(url.slice(url.indexOf(',') + 1))}</file>`;
      return `@@PLUGINFILE@@/${name}`;
    };
    // The HTML has every > of the text escaped, so it cannot end the section.
    return `<text><![CDATA[${html(text, { figure })}]]></text>${files}`;
  }
  const written = questions.map(({ id, stem, options }) => {
    const answers = options.map(
      ({ key, text, why }) => `    <answer fraction="${key ? 100 : 0}" format="html">
      ${content(text)}
      <feedback format="html">${why ? content(why) : '<text></text>'}</feedback>
    </answer>\n`,
    );
    return `  <question type="multichoice">
    <name><text>${escaped(id)}</text></name>
    <questiontext format="html">${content(stem)}</questiontext>
    <defaultgrade>1</defaultgrade>
    <single>true</single>
    <shuffleanswers>false</shuffleanswers>
    <answernumbering>ABCD</answernumbering>
${answers.join('')}  </question>\n`;
  });
  const category = test.title
    ? `  <question type="category"><category><text>${escaped(categoryOf(test.title))}</text></category></question>\n`
    : '';
  return `<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n${category}${written.join('')}${carriedComment(test)}</quiz>\n`;
}
