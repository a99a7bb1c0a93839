goal: Where did growth come from in the last 12 months?
assumptions:
  - The last 12 months end with the latest month in the file, and are set against the 12 before.
parameters:
  measure:
    description: The file has both gross and net sales. Which should growth be measured in?
    options: [net_sales, gross_sales]
inputs:
  sales: sales.csv
steps:
  - id: periods
    title: Put each sale in its period
    kind: sql
    needs: [sales]
    code: |
      SELECT region, channel,
             CASE $measure WHEN 'net_sales' THEN net_sales ELSE gross_sales END AS amount,
             date_diff('month', date, max(date) OVER ()) < 12 AS recent
      FROM sales
      QUALIFY date_diff('month', date, max(date) OVER ()) < 24
  - id: overall
    title: Compare the two periods
    kind: sql
    needs: [periods]
    code: |
      SELECT sum(amount) FILTER (NOT recent) AS earlier,
             sum(amount) FILTER (recent) AS latest,
             latest - earlier AS growth,
             growth / earlier AS rate
      FROM periods
  - id: parts
    title: Split growth by region and channel
    kind: sql
    needs: [periods, overall]
    code: |
      SELECT region, channel,
             round(sum(CASE WHEN recent THEN amount ELSE -amount END), 2) AS growth
      FROM periods
      GROUP BY region, channel
      ORDER BY growth DESC
    checks:
      - title: The parts add up to the overall growth
        sql: SELECT abs((SELECT sum(growth) FROM result) - (SELECT growth FROM overall)) < 0.05
  - id: leader
    title: Find the largest source of growth
    kind: sql
    needs: [parts]
    code: SELECT * FROM parts ORDER BY growth DESC LIMIT 1
  - id: chart
    title: Draw growth by region and channel
    kind: chart
    needs: [parts]
    code: {type: bar, x: region, y: growth, color: channel, title: Growth by region and channel}
report: |
  Measured in {{ measure }}, sales went from {{ overall.earlier:,.0f }} to {{ overall.latest:,.0f }}, a change of **{{ overall.rate:+.1% }}**.

  The largest source of growth was **{{ leader.region }}, {{ leader.channel }}**, which added {{ leader.growth:,.0f }}.

  {{ chart }}

  {{ parts }}
