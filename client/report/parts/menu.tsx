import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';

export interface Choice {
  label: string;
  act: () => void;
}

export function Menu({ label, choices }: { label: string; choices: Choice[] }): JSX.Element {
  const menu = useRef<HTMLDetailsElement>(null);
  function close(): void {
    menu.current!.open = false;
    menu.current!.querySelector('summary')!.focus();
  }
  return (
    <details class="menu" ref={menu} onKeyDown={({ key }) => key === 'Escape' && close()}>
      <summary>{label}</summary>
      <div>
        {choices.map((choice) => (
          <button
            onClick={() => {
              close();
              choice.act();
            }}
          >
            {choice.label}
          </button>
        ))}
      </div>
    </details>
  );
}
