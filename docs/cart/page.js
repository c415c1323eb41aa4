const show = (text) => (document.querySelector('#total').textContent = text);
const showFailure = () => show('Something went wrong.');

document.querySelector('#tea').onclick = () => window.cart.add('tea').catch(showFailure);
document.querySelector('#kronor').onclick = () => window.cart.setCurrency('SEK').catch(showFailure);
window.cart.onChanged((total, currency) => show(`${total} ${currency}`));
