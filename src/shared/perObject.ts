/** Makes a value for an object at the first ask, and keeps it for as long as that object lives. */
export function perObject<Key extends object, Value>(create: (key: Key) => Value): (key: Key) => Value {
  const values = new WeakMap<Key, Value>();
  return (key) => (values.has(key) ? values : values.set(key, create(key))).get(key) as Value;
}
