const FLOODS = {
  pageLogs: (index) => console.log('flood', index, { some: 'fields' }),
  strayNames: (index) => window.api.send(`stray-${index}`, index),
};

/** In one go, as a runaway loop would. Resolves once the main process has had all that the page sent. */
window.flood = async (kind, count) => {
  for (let index = 0; FLOODS[kind] && index < count; index++) FLOODS[kind](index);
  await window.api.invoke('work', { number: -1 });
};
