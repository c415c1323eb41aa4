import Ajv from 'ajv/dist/2020.js';
import { inject } from 'vitest';

const ajv = new Ajv({ strict: false });

/** Throws if a successful reply departs from its route's output schema, by one field too many as well. */
export function checkReply(method, url, reply) {
  const [path, query] = url.split('?');
  // These change the reply's shape.
  if (reply.ok !== true || /\b(?:pick=|maxBytes=|brief)/.test(query)) return;
  const route = inject('replySchemas').find((each) => each.method === method && new RegExp(each.pattern).test(path));
  if (!route || ajv.validate(route.schema, reply)) return;
  const errors = ajv.errors.map(
    ({ instancePath, message, params }) => `${instancePath} ${message} ${JSON.stringify(params)}`,
  );
  throw new Error(`The reply of ${method} ${path} departs from its schema: ${errors.join(', ')}`);
}
