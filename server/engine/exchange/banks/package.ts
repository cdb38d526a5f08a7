// A zip of QTI files, or a Common Cartridge that holds some.
import { InputError } from '../../errors.js';
import { listed } from '../../wording.js';
import { readQti1 } from './qti1.js';
import { readQti2Item } from './qti2.js';
import type { Bank, ChoiceQuestion, Question } from './question.js';
import { fromElement, joined, pathIn, type Files } from './text.js';
import { elementsIn, findAll, parseXml, type Element } from './tree.js';

export const PACKAGE_PARTS = /^(?!__MACOSX).*\.(xml|dat|qti|png|jpe?g|gif|webp|svg)$/i;
const ROOTS = /<([\w-]+:)?(questestinterop|assessment(Item|Test)|qti-assessment-(item|test)|manifest)[\s>]/;

/** A path inside the package, from the file that gives it. */
function resolved(href: string, from: string): string {
  const steps = from.split('/').slice(0, -1);
  for (const step of pathIn(href).split(/[/\\]/)) {
    if (step === '..') steps.pop();
    else if (step && step !== '.') steps.push(step);
  }
  return steps.join('/');
}

export function readPackage(unzipped: Record<string, Uint8Array>, path: string): Bank {
  const entries = new Map(Object.entries(unzipped).map(([name, bytes]) => [name.replaceAll('\\', '/'), bytes]));
  const documents = new Map<string, ReturnType<typeof parseXml>>();
  for (const name of [...entries.keys()].sort(new Intl.Collator('en', { numeric: true }).compare)) {
    const bytes = entries.get(name)!;
    if (/\.(xml|dat|qti)$/i.test(name) && ROOTS.test(new TextDecoder().decode(bytes.subarray(0, 8000))))
      documents.set(name, parseXml(bytes, `${path}/${name}`));
  }
  const rooted = (root: string): string[] =>
    [...documents].filter(([, document]) => document.root.name === root).map(([name]) => name);
  const filesFrom =
    (from: string): Files =>
    (source) => {
      // Platforms put a placeholder such as $IMS-CC-FILEBASE$ for a folder of their own choosing.
      const tail = `/${resolved(pathIn(source).replace(/^\$[\w-]+\$/, ''), '')}`;
      return entries.get(resolved(source, from)) ?? [...entries].find(([name]) => `/${name}`.endsWith(tail))?.[1];
    };
  function present(href: string, from: string): string {
    const name = resolved(href, from);
    if (entries.has(name)) return name;
    throw new InputError({ path, message: `${from} lists ${href}, which is not in the package. Export it again.` });
  }
  const manifest = rooted('manifest').flatMap((from) =>
    findAll(documents.get(from)!.root, 'resource')
      .filter(({ attributes }) => /^imsqti_(item|test|xml)/.test(attributes.type ?? ''))
      .flatMap((resource) =>
        [resource, ...elementsIn(resource, 'file')].flatMap(({ attributes }) => attributes.href || []).slice(0, 1),
      )
      .map((href) => present(href, from)),
  );

  const seen = new Set<string>();
  function item(name: string, passage?: ChoiceQuestion['passage']): Question[] {
    if (seen.has(name)) return [];
    seen.add(name);
    const root = documents.get(name)?.root;
    if (root?.name !== 'assessmentitem')
      throw new InputError({ path: `${path}/${name}`, message: 'This is not a QTI item.' });
    return [{ ...readQti2Item(root, filesFrom(name)), passage }];
  }
  function section(parent: Element, from: string, outer?: ChoiceQuestion['passage']): Question[] {
    const rubrics = elementsIn(parent, 'rubricblock').filter(({ attributes }) =>
      attributes.view?.includes('candidate'),
    );
    const texts = rubrics.map((rubric) => fromElement(rubric, { files: filesFrom(from) }));
    const passage = texts.length && parent.name === 'assessmentsection' ? { text: joined(texts) } : outer;
    return elementsIn(parent).flatMap((part) =>
      part.name === 'assessmentitemref'
        ? item(present(part.attributes.href ?? '', from), passage)
        : section(part, from, passage),
    );
  }

  const banks: Bank[] = rooted('assessmenttest').map((name) => {
    const { root, source } = documents.get(name)!;
    return { title: root.attributes.title, questions: section(root, name), source };
  });
  const inOrder = (root: string): string[] =>
    [...new Set([...manifest, ...rooted(root)])].filter((name) => documents.get(name)?.root.name === root);
  banks.push({ questions: inOrder('assessmentitem').flatMap((name) => item(name)) });
  // A course export from Canvas has each quiz twice, and the copy in .qti is the whole one.
  const quizzes = inOrder('questestinterop');
  const whole = quizzes.filter((name) => name.endsWith('.qti'));
  for (const name of whole.length ? whole : quizzes) banks.push(readQti1(documents.get(name)!.root, filesFrom(name)));

  const filled = banks.filter(({ questions }) => questions.length);
  if (!filled.length)
    throw new InputError({ path, message: 'This zip file holds no QTI questions, or is protected by a password.' });
  if (filled.length === 1) return filled[0];
  const titles = filled.map(({ title }) => (title ? `“${title}”` : 'one without a title'));
  return {
    source: filled[0].source,
    questions: filled.flatMap(({ questions }) => questions),
    notice: `The package holds ${filled.length} quizzes or banks, which are joined in this order: ${listed(titles)}.`,
  };
}
