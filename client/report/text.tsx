import { createContext, type JSX } from 'preact';
import { useContext, useMemo } from 'preact/hooks';
import { textToHtml, type TextStyle } from './markup.js';

/** Provide the test's style once, above every `Text`. */
export const TextStyleContext = createContext<TextStyle>({ text: 'plain' });

/** A TEXT of the test, in its own direction of writing. */
export function Text({ of: text = '' }: { of?: string }): JSX.Element {
  const style = useContext(TextStyleContext);
  const html = useMemo(() => textToHtml(text, style), [text, style]);
  return <span class="text" dir="auto" dangerouslySetInnerHTML={{ __html: html }} />;
}
