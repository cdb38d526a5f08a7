import { strToU8, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { importBank } from '../../../server/engine/exchange/import.js';

/** Each item as its id, its stem, and its options with a star on keys and feedback after #. */
const shown = (source, path = 'bank.txt') =>
  importBank(source, { path }).test.items.map((item) => [
    item.id,
    item.text,
    ...item.options.map(({ key, text, why }) => `${key ? '*' : ''}${text}${why ? ` # ${why}` : ''}`),
  ]);
const zipped = (files) =>
  zipSync(
    Object.fromEntries(
      Object.entries(files).map(([name, content]) => [name, typeof content === 'string' ? strToU8(content) : content]),
    ),
  );
const PNG = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10, 1, 2, 3);

describe('Aiken', () => {
  test('leaves the coding to do', () => {
    const { text } = importBank('Two and two?\nA. 3\nB) 4\nANSWER: B\n');
    expect(text).toMatch(/^item Q1 "Two and two\?"\n {2}A - +"3"\n \*B - +"4"$/m);
  });

  test('is read as people type it', () => {
    const typed =
      '\uFEFFA. Turing wrote on\r\nwhat?\r\n\r\n a) machines\r\n b)bees and\r\n   wasps\r\nAnswer: a \r\nIs {x} a set?\r\nA. yes\r\nB. no\r\nANSWER:B';
    expect(shown(typed)).toEqual([
      ['Q1', 'A. Turing wrote on\nwhat?', '*machines', 'bees and wasps'],
      ['Q2', 'Is {x} a set?', 'yes', '*no'],
    ]);
  });

  test.each([
    ['One?\nA. x\nB. y\nANSWER: C', /:4: The answer "C"/],
    ['One?\nA. x\nB. y\nTwo?\nA. x\nB. y\nANSWER: A', /:5: The question that starts on line 1 has no ANSWER/],
    ['One?\nA. x\nC. y\nANSWER: A', /:3: Option B is expected/],
    ['One?\nA. x\nB. y\nANSWER: A\nTwo?\nA. x', /:5: .*cut short/],
  ])('refuses %j', (text, message) => expect(() => importBank(text)).toThrow(message));
});

describe('GIFT', () => {
  test('reads escapes, gaps, weights, feedback and true or false', () => {
    const gift = String.raw`// a comment
::sum::Is 1 \= 1\: yes?\nSay \{so\}.{=a\~b#Good ~c\\d#No \#1 ####general}

::gap::Ice is {~hot ~%50%cool =cold} today.

::truth::Fire is cold.{F#Touch it#Right}

::algebra::Solve x + 1 = 4 when x<y.

{
  ~x = 5
  // not this one

  =x = 3
}
::weights::[html]<p>Pick&nbsp;one</p>{~%100%<b>H</b><sub>2</sub>O ~%-25%[plain]<b>}`;
    expect(shown(gift)).toEqual([
      ['sum', 'Is 1 = 1: yes?\nSay {so}.', '*a~b # Good', 'c\\d # No #1'],
      ['gap', 'Ice is _____ today.', 'hot', 'cool', '*cold'],
      ['truth', 'Fire is cold.', 'True # Touch it', '*False # Right'],
      ['algebra', 'Solve x + 1 = 4 when x<y.', 'x = 5', '*x = 3'],
      ['weights', 'Pick one', '*H₂O', '<b>'],
    ]);
  });

  test('lists the other types as skipped, and numbers questions as the bank does', () => {
    const {
      test: read,
      text,
      notices,
    } = importBank(
      [
        'Read this.',
        'Essay?{}',
        'Number?{#4}',
        'Word?{=a =b}',
        'Pair{=a->1 =b->2}',
        'Two{~%50%a ~%50%b ~c}',
        'One{=a ~b}',
      ].join('\n\n'),
    );
    expect(read.items.map(({ id }) => id)).toEqual(['Q6']);
    expect([...text.matchAll(/^# Skipped: .*\((.*)\)$/gm)].map((match) => match[1])).toEqual([
      'description',
      'essay',
      'numerical',
      'short answer',
      'matching',
      'several answers at once',
    ]);
    expect(notices[0]).toContain('Skipped 6 entries');
  });

  test.each([
    ['One{=a ~b}\n\nTwo{\n=a\n~b', /:3: .*cut short/],
    ['One{=a ~b\n\nTwo{=a ~b}', /:1: .*never closed/],
    ['Essay{}', /no multiple-choice question.*essay/],
    ['', /empty/],
    [Uint8Array.of(...strToU8('Caf'), 0xe9, ...strToU8('?{=a ~b}')), /Save it as UTF-8/],
  ])('refuses %j', (text, message) => expect(() => importBank(text, { path: 'b.gift' })).toThrow(message));
});

describe('Moodle XML', () => {
  const question = (
    stem,
    more = '',
    type = 'multichoice',
  ) => `<question type="${type}"><name><text>A long name</text></name>
    <questiontext format="html"><text><![CDATA[${stem}]]></text><file name="a b.png" path="/" encoding="base64">${btoa(String.fromCharCode(...PNG))}</file></questiontext>${more}
    <answer fraction="0"><text>true</text><feedback><text>No</text></feedback></answer><answer fraction="100.0"><text>false</text></answer></question>`;
  const quiz = (...questions) => `<?xml version="1.0"?>\n<quiz>${questions.join('\n')}</quiz>`;

  test('turns HTML into plain text', () => {
    const html =
      '<p>Costs $4,\n m<sup>2</sup> 2<sup>x</sup></p><ol><li>a</li><li>b</li></ol><table><tr><td>1</td><td>2</td></tr></table><script>x()</script>';
    expect(shown(quiz(question(html), question('x', '', 'truefalse')))).toEqual([
      ['Q1', 'Costs $4, m² 2^(x)\n1. a\n2. b\n1 | 2', 'true # No', '*false'],
      ['Q2', 'x', 'True # No', '*False'],
    ]);
  });

  test('turns to markdown for maths and figures, and keeps other text as it was', () => {
    const imported = importBank(
      quiz(
        question('<b>Is</b> \\(x_1\\) $4 * 2? <img alt="a [b]" src="@@PLUGINFILE@@/a%20b.png?time=1">'),
        question('<img src="https://example.org/x.png">'),
      ),
    );
    expect(imported.test.text).toBe('markdown');
    expect(imported.test.items[0].text).toBe('**Is** $x_1$ \\$4 \\* 2? ![a \\[b\\]](figures/figure-1.png)');
    expect(imported.figures).toEqual({ 'figures/figure-1.png': PNG });
    expect(imported.notices).toEqual([expect.stringContaining('figures of Q2 are not in the bank')]);
  });

  test('honours a declared encoding', () => {
    const xml = quiz(question('caf\xe9')).replace('?>', ' encoding="ISO-8859-1"?>');
    expect(shown(Buffer.from(xml, 'latin1'))[0][1]).toBe('café');
  });

  test('refuses every truncation', () => {
    const xml = quiz(question('<p>x</p>'), question('y'));
    for (let length = 1; length < xml.length - 1; length++)
      expect(() => importBank(xml.slice(0, length), { path: 'b.xml' }), xml.slice(0, length)).toThrow(
        /^b\.xml.*cut short/,
      );
  });

  test.each([
    ['<!DOCTYPE quiz [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><quiz>&b;</quiz>', /declares entities/],
    ['<quiz>\n<question><text></question></quiz>', /:2: .*<text> is never closed/],
    [`<quiz>${'<a>'.repeat(100_000)}`, /nested past the limit/],
    [quiz(question('<div>'.repeat(100_000))), /^b\.xml: .*nested past the limit/],
    ['<html></html>', /neither Moodle XML nor QTI/],
  ])('refuses bad XML %#', (xml, message) => expect(() => importBank(xml, { path: 'b.xml' })).toThrow(message));
});

describe('QTI 1.2', () => {
  const material = (text) => `<material><mattext>${text}</mattext></material>`;
  const rule = (condition, ...actions) =>
    `<respcondition><conditionvar>${condition}</conditionvar>${actions.join('')}</respcondition>`;
  const is = (ident) => `<varequal respident="r">${ident}</varequal>`;
  const item = (
    title,
    rules,
    { cardinality = 'Single', more = '' } = {},
  ) => `<item ident="${title}" title="${title}">${more}<presentation><flow>${material('Stem')}
    <response_lid ident="r" rcardinality="${cardinality}"><render_choice>${['x', 'y', 'z'].map((ident) => `<flow_label><response_label ident="${ident}">${material(ident)}</response_label></flow_label>`).join('')}</render_choice></response_lid>
    </flow></presentation><resprocessing>${rules.join('')}</resprocessing></item>`;
  const bank = (...items) =>
    `<questestinterop><assessment title="T"><section>${items.join('')}</section></assessment></questestinterop>`;

  test('takes the key from the marks, however they are set', () => {
    const feedback = `<itemfeedback ident="x_fb">${material('Not x')}</itemfeedback><itemfeedback ident="correct_fb">${material('Yes')}</itemfeedback>`;
    const link = (id) => `<displayfeedback linkrefid="${id}"/>`;
    const source = bank(
      item('feedback', [rule(is('x'), link('x_fb')), rule(is('y'), '<setvar>100</setvar>', link('correct_fb'))], {
        more: feedback,
      }),
      item('partial', [
        rule(is('x'), '<setvar action="Add">1</setvar>'),
        rule(is('z'), '<setvar action="Add">4</setvar>'),
      ]),
      item('maximum', [
        rule(is('y'), '<setvar variablename="SCORE">SCORE.max</setvar>'),
        rule('<other/>', '<setvar>0</setvar>'),
      ]),
      item('counters', [
        rule(is('x'), '<setvar varname="D2L_Incorrect">1</setvar>'),
        rule(is('z'), '<setvar varname="D2L_Correct">1</setvar>'),
      ]),
      item('negated', [rule(`<and><not>${is('x')}</not>${is('y')}</and>`, '<setvar>1</setvar>')], {
        cardinality: 'Multiple',
      }),
      item('either', [rule(`<or>${is('x')}${is('z')}</or>`, '<setvar>1</setvar>')]),
      item('both', [rule(`<and>${is('x')}${is('z')}</and>`, '<setvar>1</setvar>')], { cardinality: 'Multiple' }),
      item('survey', []),
    );
    expect(
      shown(zipped({ 'res00001.dat': source }), 'b.zip').map(([id, , ...options]) => `${id}: ${options.join()}`),
    ).toEqual([
      'feedback: x # Not x,*y,z',
      'partial: x,y,*z',
      'maximum: x,*y,z',
      'counters: x,y,*z',
      'negated: x,*y,z',
      'either: *x,y,*z',
      'survey: x,y,z',
    ]);
    expect(importBank(source).notices).toEqual([
      expect.stringContaining('“both” (several answers'),
      expect.stringContaining('no right answer for survey'),
    ]);
  });

  test('makes a testlet of a stimulus, and finds figures under a placeholder', () => {
    const parent =
      '<itemmetadata><qtimetadatafield><fieldlabel>parent_stimulus_item_ident</fieldlabel><fieldentry>s</fieldentry></qtimetadatafield></itemmetadata>';
    const stimulus = `<item ident="s"><presentation>${material('Look &lt;img src="%24IMS-CC-FILEBASE%24/up/p.png?x=1"&gt;')}</presentation></item>`;
    const source = bank(stimulus, item('a', [rule(is('x'), '<setvar>1</setvar>')], { more: parent }));
    const { test: read, figures } = importBank(zipped({ 'q/q.xml': source, 'web_resources/up/p.png': PNG }));
    expect(read.testlets).toEqual([{ name: 'passage1', text: 'Look ![](figures/figure-1.png)' }]);
    expect(read.items[0].testlet).toBe('passage1');
    expect(Object.values(figures)).toEqual([PNG]);
  });
});

describe('QTI 2 and 3', () => {
  const choices =
    '<simpleChoice identifier="x">x <feedbackInline identifier="x">No</feedbackInline></simpleChoice><simpleChoice identifier="y">y</simpleChoice>';
  const item = (id, declared = '<correctResponse><value>y</value></correctResponse>', stem = 'Stem', after = '') =>
    `<assessmentItem identifier="${id}"><responseDeclaration identifier="R" cardinality="single">${declared}</responseDeclaration>
     <itemBody><p>${stem}</p><rubricBlock view="scorer">Secret</rubricBlock><choiceInteraction responseIdentifier="R"><prompt>Which?</prompt>${choices}</choiceInteraction></itemBody>${after}</assessmentItem>`;
  const assessment = `<assessmentTest title="T"><testPart><assessmentSection><rubricBlock view="candidate"><p>Passage</p></rubricBlock>
    <assessmentItemRef href="../items/b.xml"/><assessmentItemRef href="../items/a%201.xml"/></assessmentSection></testPart></assessmentTest>`;
  const files = {
    'p/tests/t.xml': assessment,
    'p/items/a 1.xml': item('a'),
    'p/items/b.xml': item('b', '<mapping><mapEntry mapKey="x" mappedValue="2"/></mapping>'),
  };

  test('follows the order of the test, wherever its files are', () => {
    expect(shown(zipped(files))).toEqual([
      ['b', 'Stem\nWhich?', '*x # No', 'y'],
      ['a', 'Stem\nWhich?', 'x # No', '*y'],
    ]);
    expect(importBank(zipped(files)).test.testlets).toEqual([{ name: 'passage1', text: 'Passage' }]);
  });

  test('reads MathML, a key kept in the rules, and the names of QTI 3', () => {
    const rules = `<responseProcessing><responseCondition><responseIf><match><variable identifier="R"/><baseValue>x</baseValue></match>
      <setOutcomeValue identifier="SCORE"><baseValue>1</baseValue></setOutcomeValue></responseIf></responseCondition></responseProcessing>`;
    const maths = '<m:math><m:mfrac><m:mn>1</m:mn><m:msqrt><m:mi>x</m:mi></m:msqrt></m:mfrac></m:math>m';
    expect(shown(item('a', '', maths, rules))).toEqual([['a', '$\\frac{1}{\\sqrt{x}}$ m\nWhich?', '*x # No', 'y']]);
    const third = item('a')
      .replace(/(<\/?)(?!\/?p>)(?!\/)/g, '$1qti-')
      .replace(/(?<=[a-z])[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    expect(shown(third)).toEqual(shown(item('a')));
  });

  test('refuses a package that lacks an item, is cut short, encrypted or expands', () => {
    const whole = zipped(files);
    const locked = whole.slice();
    // The flag for encryption, in each local and central header.
    for (let at = 0; at < locked.length; at++)
      if (locked[at] === 0x50 && locked[at + 1] === 0x4b && locked[at + 2] < 4)
        locked[at + (locked[at + 2] === 3 ? 6 : 8)] |= 1;
    locked.fill(0xa7, 50, 70);
    const { 'p/items/b.xml': _, ...lacking } = files;
    // Many entries, so that little has to be packed.
    const large = zipSync(
      Object.fromEntries(Array.from({ length: 20_001 }, (_, n) => [`${n}.xml`, new Uint8Array()])),
      { level: 0 },
    );
    const reading = (bytes) => () => importBank(bytes, { path: 'b.zip' });
    expect(reading(zipped(lacking))).toThrow(/^b\.zip: .*b\.xml, which is not in the package/);
    expect(reading(whole.subarray(0, 400))).toThrow(/^b\.zip: .*cut short/);
    expect(reading(locked)).toThrow(/^b\.zip: .*password/);
    expect(reading(large)).toThrow(/^b\.zip: .*expands past the limit/);
    expect(reading(zipped({ 'a.txt': 'x' }))).toThrow(/no QTI questions/);
  });
});
