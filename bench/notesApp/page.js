const $ = (selector) => document.querySelector(selector);
const say = (text) => ($('#status').textContent = text);
let dragged;

function addRow({ title }) {
  const row = Object.assign(document.createElement('li'), { draggable: true });
  row.innerHTML = '<label><input type="checkbox"><span></span></label><button>Delete</button>';
  row.querySelector('span').textContent = title;
  row.ondragstart = () => (dragged = row);
  row.ondragover = (event) => event.preventDefault();
  row.ondrop = () => (row.after(dragged), say(`Moved after ${title}`));
  $('#list').append(row);
}

window.listed = window.api.invoke('notes:list').then((notes) => notes.forEach(addRow));
$('form').onsubmit = async (event) => {
  event.preventDefault();
  addRow(await window.api.invoke('notes:add', $('#title').value));
  $('#title').value = '';
};
$('#list').onchange = () => say(`${document.querySelectorAll('li :checked').length} done`);
$('#star').onclick = () => $('#stars').textContent++;
$('#open').onclick = () => $('dialog').showModal();
$('#save').onclick = () => ($('dialog').close(), say(`Theme: ${$('select').value}`));
$('#sync').onclick = () => window.api.invoke('notes:sync').catch((error) => console.error(error.message));
