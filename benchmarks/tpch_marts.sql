-- TPC-H's marts from the generator's Parquet files in the current folder, with no load, test or publication.
create schema marts;
use marts;

create temp view nations as
select n_nationkey, n_name as nation_name, r_name as region_name
from 'nation.parquet' join 'region.parquet' on n_regionkey = r_regionkey;

create table dim_customers as
select
    c_custkey as customer_key, c_name as customer_name, c_mktsegment as market_segment,
    c_acctbal::decimal(12, 2) as account_balance, nation_name, region_name
from 'customer.parquet' left join nations on c_nationkey = n_nationkey;

create table dim_suppliers as
select
    s_suppkey as supplier_key, s_name as supplier_name, s_acctbal::decimal(12, 2) as account_balance,
    nation_name, region_name
from 'supplier.parquet' left join nations on s_nationkey = n_nationkey;

create table dim_parts as
select
    p_partkey as part_key, p_name as part_name, p_mfgr as manufacturer, p_brand as brand, p_type as part_type,
    p_size::bigint as part_size, p_container as container, p_retailprice::decimal(12, 2) as retail_price,
    coalesce(stock, 0)::bigint as available_quantity
from 'part.parquet'
left join (select ps_partkey, sum(ps_availqty) as stock from 'partsupp.parquet' group by all) on p_partkey = ps_partkey;

create table fct_order_items as
select
    l_orderkey as order_key, l_linenumber::bigint as line_number, l_partkey as part_key, l_suppkey as supplier_key,
    o_custkey as customer_key, o_orderdate as order_date, l_shipdate as ship_date, l_commitdate as commit_date,
    l_receiptdate as receipt_date, l_shipmode as ship_mode, l_returnflag as return_flag, l_linestatus as line_status,
    l_quantity::decimal(12, 2) as quantity, l_extendedprice::decimal(12, 2) as extended_price,
    l_discount::decimal(4, 2) as discount_rate, l_tax::decimal(4, 2) as tax_rate,
    (extended_price * (1 - discount_rate))::decimal(18, 4) as discounted_amount
from 'lineitem.parquet' join 'orders.parquet' on l_orderkey = o_orderkey;

create table fct_orders as
select
    o_orderkey as order_key, o_custkey as customer_key, o_orderdate as order_date, o_orderstatus as order_status,
    o_orderpriority as order_priority, o_totalprice::decimal(12, 2) as total_price,
    coalesce(gross, 0)::decimal(18, 2) as gross_amount, coalesce(net, 0)::decimal(18, 4) as discounted_amount
from 'orders.parquet'
left join (
    select order_key, sum(extended_price) as gross, sum(discounted_amount) as net from fct_order_items group by all
) as lines on o_orderkey = lines.order_key;

create table dim_dates as
select
    moment::date as date_day, year(moment) as year_number, quarter(moment) as quarter_number,
    month(moment) as month_number, date_trunc('month', moment)::date as month_date, isodow(moment) as weekday_number
from (
    select unnest(generate_series(min(order_date), greatest(max(receipt_date), max(commit_date)), interval 1 day)) as moment
    from fct_order_items
);

create table agg_revenue as
select
    date_trunc('month', order_date)::date as month_date, region_name, nation_name, market_segment,
    count(*) as order_count, sum(gross_amount)::decimal(24, 2) as gross_amount,
    sum(discounted_amount)::decimal(24, 4) as discounted_amount
from fct_orders join dim_customers using (customer_key) group by all;

create table agg_discounts as
select
    date_trunc('month', order_date)::date as month_date, region_name, discount_rate, count(*) as line_count,
    sum(extended_price)::decimal(24, 2) as gross_amount,
    sum(extended_price - discounted_amount)::decimal(24, 4) as discount_amount
from fct_order_items join dim_customers using (customer_key) group by all;

create table agg_late_shipments as
select
    date_trunc('month', order_date)::date as month_date, region_name, ship_mode, count(*) as line_count,
    count(*) filter (receipt_date > commit_date) as late_line_count,
    sum(greatest(receipt_date - commit_date, 0))::bigint as late_days
from fct_order_items join dim_customers using (customer_key) group by all;
