const EUROS = { tea: 4, cake: 6 };
const RATES = { EUR: 1, SEK: 11 };
const known = new Map();

exports.priceOf = (item, currency) => {
  const price = known.get(item) ?? EUROS[item] * RATES[currency];
  known.set(item, price);
  return price;
};
