import type { JSX } from 'preact';
import type { Contribution } from '../../../server/engine/design/contributions.js';
import type { Classifier, Forecast } from '../../../server/engine/design/forecast.js';
import { decimal, percent, some, whole } from '../words.js';
import { Meter, Names, sentence } from './phrases.js';
import { points } from './points.js';
import type { Send, Shown } from './protocol.js';
import { Status } from './status.js';

const CLASSIFIERS: [Classifier, string][] = [
  ['mc-npc', 'reading every option (MC\u2011NPC)'],
  ['npc', 'marking only right or wrong'],
  ['best', 'at best, by any method'],
];
const ITEMS_SHOWN = 200;

function Accuracy({ accuracy, attributes }: Forecast): JSX.Element {
  return (
    <>
      <h2>Students whose whole profile will be right</h2>
      <div class="tiles">
        {CLASSIFIERS.map(([classifier, words]) => (
          <div key={classifier}>
            <strong>{percent(accuracy[classifier])}</strong>
            <Meter share={accuracy[classifier]} />
            <span class="muted small">{words}</span>
          </div>
        ))}
      </div>
      <table class="figures">
        <thead>
          <tr>
            <th scope="col">Right about</th>
            <th scope="col" colSpan={2}>
              Every option
            </th>
            <th scope="col" class="number">
              Right or wrong
            </th>
            <th scope="col" class="number">
              At best
            </th>
          </tr>
        </thead>
        <tbody>
          {attributes.map(({ name, accuracy: share, npc, best }) => (
            <tr key={name}>
              <th scope="row">
                <Names of={[name]} />
              </th>
              <td class="number">{percent(share)}</td>
              <td>
                <Meter share={share} />
              </td>
              <td class="number">{percent(npc)}</td>
              <td class="number">{percent(best)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}

function Next({ next, ready, send }: Pick<Forecast, 'next'> & { ready: boolean; send: Send }): JSX.Element {
  return (
    <>
      <h2>The next item to write</h2>
      {!next.length && <p class="muted">No one further item would measurably help.</p>}
      {next.map(({ write, distractors, gain }, n) => (
        <div class={`note ${n ? '' : 'good'}`} key={n}>
          <div class="title">
            <span>
              <strong>{points(gain)} points.</strong> {sentence(write)}
            </span>
            <button disabled={!ready} onClick={() => send({ type: 'add-item', next: n })}>
              Add<span class="visually-hidden"> {write}</span>
            </button>
          </div>
          {distractors.map((distractor) => (
            <div class="muted small" key={distractor.vector}>
              With {distractor.write}.
            </div>
          ))}
        </div>
      ))}
    </>
  );
}

function Confusions({ confusions }: Forecast): JSX.Element {
  return (
    <>
      <h2>Most easily confused</h2>
      {!confusions.length && <p class="muted">No two profiles are likely to be confused.</p>}
      <ul class="findings">
        {confusions.slice(0, 6).map(({ attribute, shared, rate, items, alike }) => (
          <li key={attribute}>
            Students with and without <Names of={[attribute]} />, who have{' '}
            {shared.length > 0 && (
              <>
                <Names of={shared} /> and{' '}
              </>
            )}
            nothing else:{' '}
            {items ? (
              <>
                mixed up <strong>{percent(rate, 1)}</strong> of the time.
              </>
            ) : (
              <strong>a toss-up.</strong>
            )}{' '}
            <span class="muted">
              {items ? some(items, 'item tells', 'items tell') : 'No item tells'} them apart.
              {alike > 0 && ` The same goes for ${some(alike, 'other pair')}.`}
            </span>
          </li>
        ))}
      </ul>
    </>
  );
}

function Contributions({ items, send }: Pick<Forecast, 'items'> & { send: Send }): JSX.Element {
  const most = items.reduce((largest, { gain }) => Math.max(largest, gain), 0.001);
  const worth = ({ gain, addsNothing }: Contribution): JSX.Element =>
    addsNothing ? (
      <span class="warn" title={addsNothing}>
        nothing
      </span>
    ) : (
      <>{points(gain)}</>
    );
  const link = (id: string, label?: string): JSX.Element => (
    <button class="link" onClick={() => send({ type: 'go-to', item: -1, id, label })}>
      {label !== undefined && <span class="visually-hidden">{id} </span>}
      <bdi>{label ?? id}</bdi>
    </button>
  );
  return (
    <>
      <h2>What each item adds</h2>
      <p class="muted">
        The points of accuracy that the test would lose without the item, or with a wrong answer left uncoded. The least
        useful come first. Where two items back each other up, either may add nothing while the other stays.
      </p>
      <table class="figures">
        <thead>
          <tr>
            <th scope="col">Item</th>
            <th scope="col" colSpan={2}>
              Adds
            </th>
            <th scope="col">Its coded wrong answers add</th>
          </tr>
        </thead>
        <tbody>
          {items
            .toSorted((a, b) => a.gain - b.gain)
            .slice(0, ITEMS_SHOWN)
            .map((item) => (
              <tr key={item.id}>
                <th scope="row">{link(item.id)}</th>
                <td class="number">{worth(item)}</td>
                <td>
                  <Meter share={item.addsNothing ? 0 : item.gain / most} />
                </td>
                <td>
                  {item.distractors.map((distractor) => (
                    <span class="distractor" key={distractor.label}>
                      {link(item.id, distractor.label)} {worth(distractor)}
                    </span>
                  ))}
                </td>
              </tr>
            ))}
        </tbody>
      </table>
      {items.length > ITEMS_SHOWN && <p class="muted">The grid shows the other {whole(items.length - ITEMS_SHOWN)}.</p>}
    </>
  );
}

export function ForecastView({
  forecast,
  hitRate,
  send,
}: Pick<Shown, 'forecast' | 'hitRate'> & { send: Send }): JSX.Element {
  const { value, state } = forecast;
  return (
    <>
      <label class="rate">
        <span>
          Suppose students pick the option that fits their attributes <strong>{percent(hitRate)}</strong> of the time
        </span>
        <input
          type="range"
          min={50}
          max={100}
          value={Math.round(100 * hitRate)}
          onInput={({ currentTarget }) => send({ type: 'hit-rate', hitRate: currentTarget.valueAsNumber / 100 })}
        />
      </label>
      <Status of={forecast} doing="Simulating students" />
      {value && (
        <div class={state === 'done' ? '' : 'stale'}>
          <Accuracy {...value} />
          {value.warnings.map((warning) => (
            <p class="note warn" key={warning}>
              {warning}
            </p>
          ))}
          <Next next={value.next} ready={state === 'done'} send={send} />
          <Confusions {...value} />
          <Contributions items={value.items} send={send} />
          <p class="muted small">
            From {whole(value.examinees)} simulated students, with every profile equally common. The simulation error of
            a share is at most {decimal(100 * value.se, 1)} points.
          </p>
        </div>
      )}
    </>
  );
}
