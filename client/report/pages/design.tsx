import { render } from 'preact';
import '../theme.css';
import '../design/design.css';
import { DesignPage } from '../design/page.js';
import type { DesignState, FromDesign, GridItem, Shown, Tab, ToDesign } from '../design/protocol.js';

declare function acquireVsCodeApi(): {
  postMessage(message: FromDesign): void;
  getState(): DesignState | undefined;
  setState(state: DesignState): void;
};

const editor = acquireVsCodeApi();
const send = (message: FromDesign): void => editor.postMessage(message);
const kept = editor.getState();
let tab = kept?.tab ?? 'items';
let items: GridItem[] = [];
let shown: Shown | undefined;

function draw(): void {
  if (!shown) return;
  render(<DesignPage shown={shown} items={items} tab={tab} open={open} send={send} />, document.body);
}

const remember = (): void => editor.setState({ uri: shown?.uri, tab, hitRate: shown?.hitRate });

function open(chosen: Tab): void {
  tab = chosen;
  remember();
  draw();
}

// The first message holds every part.
addEventListener('message', ({ data: { splice, ...parts } }: MessageEvent<ToDesign>) => {
  if (splice) items = [...items.slice(0, splice.head), ...splice.items, ...items.slice(items.length - splice.tail)];
  if (shown || parts.uri) shown = { ...shown, ...parts } as Shown;
  if (parts.uri || parts.hitRate) remember();
  draw();
});

// The editor sends its own Undo to the webview, which has nothing to undo.
document.addEventListener('keydown', (event) => {
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || event.altKey || (key !== 'z' && key !== 'y')) return;
  event.preventDefault();
  event.stopPropagation();
  send({ type: key === 'y' || event.shiftKey ? 'redo' : 'undo' });
});

send({ type: 'ready', hitRate: kept?.hitRate });
