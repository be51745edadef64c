// Checks requests and answers against GitHub's OpenAPI description. scripts/extract-github-api.ts writes the extract.
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import extract from './openapi/extract.json';

/** GitHub's guides on authentication, rate limits and troubleshooting give these for every operation. */
const GENERAL_STATUSES = [401, 403, 404, 429, 500, 502, 503, 504];
const BASIC_ERROR = { $ref: '#/components/schemas/basic-error' };
const FILLERS = { uri: 'https://github.test/', 'date-time': '2026-01-01T00:00:00Z', email: 'someone@github.test' };

const ajv = addFormats(new Ajv({ strict: false, validateSchema: false, inlineRefs: false, code: { optimize: false } }));
ajv.addFormat('repo.nwo', /^[\w.-]+\/[\w.-]+$/);
ajv.addSchema(forAjv({ components: extract.components }), 'github');
const validators = new Map();

const json = (schema) => ({ content: { 'application/json': { schema } } });
const objectOf = (properties) => ({ type: 'object', properties, required: Object.keys(properties) });
/** The description covers only REST. This one GraphQL query is described here. */
const VIEWER = {
  operationId: 'graphql/viewer',
  requestBody: json(objectOf({ query: { enum: ['{ viewer { login } }'] } })),
  responses: { 200: json(objectOf({ data: objectOf({ viewer: objectOf({ login: { type: 'string' } }) }) })) },
};
const OPERATIONS = Object.entries({ ...extract.paths, '/graphql': { post: VIEWER } }).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({
    ...operation,
    method: method.toUpperCase(),
    pattern: new RegExp(`^${path.replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}$`),
  })),
);

/** The request's operation and parameters, and how it breaks the description. */
export function readRequest(method: string, url: URL, body) {
  const operation = OPERATIONS.find((one) => one.method === method && one.pattern.test(url.pathname));
  if (!operation) return { problems: ['there is no such operation'] };

  const inPath = Object.entries(operation.pattern.exec(url.pathname).groups ?? {});
  const declared = (operation.parameters ?? []).map(resolve);
  const [params, problems] = [{}, []];
  for (const [name, text] of [...inPath.map(([key, one]) => [key, decodeURIComponent(one)]), ...url.searchParams]) {
    const { schema } = declared.find((one) => one.name === name) ?? {};
    params[name] = schema?.type === 'integer' ? Number(text) : text;
    problems.push(...(schema ? problemsOf(schema, params[name], name) : [`there is no parameter ${name}`]));
  }
  const schema = schemaOf(operation.requestBody);
  if (schema) problems.push(...problemsOf(schema, body, 'body'), ...unknownFields(schema, body, 'body'));
  else if (body !== undefined) problems.push('it takes no body');
  return { operation, params, problems };
}

/** The answer with fillers for the required fields that it leaves out, and how it breaks the description. */
export function completeAnswer(operation, status: number, given) {
  const schema = schemaOf(operation.responses[status]) ?? (GENERAL_STATUSES.includes(status) && BASIC_ERROR);
  if (!schema) return { body: given, problems: [`it never answers ${status}`] };
  const body = JSON.parse(JSON.stringify(status < 300 ? filled(schema, given) : given));
  const unknown = status < 300 ? unknownFields(schema, body, 'answer') : [];
  return { body, problems: [...problemsOf(schema, body, 'answer'), ...unknown] };
}

function problemsOf(schema, value, name: string): string[] {
  const validate = validators.getOrInsertComputed(schema, () => ajv.compile(forAjv(schema)));
  return validate(value) ? [] : [ajv.errorsText(validate.errors, { dataVar: name })];
}

/** Ajv takes `nullable` only beside a `type`, and GitHub also puts it beside `oneOf` and the like. */
function forAjv(schema) {
  return JSON.parse(JSON.stringify(schema), (key, value) => {
    if (key === '$ref') return `github${value}`;
    if (value?.nullable !== true || value.type) return value;
    const { nullable: _, ...rest } = value;
    return { anyOf: [{ type: 'null' }, rest] };
  });
}

/** The schemas allow further fields, so a misspelt one would pass. */
function unknownFields(reference, value, name: string): string[] {
  const { properties, items } = shapeOf(reference);
  if (Array.isArray(value)) return items ? value.flatMap((one) => unknownFields(items, one, name)) : [];
  if (!properties || !value) return [];
  return Object.entries(value).flatMap(([key, one]) =>
    properties[key] ? unknownFields(properties[key], one, `${name}/${key}`) : `${name} has no field ${key}`,
  );
}

function filled(reference, given) {
  const schema = shapeOf(reference);
  if (given === null || (given === undefined && schema.nullable)) return null;
  if (schema.type === 'array') return (given ?? []).map((one) => filled(schema.items, one));
  if (schema.properties) {
    const keys = new Set([...(schema.required ?? []), ...Object.keys(given ?? {})]);
    const isLeftOut = (key) => given?.[key] === undefined && !schema.required?.includes(key);
    const kept = [...keys].filter((key) => !isLeftOut(key));
    return Object.fromEntries(kept.map((key) => [key, filled(schema.properties[key] ?? {}, given?.[key])]));
  }
  const plain = { string: '', integer: 0, number: 0, boolean: false, object: {} };
  return given ?? schema.enum?.[0] ?? FILLERS[schema.format] ?? plain[schema.type];
}

function shapeOf(reference) {
  const schema = resolve(reference);
  return schema.discriminator ? resolve(schema.oneOf[0]) : schema;
}

function schemaOf(bodyOrResponse) {
  return bodyOrResponse && resolve(bodyOrResponse).content?.['application/json']?.schema;
}

function resolve(value) {
  const [, , kind, name] = value.$ref?.split('/') ?? [];
  return kind ? extract.components[kind][name] : value;
}
