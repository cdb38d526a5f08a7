import { Fragment, type JSX } from 'preact';
import type { AttributeCoverage, Coverage } from '../../../server/engine/design/coverage.js';
import { some, whole } from '../words.js';
import { Meter, Names, sentence } from './phrases.js';
import type { Send, Shown } from './protocol.js';
import { Status } from './status.js';

function Gap({ name, keys, distractors, onlyWith, example = [] }: AttributeCoverage): JSX.Element {
  const subject = <Names of={[name]} />;
  if (!keys && !distractors) return <li>No option calls for {subject}, so it never shows.</li>;
  if (!onlyWith.length)
    return (
      <li>
        {subject} does not show in a student who has {example.length ? <Names of={example} /> : 'nothing else'}.
      </li>
    );
  return (
    <li>
      {subject} shows only in students who also have{' '}
      {onlyWith.map((names, n) => (
        <Fragment key={n}>
          {n > 0 && ', or else '}
          <Names of={names} />
        </Fragment>
      ))}
      .
    </li>
  );
}

function Steps({ repair, profiles, send }: Pick<Shown, 'repair'> & { profiles: number; send: Send }): JSX.Element {
  const steps = repair.value?.steps ?? [];
  return (
    <>
      <div class="title">
        <h2>{steps.length ? `${some(steps.length, 'change')} would close every gap` : 'Repair'}</h2>
        <button
          class="primary"
          disabled={repair.state !== 'done' || !steps.length}
          onClick={() => send({ type: 'repair' })}
        >
          Apply to the Test
        </button>
      </div>
      <Status of={repair} doing="Looking for the fewest changes" />
      <ol class={`steps ${repair.state === 'done' ? '' : 'stale'}`}>
        {steps.map(({ kind, item, option, write, distinct, gain, settles }, n) => (
          <li key={n}>
            {kind === 'add' || steps.some((step) => step.kind === 'add' && step.item === item) ? (
              <strong>
                New item {item}
                {option && `, option ${option}`}:
              </strong>
            ) : (
              <button class="link name" onClick={() => send({ type: 'go-to', item: -1, id: item, label: option })}>
                Item {item}, option {option}:
              </button>
            )}{' '}
            {sentence(`write ${write}`)}
            <div class="gain small">
              <Meter share={distinct / profiles} tone="good" />
              <span class="muted">
                {whole(distinct)} of {whole(profiles)} profiles (+{whole(gain)})
                {settles.length > 0 && (
                  <>
                    ; settles <Names of={settles} />
                  </>
                )}
              </span>
            </div>
          </li>
        ))}
      </ol>
    </>
  );
}

export function Gaps({
  coverage,
  repair,
  send,
}: Pick<Shown, 'repair'> & { coverage: Coverage; send: Send }): JSX.Element {
  const { profiles, distinct, attributes, confounded, sets } = coverage;
  if (distinct === profiles)
    return (
      <>
        <h2>No gaps</h2>
        <p class="note good">
          A profile is the set of attributes that a student has. Each of the {whole(profiles)} profiles leads to its own
          answers, so the test can tell them all apart. The forecast shows how often it will, when students slip and
          guess.
        </p>
      </>
    );
  return (
    <>
      <h2>What the test cannot tell</h2>
      <ul class="findings">
        {attributes
          .filter(({ hidden }) => hidden)
          .map((attribute) => (
            <Gap key={attribute.name} {...attribute} />
          ))}
      </ul>
      {attributes.some(({ onlyWith }) => onlyWith.length) && (
        <p class="muted">
          If nobody can have one attribute without another, that is no gap: say so with{' '}
          <code>attribute b requires a</code>.
        </p>
      )}
      <Steps repair={repair} profiles={profiles} send={send} />
      <h2>Students who would answer alike</h2>
      <table class="figures">
        <thead>
          <tr>
            <th scope="col">They are seen to have</th>
            <th scope="col">and may or may not have</th>
            <th scope="col" class="number">
              Profiles
            </th>
          </tr>
        </thead>
        <tbody>
          {confounded.map(({ have, open, profiles: size }, n) => (
            <tr key={n}>
              <td>{have.length ? <Names of={have} /> : 'nothing'}</td>
              <td>
                <Names of={open} or />
              </td>
              <td class="number">{whole(size)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {sets > confounded.length && <p class="muted">And {some(sets - confounded.length, 'more such group')}.</p>}
    </>
  );
}
