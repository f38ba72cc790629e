// What the tokens' methods accept (tokens-api.ts).
import * as v from 'valibot';
import { rejects, throws, type Inputs } from '../../base/check-inputs';
import { fields, list, optional, text, whole } from '../../base/input-schema';
import { ASSET } from '../../protocol/queries';
import { ACCOUNT } from '../inputs';
import { MOST_DECIMALS } from './claims';
import type { Tokens, TokenSetting } from './tokens-api';

const SETTING = fields<TokenSetting>({
  name: optional(text),
  ticker: optional(text),
  decimals: optional(whole(0, MOST_DECIMALS)),
});

export const TOKENS_INPUTS: Inputs<Tokens> = {
  info: throws(['asset', ASSET]),
  load: rejects(['assets', list(ASSET)]),
  setting: throws(['asset', ASSET]),
  set: rejects(['asset', ASSET], ['setting', SETTING]),
  nfts: rejects(['account', ACCOUNT], ['assets', list(ASSET)]),
  handleOf: throws(['asset', ASSET]),
  resolveHandle: rejects(['text', text]),
  setHandlePolicy: rejects(['policy', v.nullable(text)]),
};
