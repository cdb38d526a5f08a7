// An item of QTI 2.0 to 3.0.
import { DESCRIPTION, SEVERAL_ANSWERS, type Question } from './question.js';
import { fromElement, joined, type Files } from './text.js';
import { child, elementsIn, find, findAll, textIn, type Element } from './tree.js';

/** The marks of options, from wherever the item keeps them: a mapping, a correct response or its own rules. */
function marksOf(item: Element, declaration: Element | undefined): Map<string | undefined, number> {
  const mapped = findAll(declaration, 'mapentry').map(
    ({ attributes }) => [attributes.mapkey, Number(attributes.mappedvalue) || 0] as const,
  );
  if (mapped.some(([, marks]) => marks > 0)) return new Map(mapped);
  const correct = findAll(child(declaration, 'correctresponse'), 'value').map((value) => [textIn(value), 1] as const);
  if (correct.length) return new Map(correct);
  const rules = findAll(child(item, 'responseprocessing'), /^response(else)?if$/).flatMap((rule) => {
    const [condition, ...actions] = elementsIn(rule);
    const score = actions.find(({ attributes }) => /score/i.test(attributes.identifier ?? ''));
    if (!score || condition.name === 'not') return [];
    const marks = Number(textIn(find(score, 'basevalue')) || 1) || 0;
    return findAll(condition, 'basevalue').map((value) => [textIn(value), marks] as const);
  });
  return new Map(rules);
}

export function readQti2Item(item: Element, files: Files): Question {
  const name = item.attributes.title || item.attributes.identifier;
  const body = child(item, 'itembody');
  const stem = fromElement(body ?? { ...item, children: [] }, { files });
  const interactions = findAll(body, /interaction$/).filter((part) => !/^(endattempt|media)/.test(part.name));
  if (interactions.length !== 1) return { name, stem, type: interactions.length ? 'several parts' : DESCRIPTION };
  const [interaction] = interactions;
  if (!/^(inline)?choiceinteraction$/.test(interaction.name))
    return { name, stem, type: interaction.name.replace('interaction', ' interaction') };
  if (child(item, 'templateprocessing')) return { name, stem, type: 'calculated' };

  const declaration = elementsIn(item, 'responsedeclaration').find(
    ({ attributes }) => attributes.identifier === interaction.attributes.responseidentifier,
  );
  const marks = marksOf(item, declaration);
  const feedback = findAll(item, /^(modalfeedback|feedback(inline|block))$/).filter(
    ({ attributes }) => attributes.showhide !== 'hide',
  );
  const choices = findAll(interaction, /^(simple|inline)choice$/).map((choice) => {
    const { identifier } = choice.attributes;
    const contents = (element: Element): Element => ({ ...element, name: 'div' });
    const own = feedback.filter(({ attributes }) => attributes.identifier === identifier);
    return {
      text: fromElement(contents(choice), { files }),
      score: marks.get(identifier) ?? 0,
      why: joined(own.map((said) => fromElement(contents(said), { files }))),
    };
  });
  const several =
    declaration?.attributes.cardinality === 'multiple' &&
    interaction.attributes.maxchoices !== '1' &&
    choices.filter(({ score }) => score > 0).length > 1;
  return several ? { name, stem, type: SEVERAL_ANSWERS } : { name, stem, choices };
}
