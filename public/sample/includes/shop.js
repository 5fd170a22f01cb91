/** Sales regions, with the ISO codes of their countries. Each gets its own report. */
const regions = {
  europe: ["DE", "FR", "GB", "NL"],
  americas: ["BR", "CA", "US"],
  asia_pacific: ["AU", "JP", "SG"]
};

/** SQL for the region of a country code. */
function regionOf(country) {
  const cases = Object.entries(regions).map(
    ([region, codes]) => `when ${country} in ('${codes.join("', '")}') then '${region}'`
  );
  return `case\n    ${cases.join("\n    ")}\n    else 'other'\n  end`;
}

/** SQL for an exact amount, from the whole cents that the storefront records. */
function fromCents(cents) {
  return `cast(${cents} as numeric) / 100`;
}

/** Descriptions of the columns that the candidate and the published orders share. */
const orderColumns = {
  order_id: "The storefront's order number",
  customer_id: "Who placed the order",
  order_date: "The day it was placed, in the shop's time zone",
  units: "How many items it holds",
  net_amount: "What the items cost, less the discount"
};

module.exports = { regions, regionOf, fromCents, orderColumns };
