import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { Text, TextStyleContext } from '../text.js';
import { NONE, percent, series, some, whole } from '../words.js';
import { CoverageView } from './coverage.js';
import { ForecastView } from './forecast.js';
import { Gaps } from './gaps.js';
import { Grid } from './grid.js';
import type { GridItem, Send, Shown, Tab } from './protocol.js';

interface Props {
  shown: Shown;
  items: GridItem[];
  tab: Tab;
  open: (tab: Tab) => void;
  send: Send;
}

type Headline = [words: string, tone?: string];

function gapsHeadline(coverage: Shown['coverage']): Headline {
  if (!coverage?.attributes.length) return [NONE];
  const { distinct, profiles } = coverage;
  if (distinct === profiles) return ['none', 'good'];
  return [`tells ${whole(distinct)} of ${whole(profiles)} profiles`, 'warn flagged'];
}

/** Each tab carries its headline, so that an edit's effect is seen from any of them. */
function Tabs({ shown: { heading, coverage, forecast }, items, tab, open }: Props): JSX.Element {
  const { value, state } = forecast;
  const tabs: [Tab, string, ...Headline][] = [
    ['items', 'Items', some(items.length, 'item')],
    ['coverage', 'Coverage', some(heading.attributes.length, 'attribute')],
    ['gaps', 'Gaps', ...gapsHeadline(coverage)],
    [
      'forecast',
      'Forecast',
      value ? `${percent(value.accuracy['mc-npc'])} right` : NONE,
      state === 'done' ? '' : 'stale',
    ],
  ];
  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowLeft: tabs.length - 1, ArrowRight: 1 }[event.key];
    if (!step) return;
    const [next] = tabs[(tabs.findIndex(([name]) => name === tab) + step) % tabs.length];
    open(next);
    document.getElementById(next)?.focus();
  }
  return (
    <div role="tablist" aria-label="Parts of the design" onKeyDown={onKeyDown}>
      {tabs.map(([name, title, headline, tone = '']) => (
        <button
          key={name}
          id={name}
          role="tab"
          aria-selected={name === tab}
          aria-controls="panel"
          tabIndex={name === tab ? 0 : -1}
          onClick={() => open(name)}
        >
          {title} <span class={`small ${tone}`}>{headline}</span>
        </button>
      ))}
    </div>
  );
}

function Panel({ shown, items, tab, send }: Props): JSX.Element {
  const { heading, coverage, repair, forecast, hitRate, leftOut } = shown;
  if (tab === 'items' && items.length) return <Grid key={shown.uri} items={items} shown={shown} send={send} />;
  const content = (): JSX.Element => {
    if (tab === 'items' || !heading.attributes.length)
      return (
        <>
          <p>Name the skills that the test should tell, then write items. They appear here as you type.</p>
          <pre>
            {
              'attribute subtract\nattribute borrow\n\nitem Q1 "What is 52 − 27?"\n *A subtract borrow "25"\n  B subtract        "35"\n  C -               "79"'
            }
          </pre>
        </>
      );
    if (tab === 'forecast') return <ForecastView forecast={forecast} hitRate={hitRate} send={send} />;
    if (!coverage) return <p class="muted">Checking…</p>;
    if (tab === 'gaps') return <Gaps coverage={coverage} repair={repair} send={send} />;
    return <CoverageView coverage={coverage} attributes={heading.attributes} />;
  };
  return (
    <div class="scroll prose" tabIndex={0} key={tab}>
      {leftOut.length > 0 && (
        <p class="note warn">
          This leaves out {series(leftOut, 5)}, which {leftOut.length > 1 ? 'have errors' : 'has an error'}.
        </p>
      )}
      {content()}
    </div>
  );
}

export function DesignPage(props: Props): JSX.Element {
  const { shown, tab, send } = props;
  const { heading, images, imageWarnings } = shown;
  const { error, text } = heading;
  const style = useMemo(() => ({ text, images }), [text, images]);
  return (
    <TextStyleContext.Provider value={style}>
      <header>
        <div class="title">
          <h1>
            <Text of={heading.title} />
          </h1>
          {error && (
            <button
              class="link error small"
              title={error.message}
              onClick={() => send({ type: 'go-to-line', line: error.line })}
            >
              Line {error.line}: {error.message}
            </button>
          )}
        </div>
        <Tabs {...props} />
      </header>
      <main>
        <div id="panel" role="tabpanel" aria-labelledby={tab}>
          <Panel {...props} />
        </div>
        {tab === 'items' && imageWarnings.length > 0 && <p class="figure-warning warn small">{imageWarnings[0]}</p>}
      </main>
    </TextStyleContext.Provider>
  );
}
