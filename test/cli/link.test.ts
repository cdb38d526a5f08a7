import { expect, it } from 'vitest';
import { quiz } from '../engine/responses/support.js';
import { folderWith, qmc } from '../support.js';

const CSV = 'Title\nid,zoo,half,boil,noun,total\n1,A,B,C,9,3\n';

it('shows the account of a file, before the options are coded', () => {
  const folder = folderWith({ 't.qmc': `${quiz().replace('*A a', '*A -')}responses "a.csv" missing 9`, 'a.csv': CSV });
  const { status, stdout } = qmc(folder, 'link', 't.qmc');
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /1 student, 1 blank.*The header is row 2.*"total": unused.*"9" is a missing code.*Left out 1 row \(1\)/s,
  );
});

it('reports a problem with the links that settle it, and previews one', () => {
  const folder = folderWith({ 't.qmc': quiz(), 'a.csv': CSV });
  const { status, stdout } = qmc(folder, 'link', 't.qmc', '--responses', 'a.csv', '--json');
  const [{ problems, choices }] = JSON.parse(stdout);
  expect([status, problems]).toMatchObject([0, [{ kind: 'mismatch', path: 'a.csv', line: 3, column: 5 }]]);
  const preview = qmc(folder, 'link', 't.qmc', '--link', JSON.stringify(choices[0].link), '--json');
  expect(JSON.parse(preview.stdout)).toMatchObject([
    { link: { missing: ['9'] }, problems: [], account: { students: 1 } },
  ]);
  expect(qmc(folder, 'link', 't.qmc', '--link', '{"missing":9}').status).toBe(2);
});
