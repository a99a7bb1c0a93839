goal: Which region sold most last quarter?
assumptions:
  - Revenue is after discounts and returns.
inputs:
  orders: orders.csv
steps:
  - id: totals
    title: Add up revenue by region
    kind: sql
    needs: [orders]
    code: |
      SELECT region, count(*) AS orders, round(sum(revenue), 2) AS revenue
      FROM orders
      GROUP BY region
      ORDER BY revenue DESC
    checks:
      - title: The regions add up to the file's total
        sql: SELECT abs((SELECT sum(revenue) FROM result) - (SELECT sum(revenue) FROM orders)) < 0.01
  - id: best
    title: Pick the top region
    kind: sql
    needs: [totals]
    code: |
      SELECT region, revenue, revenue / sum(revenue) OVER () AS share
      FROM totals
      ORDER BY revenue DESC
      LIMIT 1
  - id: spread
    title: Measure how order sizes vary
    kind: python
    needs: [orders]
    code: |
      low, median, high = orders.revenue.quantile([0.25, 0.5, 0.75])
      result = {"low": low, "median": median, "high": high}
  - id: chart
    title: Draw revenue by region
    kind: chart
    needs: [totals]
    code: {type: bar, x: region, y: revenue, title: Revenue by region}
report: |
  **{{ best.region }}** sold most: {{ best.revenue:,.2f }}, or {{ best.share:.1% }} of all revenue.

  {{ chart }}

  {{ totals }}

  The median order was {{ spread.median:,.2f }}, with quartiles of {{ spread.low:,.2f }} and {{ spread.high:,.2f }}.
