// One report for each region in includes/shop.js.
for (const region of Object.keys(shop.regions)) {
  publish(`top_products_${region}`, {
    type: "table",
    schema: "reports",
    description: `The ten products that sell best in the ${region} region.`,
    tags: ["weekly", "published"]
  }).query(
    (ctx) => `
select
  products.product_name,
  products.category,
  sum(items.quantity) as units,
  sum(items.amount) as gross_amount
from ${ctx.ref("orders")} as orders
join ${ctx.ref("customers")} as customers on customers.customer_id = orders.customer_id
join ${ctx.ref("stg_order_items")} as items on items.order_id = orders.order_id
join ${ctx.ref("stg_products")} as products on products.product_id = items.product_id
where customers.region = '${region}'
group by products.product_name, products.category
order by gross_amount desc, product_name
limit 10`
  );
}
