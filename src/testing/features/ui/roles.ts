/** What a person operates, and needs a name for. */
export const CONTROL_ROLES = [
  ...['button', 'link', 'checkbox', 'radio', 'switch', 'tab', 'menuitem', 'menuitemcheckbox', 'menuitemradio'],
  ...['textbox', 'searchbox', 'combobox', 'slider', 'spinbutton'],
];

export const PICKER_ROLES = ['color', 'date-field', 'time-field'];
