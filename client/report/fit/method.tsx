import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Account } from '../../../server/engine/responses/account.js';
import { methodParagraph } from '../findings/method.js';
import { Bullets, Figures, Folded, Section, Table, Warnings } from '../parts/layout.js';
import { Sources } from '../parts/sources.js';
import { decimal, fileName, series, skillsOf, some } from '../words.js';
import { SkillNames } from './names.js';
import { useReading } from './view.js';

function Paragraph({ text }: { text: string }): JSX.Element {
  const [outcome, setOutcome] = useState('');
  const copy = (): void =>
    void navigator.clipboard.writeText(text).then(
      () => setOutcome('Copied.'),
      () => setOutcome('The browser did not allow it: select the text and copy it.'),
    );
  return (
    <Section title="What was run">
      <p class="prose">{text}</p>
      <p class="screen-only">
        <button onClick={copy}>Copy the paragraph</button>{' '}
        <span class="muted" role="status">
          {outcome}
        </span>
      </p>
    </Section>
  );
}

function FileAccount({ account }: { account: Account }): JSX.Element {
  const { path, sheet, layout, students, blanks, columns, values, skipped, decisions } = account;
  const unused = columns.filter(({ role }) => role === 'unused').map(({ header }) => `“${header}”`);
  return (
    <Section title={`How ${fileName(path)}${sheet ? ` (${sheet})` : ''} was read`}>
      <Bullets
        of={[
          `${some(students, 'student')} and ${some(blanks, 'blank')}, in a ${layout} layout.`,
          ...decisions,
          ...(unused.length ? [`Columns not used: ${series(unused)}.`] : []),
          ...values.map(
            ({ value, count, reason }) => `“${value}” was read as a blank ${some(count, 'time')}: ${reason}`,
          ),
          ...skipped.map(
            ({ reason, count, rows }) =>
              `${some(count, 'row')} left out (${rows.join(', ')}${count > rows.length ? ', …' : ''}): ${reason}`,
          ),
        ]}
      />
      <Folded title={`Its ${some(columns.length, 'column')}`}>
        <Table
          label={`Columns of ${path} ${sheet ?? ''}`}
          rows={columns}
          fields={[
            { title: 'Column', class: 'subject', cell: ({ header }) => <bdi>{header || '(no header)'}</bdi> },
            { title: 'Read as', cell: ({ role, item }) => (role === 'unused' ? 'not used' : `${role} ${item ?? ''}`) },
            { title: 'Why', cell: ({ note }) => note },
          ]}
        />
      </Folded>
    </Section>
  );
}

export function MethodPage(): JSX.Element {
  const { result } = useReading();
  const { settings, seconds, version, completeness, accounts, inputs, warnings } = result;
  const holding = (profile: string): JSX.Element =>
    profile.includes('1') ? <SkillNames of={skillsOf(profile)} /> : <>no skill</>;
  return (
    <>
      <Paragraph text={methodParagraph(result)} />
      <Section title="Settings">
        <Figures
          of={[
            ...Object.entries(settings).map(([name, value]): [string, string] => [
              name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`),
              String(value),
            ]),
            ['QMC', version],
            ['time', `${decimal(seconds.read + seconds.fit)} s`],
          ]}
        />
      </Section>
      <Warnings of={warnings} />
      {completeness.witnesses.length > 0 && (
        <Section
          title="Profiles that the test cannot tell apart"
          hint="An example for each skill. An item that needs the skill, and nothing that these students lack, would tell them apart."
        >
          <Table
            label="Confounded profiles"
            rows={completeness.witnesses}
            fields={[
              { title: 'Skill', cell: ({ attribute }) => <strong>{attribute}</strong> },
              { title: 'A student with', cell: ({ pair }) => holding(pair[0]) },
              { title: 'answers like one with', cell: ({ pair }) => holding(pair[1]) },
            ]}
          />
        </Section>
      )}
      <Sources of={inputs} />
      {accounts.map((account) => (
        <FileAccount account={account} />
      ))}
    </>
  );
}
