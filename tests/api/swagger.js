// Holds a reply to cardano-wallet's specification, which is read in place from the public data.
import { existsSync, readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { parse } from 'yaml';
import { dataPath } from '../support/data.js';

const FILE = dataPath('specs/cardano-wallet-swagger.yaml');

/** The errors that any route can give, which the specification defines but does not list under each. */
const COMMON_ERRORS = {
  400: ['BadRequest'],
  403: ['BadRequest'],
  404: ['NotFound', 'NoSuchWallet'],
  408: ['BadRequest'],
  413: ['BadRequest'],
  501: ['NotImplemented'],
  502: ['NetworkUnreachable'],
  503: ['NotSynced'],
};

/** OpenAPI 3.0 lets `nullable` stand without `type`, which Ajv refuses. */
function forAjv(schema) {
  if (Array.isArray(schema)) return schema.map(forAjv);
  if (typeof schema !== 'object' || schema === null) return schema;
  const { nullable, ...rest } = schema;
  const converted = Object.fromEntries(Object.entries(rest).map(([key, value]) => [key, forAjv(value)]));
  return nullable === true ? { anyOf: [{ type: 'null' }, converted] } : converted;
}

const swagger =
  existsSync(FILE) && parse(readFileSync(FILE, 'utf8'), { merge: true, maxAliasCount: -1, uniqueKeys: false });
// A decoded input or output must be exactly one of two shapes, of which the wallet's own extends a stranger's. No own one
// could pass, unless each shape is limited to the fields that it lists.
if (swagger) {
  const { responses } = swagger.paths['/wallets/{walletId}/transactions-decode'].post;
  const { properties } = responses[202].content['application/json'].schema;
  for (const field of ['inputs', 'outputs', 'collateral', 'collateral_outputs']) {
    const oneOf = properties[field].items.oneOf.map((shape) => ({ ...shape, additionalProperties: false }));
    properties[field] = { ...properties[field], items: { oneOf } };
  }
}
const components = swagger && { schemas: forAjv(swagger.components.schemas) };
const ajv = new Ajv({ strict: false, validateSchema: false, validateFormats: false, code: { optimize: false } });
const validators = new Map();

/** The most literal of the paths that match. */
function responsesOf(method, path) {
  const matches = (pattern) => new RegExp(`^/v2${pattern.replace(/\{\w+\}|\*/g, '[^/]+')}$`).test(path);
  const [found] = Object.keys(swagger.paths)
    .filter((pattern) => matches(pattern) && swagger.paths[pattern][method])
    .sort((left, right) => left.split('{').length - right.split('{').length);
  return swagger.paths[found]?.[method].responses ?? {};
}

function validatorOf(schema) {
  const text = JSON.stringify(schema);
  if (!validators.has(text)) validators.set(text, ajv.compile({ ...forAjv(schema), components }));
  return validators.get(text);
}

/** What is wrong with a reply, or nothing. */
export function faultOf({ method, path, status, text }) {
  const listed = responsesOf(method.toLowerCase(), path.split('?')[0])[status];
  if (listed && !listed.content) return text === '' ? undefined : 'it has a body';
  const common = (COMMON_ERRORS[status] ?? []).map((name) => swagger[`x-err${name}`]);
  const own = listed ? [Object.values(listed.content)[0].schema] : [];
  // The list of transactions has codes for 400, but none for a query that cannot be read.
  const schemas = listed && status !== 400 ? own : [...own, ...common];
  if (schemas.length === 0) return 'the route has no such status';
  const validate = validatorOf({ anyOf: schemas });
  return validate(JSON.parse(text)) ? undefined : ajv.errorsText(validate.errors);
}
