import type { Protocol } from 'devtools-protocol';
import { MASK } from '../../../shared/secrets/maskText.js';
import type { Redactor } from '../../../shared/secrets/redactor.js';

type RemoteObject = Protocol.Runtime.RemoteObject;
type ObjectPreview = Protocol.Runtime.ObjectPreview;
type PropertyPreview = Protocol.Runtime.PropertyPreview;

/** V8 shortens a longer string in a preview by cutting out its middle. */
const PREVIEW_STRING_LENGTH = 100;

export const isShortened = (text: string): boolean => text.length === PREVIEW_STRING_LENGTH && text.includes('…');

/** The arguments of a page's console call as one line. Objects show as their previews have them. */
export function formatRemote(args: RemoteObject[], redactor: Redactor): string {
  const rest = [...args];
  const show = (arg: RemoteObject): string =>
    redactor.isLabelled(args[args.indexOf(arg) - 1]?.value, arg.value) ? MASK : showRemote(arg, redactor);
  const format = rest[0]?.type === 'string' && rest.length > 1 ? (rest.shift()?.value as string) : undefined;
  const filled = format?.replace(/%[sdifoOc%]/g, (placeholder) => {
    if (placeholder === '%%') return '%';
    const arg = rest.shift();
    if (!arg) return placeholder;
    return placeholder === '%c' ? '' : show(arg);
  });
  return [...(filled === undefined ? [] : [filled]), ...rest.map(show)].join(' ');
}

function showRemote(arg: RemoteObject, redactor: Redactor): string {
  if ('value' in arg) return String(arg.value);
  return arg.preview ? showPreview(arg.preview, redactor) : (arg.description ?? arg.type);
}

function showPreview(preview: ObjectPreview, redactor: Redactor): string {
  const { type, subtype, description = '', properties, entries, overflow } = preview;
  if (type === 'string') return showString(description, redactor);
  const isList = subtype === 'array' || subtype === 'typedarray';
  if (subtype === 'error') {
    const extras = properties.filter(({ name }) => name !== 'stack' && name !== 'message');
    const rest = { ...preview, subtype: undefined, description: 'Object', properties: extras };
    return extras.length > 0 ? `${description} ${showPreview(rest, redactor)}` : description;
  }
  if (type !== 'object' || (subtype && !isList && !entries)) return description;

  const field = (key: string | undefined, valueType: string, shown: string): string =>
    valueType !== 'boolean' && shown !== 'null' && shown !== 'undefined' && redactor.hides(key, shown)
      ? `'${MASK}'`
      : shown;

  const parts = entries
    ? entries.map(({ key, value }) => {
        const shown = field(key?.description, value.type, showPreview(value, redactor));
        return key ? `${showPreview(key, redactor)} => ${shown}` : shown;
      })
    : properties.map(({ name, type: valueType, value = '', valuePreview }, index) => {
        if (isList && isNamedByPrevious(properties, index, redactor)) return `'${MASK}'`;
        const shown = valuePreview
          ? showPreview(valuePreview, redactor)
          : valueType === 'string'
            ? showString(value, redactor)
            : value || valueType;
        return isList && /^\d+$/.test(name) ? shown : `${name}: ${field(name, valueType, shown)}`;
      });
  const body = [...parts, ...(overflow ? ['…'] : [])].join(', ');
  const prefix = description === 'Object' || subtype === 'array' ? '' : `${description} `;
  const [open, close] = isList ? '[]' : '{}';
  return body ? `${prefix}${open} ${body} ${close}` : `${prefix}${open}${close}`;
}

/** In a list of headers, or in a pair of a name and its value. */
function isNamedByPrevious(items: PropertyPreview[], index: number, redactor: Redactor): boolean {
  const [name, value] = [items[index - 1], items[index]].map((item) => item?.value ?? item?.valuePreview?.description);
  const isPair = items.length === 2 && items[1]?.type === 'object' && value !== 'null';
  return redactor.isHeaderValue(name, value) || (isPair && redactor.hides(name, value));
}

function showString(text: string, redactor: Redactor): string {
  // The tail of a shortened string could be a secret whose name was in the part that is gone.
  const kept = isShortened(text) ? text.replace(/….*/s, '…') : text;
  return `'${redactor.text(kept)}'`;
}
