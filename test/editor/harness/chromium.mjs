import { chromium } from 'playwright-core';
import { onPath } from '../../../.setup/programs.mjs';

/** The machine's own Chromium or Chrome, which may reach nothing but this machine. */
export function startChromium() {
  const executablePath = process.env.QMC_CHROMIUM ?? onPath('chromium', 'chromium-browser', 'google-chrome');
  return chromium.launch({
    // Where it is not on the PATH, as on macOS and Windows, Playwright knows where Chrome is installed.
    ...(executablePath ? { executablePath } : { channel: 'chrome' }),
    args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
}
