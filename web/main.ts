// The page's entry: it gives the components this browser's stores, and keeps the app available offline.
import { mount } from 'svelte';
import { deleteStore, openClient } from '../workers/browser';
import { checkBrowser } from '../workers/browser/store';
import App from './App.svelte';
import { problemOf } from './lib/problem';
import { OfflineCopy } from './offline/copy.svelte';
import Unsupported from './shell/Unsupported.svelte';
import { Networks } from './state/networks.svelte';
import './styles/theme.css';
import './styles/base.css';

const target = document.body;

try {
  // First, because an offline copy of a page with the wrong headers would keep them after its host had put them right.
  checkBrowser();
  const networks = new Networks({ openClient, deleteStore });
  const offline = new OfflineCopy();
  mount(App, { target, props: { networks, offline } });
  void networks.load();
  if (import.meta.env.PROD) void offline.keep();
} catch (error) {
  mount(Unsupported, { target, props: { message: problemOf(error).message } });
}
