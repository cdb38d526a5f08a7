// QTI 1.2, as Canvas, Blackboard, Brightspace and Common Cartridge write it.
import { DESCRIPTION, SEVERAL_ANSWERS, type Bank, type ChoiceQuestion, type Question } from './question.js';
import { fromElement, fromHtml, fromMoodle, fromPlain, joined, type Files, type Text } from './text.js';
import { child, elementsIn, find, findAll, rawText, textIn, type Element } from './tree.js';

const MATERIAL = /^(mat(em)?text|mat_formattedtext|matimage|response_label)$/;

function material(parent: Element | undefined, files: Files): Text {
  const parts = findAll(parent, MATERIAL).flatMap((part): Text[] => {
    const { name, attributes } = part;
    if (name === 'response_label') return [];
    if (name === 'matimage') {
      const src = attributes.uri ?? `data:${attributes.imagtype ?? 'image/jpeg'};base64,${textIn(part)}`;
      return [fromElement({ name: 'img', attributes: { src }, children: [] }, { files })];
    }
    if (elementsIn(part).length) return [fromElement(part, { files })];
    if (/html/i.test(attributes.texttype ?? attributes.type ?? '')) return [fromHtml(rawText(part), { files })];
    return [attributes.texttype ? fromPlain(rawText(part)) : fromMoodle(rawText(part), 'moodle', files)];
  });
  return joined(parts);
}

function metadata(item: Element, label: string): string | undefined {
  const fields = findAll(child(item, 'itemmetadata'), 'qtimetadatafield');
  const field = fields.find((entry) => textIn(child(entry, 'fieldlabel')) === label);
  return field && textIn(child(field, 'fieldentry'));
}

/** The options that a condition asks for, leaving out those that it rules out. */
const chosenIn = (condition: Element): string[] =>
  findAll(child(condition, 'conditionvar'), /^(varequal|not)$/)
    .filter(({ name }) => name === 'varequal')
    .map(textIn);

function marksIn(condition: Element): number {
  const marks = elementsIn(condition, 'setvar').map((setting) => {
    const { action = '', varname = '' } = setting.attributes;
    const value = /max$/i.test(textIn(setting)) ? 100 : Number(textIn(setting)) || 0;
    return /subtract/i.test(action) || /incorrect/i.test(varname) ? -Math.abs(value) : value;
  });
  return marks.length ? Math.max(...marks) : +/^correct$/i.test(condition.attributes.title ?? '');
}

function question(item: Element, files: Files): Question {
  const name = item.attributes.title;
  const presentation = child(item, 'presentation');
  const stem = material(presentation, files);
  const responses = findAll(presentation, /^response_(lid|str|num|xy|grp)$/);
  if (!responses.length) return { name, stem, type: DESCRIPTION };
  const [response] = responses;
  if (responses.length > 1 || response.name !== 'response_lid' || !find(response, 'render_choice')) {
    const declared =
      metadata(item, 'question_type') ?? metadata(item, 'qmd_questiontype') ?? textIn(find(item, 'bbmd_questiontype'));
    return {
      name,
      stem,
      type:
        declared
          .replace(/_question$/, '')
          .replaceAll('_', ' ')
          .toLowerCase() || 'not multiple choice',
    };
  }
  const cardinality = response.attributes.rcardinality?.toLowerCase();
  if (cardinality === 'ordered') return { name, stem, type: 'ordering' };

  const conditions = findAll(item, 'respcondition').map((element) => ({
    element,
    chosen: chosenIn(element),
    marks: marksIn(element),
  }));
  const feedback = findAll(item, 'itemfeedback');
  const choices = findAll(response, 'response_label').map((label) => {
    const { ident = '' } = label.attributes;
    const met = conditions.filter(({ chosen }) => chosen.includes(ident));
    const links = met.flatMap(({ element }) =>
      elementsIn(element, 'displayfeedback').map(({ attributes }) => attributes.linkrefid),
    );
    // What is said of any right or wrong answer is no feedback on this option.
    const own = feedback.filter(
      ({ attributes: { ident: id = '' } }) => (id === ident || links.includes(id)) && !/correct|general/i.test(id),
    );
    return {
      text: find(label, MATERIAL) ? material(label, files) : fromPlain(textIn(label) || ident),
      score: Math.max(0, ...met.map(({ marks }) => marks)),
      why: joined(own.map((said) => material(said, files))),
    };
  });
  const several = cardinality === 'multiple' && choices.filter(({ score }) => score > 0).length > 1;
  return several ? { name, stem, type: SEVERAL_ANSWERS } : { name, stem, choices };
}

export function readQti1(root: Element, files: Files): Bank {
  const items = findAll(root, /^(item|itemref|sourcebank_ref)$/);
  const passages = new Map<string | undefined, ChoiceQuestion['passage']>();
  const parents = new Set(items.map((item) => metadata(item, 'parent_stimulus_item_ident')).filter(Boolean));
  const questions = items.flatMap((item): Question[] => {
    if (item.name !== 'item')
      return [{ name: item.attributes.linkrefid ?? textIn(item), type: 'drawn from another bank' }];
    const read = question(item, files);
    if ('choices' in read) return [{ ...read, passage: passages.get(metadata(item, 'parent_stimulus_item_ident')) }];
    if (!read.stem || !parents.has(item.attributes.ident)) return [read];
    passages.set(item.attributes.ident, { text: read.stem });
    return [];
  });
  return { title: find(root, 'assessment')?.attributes.title, questions };
}
