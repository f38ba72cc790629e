// Chromium under Playwright, as the command starts it.
import { launchChromium } from '../../cli/browser/chromium.ts';
import { CHROMIUM_FLAGS } from './jit.js';
import { scratch } from './scratch.js';

export const openChromium = (profile = scratch(), flags = []) => launchChromium(profile, [...CHROMIUM_FLAGS, ...flags]);
