import { start } from '../start';
import Prompt from './Prompt.svelte';

start(Prompt, { followsCurrent: true });
