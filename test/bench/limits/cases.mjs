// `make` writes the files for one of the `sizes` (under the limit, over it), and gives the command's arguments.
import { strToU8, zipSync } from 'fflate';
import { deLaTorre, nestedTest, seeded } from '../designs.mjs';

const repeat = (count, text, between = '') => Array.from({ length: count }, (_, at) => text(at + 1)).join(between);
const design = (attributes, items) => nestedTest(attributes, items, seeded(1));
const SMALL = design(2, 4);
const ANSWERS = 'id,I1,I2,I3,I4\n';

const padded = (head, unit, bytes, tail = '') =>
  head + unit.repeat(Math.floor((bytes - head.length - tail.length) / unit.length)) + tail;

const onTest =
  (text, command = 'check t.qmc') =>
  (size, { write }) => {
    write('t.qmc', text(size));
    return command;
  };

const onFile =
  (name, content, command = `fit t.qmc --responses ${name}`) =>
  (size, { write }) => {
    write('t.qmc', SMALL);
    write(name, content(size));
    return command;
  };

/** A fit of simulated students. `shape` gives the test and their number. */
const onClass =
  (shape, options = '') =>
  (size, { write, run }) => {
    const [test, students] = shape(size);
    write('t.qmc', test);
    run(`simulate t.qmc --examinees ${students} --out r.csv`);
    return `fit t.qmc --responses r.csv ${options}`.trim();
  };

const zipped = (parts) =>
  zipSync(Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, strToU8(text)])), { level: 1 });

const SCHEMAS = 'http://schemas.openxmlformats.org';
const textRow = (row, cells) =>
  `<row r="${row}">${cells.map((text, at) => `<c r="${String.fromCharCode(65 + at)}${row}" t="str"><v>${text}</v></c>`).join('')}</row>`;
const workbook = (students, notes, more = '') =>
  zipped({
    'xl/workbook.xml': `<workbook xmlns:r="${SCHEMAS}/officeDocument/2006/relationships"><sheets><sheet name="a" sheetId="1" r:id="r"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships><Relationship Id="r" Type="${SCHEMAS}/officeDocument/2006/relationships/worksheet" Target="worksheets/sheet1.xml"/></Relationships>`,
    'xl/worksheets/sheet1.xml': `<worksheet><sheetData>${textRow(1, [...ANSWERS.trim().split(','), ...notes])}${repeat(
      students,
      (i) => textRow(i + 1, [`s${i}`, ...[1, 2, 3, 5].map((step) => 'ABCD'[Math.floor(i / step) % 4]), ...notes]),
    )}${more}</sheetData></worksheet>`,
  });

const question = (text) =>
  `<question type="multichoice"><questiontext><text>${text}</text></questiontext><answer fraction="100"><text>a</text></answer><answer fraction="0"><text>b</text></answer></question>`;
const BANK = `<quiz>${question('Why?')}`;
const QTI = `<assessmentItem identifier="a"><responseDeclaration identifier="R" cardinality="single"><correctResponse><value>A</value></correctResponse></responseDeclaration><itemBody><choiceInteraction responseIdentifier="R" maxChoices="1"><prompt>Why?</prompt><simpleChoice identifier="A">a</simpleChoice><simpleChoice identifier="B">b</simpleChoice></choiceInteraction></itemBody></assessmentItem>`;
const importing = (name, content) => onFile(name, content, `import ${name}`);

const studying = (text) => onFile('s.yaml', text, 'study s.yaml');
const TINY_STUDY = 'attributes: 1\nitems: 2\nmethods: npc\n';

const MEGABYTES_10 = { limit: 'Test: 10 MB', sizes: [1e7, 1e7 + 9], refusal: /10,000,000 bytes/ };
const CELLS = { limit: '200 million responses', refusal: /200,000,000/, slow: true };

export const LIMITS = [
  { ...MEGABYTES_10, input: 'one-character comments', make: onTest((bytes) => padded(SMALL, '#\n', bytes)) },
  {
    ...MEGABYTES_10,
    input: 'the same, to format',
    make: onTest((bytes) => padded(SMALL, '#\n', bytes), 'format t.qmc'),
  },
  { ...MEGABYTES_10, input: 'one text', make: onTest((bytes) => padded(`${SMALL}title """`, 'a b\n', bytes, '"""')) },
  {
    limit: 'Test: 500,000 lines',
    input: 'misconceptions',
    sizes: [499_000, 500_001],
    refusal: /500,000 lines/,
    make: onTest((lines) => SMALL + repeat(lines, (m) => `misconception m${m.toString(36)}\n`)),
  },
  {
    limit: 'Test: 5,000 items',
    input: 'with 26 options and 20 attributes',
    sizes: [5000, 5001],
    refusal: /5,000 items/,
    make: onTest(
      (items) =>
        repeat(20, (k) => `attribute a${k}\n`) +
        repeat(
          items,
          (j) =>
            `item I${j}\n*A ${repeat(20, (k) => `a${k}`, ' ')}\n${repeat(25, (h) => `o${h} ${repeat(1 + ((h + j) % 19), (k) => `a${1 + ((k + h * j) % 20)}`, ' ')}\n`)}`,
        ),
    ),
  },
  {
    limit: 'Test: 20 attributes',
    input: '200 items',
    sizes: [20, 21],
    refusal: /20 attributes/,
    make: onTest((attributes) => design(attributes, 200)),
  },
  {
    limit: 'Test: 26 options',
    input: 'one item',
    sizes: [26, 27],
    refusal: /26 options/,
    make: onTest((options) => `${SMALL}item X\n*A A1\n${repeat(options - 1, (h) => `o${h} -\n`)}`),
  },
  ...[
    ['mc-npc', 10_000],
    ['mc-dina', 300],
  ].map(([method, students]) => ({
    limit: '65,536 profiles',
    input: `${method}, ${students} students × 60 items`,
    sizes: [16, 17],
    refusal: /65,536/,
    make: onClass((attributes) => [design(attributes, 60), students], `--method ${method}`),
  })),
  {
    limit: '65,536 profiles',
    input: 'forecast, 60 items',
    sizes: [16, 17],
    refusal: /65,536/,
    make: onTest((attributes) => design(attributes, 60), 'forecast t.qmc'),
  },
  ...[
    ['forecast', 16, 5000],
    ['repair', 20, 10],
  ].map(([command, attributes, items]) => ({
    limit: 'Test: 5,000 items, 20 attributes',
    input: `${command}, ${items} items on ${attributes} attributes`,
    sizes: [items],
    slow: true,
    make: onTest(() => design(attributes, items), `${command} t.qmc`),
  })),
  ...['fit t.qmc --method mc-dina', 'review t.qmc'].map((command) => ({
    limit: 'Test: 5,000 items, 20 attributes',
    input: `${command.replace(' t.qmc', '')}, 300 students × 5000 items on 8 attributes`,
    sizes: [5000],
    slow: true,
    make: (size, tools) => onClass((items) => [design(8, items), 300])(size, tools).replace('fit t.qmc', command),
  })),
  ...[
    [16, 5000, 40_000],
    [5, 30, 6_666_666],
  ].map(([attributes, items, students]) => ({
    ...CELLS,
    input: `${students} students × ${items} items on ${attributes} attributes, to CSV`,
    sizes: [students, students + 1],
    make: (size, { write, read, run }) => {
      // Simulating them all would take longer than the fit, so each pattern of answers comes several times.
      const args = onClass(() => [design(attributes, items), 10_000], '--out out.csv')(size, { write, run });
      const [header, ...rows] = read('r.csv').toString().trimEnd().split('\n');
      write('r.csv', `${header}\n${repeat(size, (i) => `${i}${rows[i % rows.length]}\n`)}`);
      return args;
    },
  })),
  {
    limit: 'Responses: 100,000 columns',
    input: '30 students',
    sizes: [100_000, 100_001],
    refusal: /100,000/,
    make: onFile(
      'r.csv',
      (columns) =>
        `${repeat(columns - 5, (c) => `note ${c}x,`)}${ANSWERS}${repeat(30, (i) => `${'x,'.repeat(columns - 5)}s${i},A,B,C,A\n`)}`,
    ),
  },
  {
    limit: 'Responses: a row of 10 million characters',
    input: 'one quoted cell',
    sizes: [9_999_000, 21_000_000],
    refusal: /10,000,000 characters/,
    make: onFile('r.csv', (length) => `note,${ANSWERS}a,s1,A,B,C,A\n"${'x'.repeat(length)}",s2,A,A,A,B\n`),
  },
  {
    limit: 'Responses: 49 rows above the header',
    input: 'titles',
    sizes: [49, 50],
    refusal: /r\.csv/,
    make: onFile(
      'r.csv',
      (rows) => `${repeat(rows, (i) => `Title ${i}\n`)}${ANSWERS}${repeat(30, (i) => `s${i},A,B,C,A\n`)}`,
    ),
  },
  {
    limit: 'Responses: 250 values of an item',
    input: 'free text',
    sizes: [0, 100_000],
    refusal: /250 different/,
    make: onFile('r.csv', (rows) => ANSWERS + repeat(rows, (i) => `s${i},text ${i},A,B,C\n`)),
  },
  {
    limit: 'Workbook read: 50 million cells',
    input: 'a stray cell far from the table',
    sizes: [71_000, 72_000],
    refusal: /50,000,000 cells/,
    make: onFile('r.xlsx', (row) => workbook(30, [], `<row r="${row}"><c r="ZZ${row}" t="str"><v> </v></c></row>`)),
  },
  {
    limit: 'Workbook read: 250 MB expanded',
    input: 'rows of 12 cells',
    sizes: [518_000, 530_000],
    refusal: /250,000,000 bytes/,
    slow: true,
    make: onFile('r.xlsx', (rows) =>
      workbook(
        rows,
        Array.from({ length: 7 }, (_, at) => `note ${at}`),
      ),
    ),
  },
  {
    limit: 'Workbook written: 5 million cells',
    input: '30 items on 5 attributes',
    sizes: [166_000, 167_000],
    refusal: /5,000,000 cells/,
    make: onClass((students) => [deLaTorre, students], '--out out.xlsx'),
  },
  {
    limit: 'Page: 100 MB, then cut',
    input: 'a million students',
    sizes: [1_000_000],
    slow: true,
    make: onClass((students) => [deLaTorre, students], '--out out.html'),
  },
  {
    limit: 'Saved result: 536 MB',
    input: 'report to CSV',
    sizes: [2_700_000, 2_900_000],
    refusal: /536,000,000 bytes/,
    slow: true,
    make: (size, tools) => {
      tools.run(onClass((students) => [deLaTorre, students], '--out saved.json')(size, tools));
      return 'report saved.json --out out.csv';
    },
  },
  {
    limit: 'Bank: 100 MB',
    input: 'XML of one long text',
    sizes: [1e8, 1e8 + 9],
    refusal: /100,000,000 bytes/,
    slow: true,
    make: importing('b.xml', (bytes) => padded(`${BANK}<a>`, 'a b ', bytes, '</a></quiz>')),
  },
  {
    limit: 'Bank: 2 million elements',
    input: 'empty ones',
    sizes: [1_999_000, 24_000_000],
    refusal: /2,000,000 elements/,
    make: importing('b.xml', (elements) => `${BANK}${'<a/>'.repeat(elements)}</quiz>`),
  },
  {
    limit: 'Bank: 100 MB expanded',
    input: 'a zip of blanks',
    sizes: [1e8, 1e8 + 9],
    refusal: /100,000,000 bytes/,
    make: importing('b.zip', (bytes) => zipped({ 'b.xml': padded(QTI, ' ', bytes) })),
  },
  {
    limit: 'Bank: 20,000 parts',
    input: 'small XML files',
    sizes: [20_000, 20_001],
    refusal: /20,000 parts/,
    make: importing('b.zip', (parts) =>
      zipped(Object.fromEntries(Array.from({ length: parts }, (_, at) => [`${at}.xml`, at ? '<a/>' : QTI]))),
    ),
  },
  {
    limit: 'Bank: XML 200 deep',
    input: 'nested elements',
    sizes: [199, 1e6],
    refusal: /200 levels/,
    make: importing('b.xml', (depth) => `${BANK}${'<a>'.repeat(depth)}${'</a>'.repeat(depth)}</quiz>`),
  },
  {
    limit: 'Bank: 5,000 questions',
    input: 'GIFT',
    sizes: [5000, 5001],
    refusal: /5,000/,
    make: importing('b.gift', (questions) => repeat(questions, (j) => `Question ${j}? {=a ~b ~c}\n\n`)),
  },
  {
    limit: 'Q-matrix: 5,000 items',
    input: '20 attributes',
    sizes: [5000, 5001],
    refusal: /5,000/,
    make: importing(
      'q.csv',
      (items) =>
        `item${repeat(20, (k) => `,a${k}`)}\n${repeat(items, (j) => `I${j}${repeat(20, (k) => `,${+(j % k === 0)}`)}\n`)}`,
    ),
  },
  ...[
    ['gdina: 4,096 groups', '--method gdina', [12, 13], /4,096/],
    ['ordm: 800 effects', '--method ordm', [9, 10], /800/],
  ].map(([limit, options, sizes, refusal]) => ({
    limit,
    input: 'one item needs every attribute, 500 students',
    sizes,
    refusal,
    slow: true,
    make: onClass(
      (attributes) => [
        `scale s 0 1\n${repeat(attributes, (k) => `attribute a${k}\nitem I${k} on s needs a${k}\nitem J${k} on s needs a${k}\n`)}item X on s needs ${repeat(attributes, (k) => `a${k}`, ' ')}\n`,
        500,
      ],
      options,
    ),
  })),
  {
    limit: '64 chains',
    input: '200 students × 30 items, 200 iterations',
    sizes: [64, 65],
    refusal: /1 to 64/,
    make: (chains, tools) =>
      onClass(() => [deLaTorre, 200], `--method mc-dina --estimator mcmc --iterations 200 --chains ${chains}`)(
        0,
        tools,
      ),
  },
  {
    limit: '10 million iterations',
    input: 'only a million are run: one chain, 5 students × 4 items',
    sizes: [1e6, 1e7 + 1],
    refusal: /10,000,000/,
    slow: true,
    make: (count, tools) =>
      onClass(() => [SMALL, 5], `--method dina --estimator mcmc --chains 1 --iterations ${count}`)(0, tools),
  },
  {
    limit: 'Study: 100,000 characters',
    input: 'comments',
    sizes: [100_000, 100_002],
    refusal: /100,000 characters/,
    make: studying((length) => padded(`${TINY_STUDY}examinees: 5\n`, '#\n', length)),
  },
  {
    limit: 'Study: 10,000 conditions',
    input: 'one small replication each',
    sizes: [100, 101],
    refusal: /10,000 conditions/,
    make: studying(
      (count) =>
        `${TINY_STUDY}replications: 1\nexaminees: [${repeat(count, String, ',')}]\nhit-rate: [${repeat(100, (at) => (600 + at) / 1000, ',')}]\n`,
    ),
  },
  {
    limit: 'Study: a million fits',
    input: 'of up to 11 students',
    sizes: [10, 11],
    refusal: /1,000,000 fits/,
    slow: true,
    make: studying((count) => `${TINY_STUDY}replications: 100000\nexaminees: [${repeat(count, String, ',')}]\n`),
  },
];
