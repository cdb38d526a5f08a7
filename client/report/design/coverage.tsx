import type { JSX } from 'preact';
import type { AttributeCoverage, Coverage } from '../../../server/engine/design/coverage.js';
import type { Attribute } from '../../../server/engine/qmatrix/test.js';
import { Text } from '../text.js';
import { whole } from '../words.js';
import { Meter } from './phrases.js';
import { Prerequisites } from './prerequisites.js';

function verdict({ keys, distractors, hidden }: AttributeCoverage): JSX.Element {
  if (!keys && !distractors) return <span class="bad">never</span>;
  return hidden ? <span class="warn">not always</span> : <span class="good">always</span>;
}

export function CoverageView({ coverage, attributes }: { coverage: Coverage; attributes: Attribute[] }): JSX.Element {
  const most = Math.max(1, ...coverage.attributes.map(({ keys }) => keys));
  return (
    <>
      <h2>How often each attribute is tested</h2>
      <p class="muted">
        An attribute is surest when some options call for it alone, with nothing else but its prerequisites.
      </p>
      <table class="figures">
        <thead>
          <tr>
            <th scope="col">Attribute</th>
            <th scope="col" colSpan={2}>
              Items that need it
            </th>
            <th scope="col" class="number">
              In a wrong answer
            </th>
            <th scope="col" class="number">
              Alone
            </th>
            <th scope="col">Can be told</th>
          </tr>
        </thead>
        <tbody>
          {coverage.attributes.map((attribute, k) => (
            <tr key={k}>
              <th scope="row">
                <bdi class="name">{attribute.name}</bdi>
                <div class="muted small">
                  <Text of={attributes[k]?.text} />
                </div>
              </th>
              <td class="number">{whole(attribute.keys)}</td>
              <td>
                <Meter share={attribute.keys / most} />
              </td>
              <td class="number">{whole(attribute.distractors)}</td>
              <td class="number">{whole(attribute.alone)}</td>
              <td class="verdict">{verdict(attribute)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <h2>What is learnt first</h2>
      {attributes.some(({ requires }) => requires) ? (
        <>
          <p class="muted">
            Nobody is taken to have an attribute without those before it. That leaves {whole(coverage.profiles)} of the{' '}
            {whole(2 ** attributes.length)} combinations as possible profiles.
          </p>
          <Prerequisites attributes={attributes} />
        </>
      ) : (
        <p class="muted">
          A student may have any combination of the attributes. If one cannot be learnt before another, say so with{' '}
          <code>attribute b requires a</code>: there are then fewer profiles to tell apart.
        </p>
      )}
    </>
  );
}
