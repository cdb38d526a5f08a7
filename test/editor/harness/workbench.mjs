import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** How long a step may take. Only a failing test waits this long, so it suits a slow and busy machine. */
export const PATIENCE = Number(process.env.QMC_PATIENCE ?? 90) * 1000;

const THEMES = {
  light: ['Light Modern', 'vs'],
  dark: ['Dark Modern', 'vs-dark'],
  contrast: ['Dark High Contrast', 'hc-black'],
};

const TRY = 10_000;

async function persist(attempt) {
  const deadline = Date.now() + PATIENCE;
  for (;;)
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
}

/** What a user does in VS Code. Each step waits for its own effect. */
export class Workbench {
  /** `page` is Playwright's, `folder` the workspace, `pid` the editor's process, `close` ends it all. */
  constructor(parts) {
    Object.assign(this, parts);
    this.page.setDefaultTimeout(PATIENCE);
    this.input = this.page.locator('.quick-input-box input');
    this.choices = this.page.locator('.quick-input-list .monaco-list-row');
    this.text = this.page.locator('.editor-group-container.active .editor-instance .monaco-editor[data-uri]');
    this.statusBar = this.page.locator('.part.statusbar');
  }

  ready = () => this.page.locator('.monaco-workbench .part.statusbar .statusbar-item').first().waitFor();

  path = (name) => join(this.folder, name);

  read = (name) => readFileSync(this.path(name), 'utf8');

  write(files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), content);
    }
  }

  /** Types into the palette and takes the row. A view that takes the focus closes the palette, so it tries again. */
  #palette = (query, label) =>
    persist(async () => {
      // Keys pressed inside a webview reach the workbench late, or not at all.
      await this.statusBar.focus();
      await this.press('F1');
      await this.input.fill(query, { timeout: TRY });
      await this.choose(label, { timeout: TRY });
    });

  /** Runs a command by its whole label, such as "QMC: Show Design". */
  command = (label) => this.#palette(`>${label}`, label);

  async open(name) {
    await this.#palette(this.path(name), basename(name));
    await this.page.locator('.editor-group-container.active .tab.active', { hasText: basename(name) }).waitFor();
    await this.text.locator('.view-line').first().waitFor();
  }

  /** Takes the row of the open quick pick that holds the text. */
  pick = (text) => this.choices.filter({ hasText: text }).first().click();

  /** Takes the row that has exactly this label. */
  choose(label, options) {
    const name = this.page.locator('.label-name').getByText(label, { exact: true });
    return this.choices.filter({ has: name }).first().click(options);
  }

  /** Waits for the quick pick, input box or file dialog that has the title. */
  picker = (title) => this.page.locator('.quick-input-title', { hasText: title }).waitFor();

  /** Answers the input box or file dialog that has the title. A dialog rewrites its box while it lists a folder. */
  async answer(title, text) {
    await this.picker(title);
    await persist(async () => {
      await this.input.fill(text, { timeout: TRY });
      await this.page.waitForTimeout(250);
      await this.page.locator('.quick-input-progress.active').waitFor({ state: 'detached' });
      assert.equal(await this.input.inputValue(), text);
    });
    await this.input.press('Enter');
  }

  /** Puts the cursor at a line and column, from 1, of the active text. */
  async goTo(line, column = 1) {
    await this.command('Go to Line/Column...');
    await this.input.fill(`:${line}:${column}`);
    await this.input.press('Enter');
    await this.statusBar.getByText(`Ln ${line}, Col `).waitFor();
  }

  /** The topmost line in sight that holds the text, as it is shown, with its inlay hints. */
  async line(text) {
    const lines = this.page.locator('.editor-instance .view-line', { hasText: text });
    await lines.first().waitFor();
    const topmost = (all) => all.toSorted((a, b) => a.offsetTop - b.offsetTop)[0]?.textContent ?? '';
    return (await lines.evaluateAll(topmost)).replaceAll(/\s/g, ' ');
  }

  /** Takes the quick fix at the cursor whose title matches. */
  quickFix = (title) =>
    persist(async () => {
      await this.press('Escape');
      await this.command('Quick Fix...');
      const fix = this.page.locator('.action-widget .monaco-list-row', { hasText: title }).first();
      // Until the pointer has moved, a layer over the menu takes its clicks.
      await fix.hover({ force: true, timeout: TRY });
      await fix.click({ timeout: TRY });
    });

  type = (text) => this.page.keyboard.type(text);

  press = (key) => this.page.keyboard.press(key);

  tab = (text) => this.page.locator('.tab', { hasText: text });

  notification = (text) => this.page.locator('.notification-toast', { hasText: text });

  /** The page of the visible webview. */
  webview = () => this.page.frameLocator('iframe.webview.ready:visible').frameLocator('iframe#active-frame');

  /** `light`, `dark` or `contrast`. */
  async theme(name) {
    await this.command('Preferences: Color Theme');
    await this.choices.filter({ hasText: 'Modern' }).first().waitFor();
    await this.input.fill(THEMES[name][0]);
    await this.pick(THEMES[name][0]);
    await this.page.locator(`.monaco-workbench.${THEMES[name][1]}`).waitFor();
  }

  screenshot = (path) => this.page.screenshot({ path });

  async reload() {
    await Promise.all([this.page.waitForEvent('load'), this.command('Developer: Reload Window')]);
    await this.ready();
  }

  /** Leaves no editor, dialog or notification open. */
  async tidy() {
    await this.press('Escape');
    const tabs = this.page.locator('.tab');
    if (await this.page.locator('.tab.dirty').count())
      while (await tabs.count()) await this.command('View: Revert and Close Editor');
    if (await tabs.count()) await this.command('View: Close All Editors');
    await tabs.first().waitFor({ state: 'detached' });
    if (await this.notification('').count()) await this.command('Notifications: Clear All Notifications');
  }
}
