import type { JSX } from 'preact';
import type { Review, Suggestion } from '../../server/engine/review/result.js';
import { send } from './connection.js';
import { Bar } from './parts/bars.js';
import { Frame } from './parts/frame.js';
import { GoTo } from './parts/go-to.js';
import { Section, Table, Warnings } from './parts/layout.js';
import { Sources } from './parts/sources.js';
import { decimal, fileName, percent, series, skillsOf, some, whole } from './words.js';

function change(suggestion: Suggestion, attributes: string[]): [what: string, now: string, suggested: string] {
  if (suggestion.kind === 'key') return ['Key', suggestion.was, suggestion.option];
  const names = (vector: string): string => series(skillsOf(vector).map((k) => attributes[k])) || 'uncoded';
  return [
    suggestion.option === undefined ? 'Needs' : `Option ${suggestion.option}`,
    names(suggestion.was),
    names(suggestion.vector),
  ];
}

function Card({ review, position }: { review: Review; position: number }): JSX.Element {
  const suggestion = review.suggestions[position];
  const { item, line, option, message, evidence, reclassified } = suggestion;
  const { options, answered } = review.items.find(({ id }) => id === item)!;
  const [what, now, suggested] = change(suggestion, review.attributes);
  return (
    <div class="card suggestion">
      <div class="stepper">
        <h3>
          <bdi>{item}</bdi> · {what}: <del>{now}</del> → <ins>{suggested}</ins>
        </h3>
        <GoTo item={item} line={line} />
        {send && (
          <button
            aria-label={`Apply to ${item}, ${what}`}
            onClick={() => send?.({ type: 'apply', suggestions: [position] })}
          >
            Apply
          </button>
        )}
      </div>
      <div class="beside">
        <div>
          <p>
            <strong>{message}</strong>
          </p>
          <p>{evidence.summary}</p>
          <p class="muted">
            Correcting this item would change the profile of {some(reclassified, 'student')}. Log Bayes factor{' '}
            {decimal(evidence.logBayesFactor, 1)}, from {some(evidence.students, 'answer')}.
          </p>
        </div>
        <Table
          label={`Answers to ${item}`}
          rows={options}
          rowClass={({ label }) => (label === option ? 'recommended' : undefined)}
          fields={[
            { title: 'Option', cell: ({ label }) => <bdi>{label}</bdi> },
            {
              title: <span class="visually-hidden">Share</span>,
              class: 'plot',
              cell: ({ count }) => <Bar share={count / answered} />,
            },
            {
              title: 'Chosen by',
              class: 'number',
              cell: ({ count }) => `${whole(count)} (${percent(count / answered)})`,
            },
          ]}
        />
      </div>
    </div>
  );
}

export function ReviewReport({ review }: { review: Review }): JSX.Element {
  const { title, inputs, students, items, conclusive, verdict, suggestions, warnings } = review;
  const all = [...suggestions.keys()];
  return (
    <Frame
      title={title ?? fileName(inputs.test.path)}
      facts={['Coding reviewed against the responses', some(students, 'student'), some(items.length, 'item')]}
    >
      <p class={`note ${!conclusive ? '' : all.length ? 'warn' : 'good'}`}>{verdict}</p>
      {all.length > 0 && (
        <Section
          title={some(all.length, 'suggestion')}
          hint="The answers show that something is amiss, but not why. Read each item before you change it: the fault may be in its wording."
        >
          {send && all.length > 1 && (
            <p class="screen-only">
              <button class="primary" onClick={() => send?.({ type: 'apply', suggestions: all })}>
                Apply all
              </button>
            </p>
          )}
          {all.map((position) => (
            <Card review={review} position={position} />
          ))}
        </Section>
      )}
      <Warnings of={warnings} />
      <Sources of={inputs} />
    </Frame>
  );
}
