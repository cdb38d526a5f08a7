// A page's line to what holds it: the editor, or a browser that has opened the exported file.
import type { FromPage, PanelState, ToPage } from './host.js';

interface EditorApi {
  postMessage(message: FromPage): void;
  getState(): PanelState | undefined;
  setState(state: PanelState): void;
}

declare const acquireVsCodeApi: (() => EditorApi) | undefined;
const editor = typeof acquireVsCodeApi === 'function' ? acquireVsCodeApi() : undefined;

/** Undefined in a browser, where nothing can be rerun, exported or edited. */
export const send = editor && ((message: FromPage): void => editor.postMessage(message));

export const savedView = (): unknown => (editor ? editor.getState()?.view : history.state);

/** In a browser each new page is a step that Back undoes. */
export function saveView(view: unknown, newPage: boolean): void {
  if (editor) editor.setState({ ...editor.getState(), view });
  else history[newPage ? 'pushState' : 'replaceState'](view, '');
}

export function connect(show: (json: string) => void, markChanged: (paths: string[]) => void): void {
  if (!editor) return show(document.getElementById('result')?.textContent ?? '');
  addEventListener('message', ({ data }: MessageEvent<ToPage>) => {
    if (data.type === 'out-of-date') markChanged(data.changed);
    if (data.type !== 'show') return;
    editor.setState({ ...editor.getState(), restore: data.restore });
    show(new TextDecoder().decode(data.json));
  });
  editor.postMessage({ type: 'ready' });
}
