export function find<Found extends HTMLElement = HTMLElement>(selector: string, within: ParentNode = document): Found {
  const found = within.querySelector<Found>(selector);
  if (!found) throw new Error(`The page has no ${selector}.`);
  return found;
}

export function onSubmit(form: HTMLElement, listener: () => void): void {
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    listener();
  });
}
