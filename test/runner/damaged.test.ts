// Files from other programs, damaged at random: each is read or refused in words, and nothing else.
import fc from 'fast-check';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { expect, it } from 'vitest';
import { renderResult } from '../../client/cli/outputs/index.js';
import * as qmc from '../../server/engine/index.js';
import { sheetsOf } from '../../server/runner/workbook.js';
import { sample } from '../engine/analysis/support.js';
import { CLASS, TEST } from '../report/school.js';

const RUNS = { seed: 4, numRuns: Number(process.env.QMC_RUNS ?? 120) };
const test = qmc.parseTest(sample('fractions.qmc').split('item F4 ')[0]);

const scraps = fc.constantFrom(
  '',
  '',
  ...'<>/"&{}=~#%:\\,;\n\t*-09'.split(''),
  '</',
  '&#0;',
  '<![CDATA[',
  '::',
  '\n\n',
);
const blows = fc.array(fc.tuple(fc.nat(), fc.nat(20), scraps), { minLength: 1, maxLength: 4 });
const struck = (text, drawn) =>
  drawn.reduce((old, [place, cut, scrap]) => {
    const at = place % (old.length + 1);
    return old.slice(0, at) + scrap + old.slice(at + cut);
  }, text);

/** Damages one part of a zip file or, for one `choice` in four, a byte of the file itself. */
function struckZip(bytes, drawn, choice) {
  if (choice % 4 === 0) return bytes.with(drawn[0][0] % bytes.length, drawn[0][1] * 12);
  const parts = unzipSync(bytes);
  const name = Object.keys(parts)[(choice >> 2) % Object.keys(parts).length];
  return zipSync({ ...parts, [name]: strToU8(struck(strFromU8(parts[name]), drawn)) });
}

/** How many of the damaged files were read. Any failure but a refusal fails the test. */
async function survivors(read) {
  let count = 0;
  const property = fc.asyncProperty(blows, fc.nat(), async (drawn, choice) => {
    try {
      await read(drawn, choice);
      count++;
    } catch (error) {
      if (!(error instanceof qmc.InputError)) throw error;
    }
  });
  await fc.assert(property, RUNS);
  return count;
}

/** An imported test is uncoded, but always readable. */
function expectReadable({ text }) {
  expect(qmc.check(text).diagnostics.filter(({ code }) => code === 'syntax')).toEqual([]);
}

const exported = (format) => qmc.exportTest(test, format).file;
const QTI_1 = `<questestinterop><item ident="a"><presentation><material><mattext texttype="text/html">&lt;p&gt;Half of
&lt;math&gt;&lt;mfrac&gt;&lt;mn&gt;1&lt;/mn&gt;&lt;mn&gt;2&lt;/mn&gt;&lt;/mfrac&gt;&lt;/math&gt;?&lt;/p&gt;</mattext></material>
<response_lid ident="r"><render_choice>
<response_label ident="x"><material><mattext>1/4</mattext></material></response_label>
<response_label ident="y"><material><mattext>1</mattext></material></response_label>
</render_choice></response_lid></presentation><resprocessing><respcondition>
<conditionvar><varequal respident="r">x</varequal></conditionvar><setvar action="Set">100</setvar>
</respcondition></resprocessing></item></questestinterop>`;

it.each([
  ['Aiken', 'Half of 4?\nA. 2\nB. 8\nANSWER: A\n\nTwice 4?\nA) 2\nB) 8\nC) 6\nANSWER: B\n'],
  ['GIFT', exported('gift')],
  ['Moodle XML', exported('moodle')],
  ['QTI 1.2', QTI_1],
])('a bank in %s', async (_, text) => {
  expect(await survivors((drawn) => expectReadable(qmc.importBank(struck(text, drawn))))).toBeGreaterThan(0);
});

it('a QTI package', async () => {
  const content = exported('qti') as Uint8Array;
  expect(
    await survivors((drawn, choice) => expectReadable(qmc.importBank(struckZip(content, drawn, choice)))),
  ).toBeGreaterThan(0);
});

it.each(['gdina', 'cdm'])('a Q-matrix for %s', async (format) => {
  const text = [...(exported(format) as { rows: Iterable<string[]> }).rows].join('\n');
  expect(await survivors((drawn) => expectReadable(qmc.importQMatrix(struck(text, drawn))))).toBeGreaterThan(0);
});

it('a workbook', async () => {
  const bytes = new Uint8Array((await renderResult(qmc.fit(TEST, CLASS), 'xlsx')) as Uint8Array);
  expect(await survivors((drawn, choice) => sheetsOf(struckZip(bytes, drawn, choice)))).toBeGreaterThan(0);
});

it('a bank with "<" after its last tag, or with an empty type', () => {
  expect(qmc.importBank('::q::<b>Say</b> if x<y then {=yes ~no}', { path: 'b.gift' }).text).toContain('if x<y then');
  expect(() => qmc.importBank('<quiz><question type=""/></quiz>')).toThrow(qmc.InputError);
});
