# 虚构的示例材料。 Invented sample material.
goal: 净资产800万元的机构是合格投资者吗？
parameters:
  net_assets: {value: 800, description: 该机构的净资产，单位为万元}
inputs:
  rules: rules.md
steps:
  - id: found
    title: 查找对机构的要求
    kind: lookup
    needs: [rules]
    code: 机构 合格投资者 净资产
  - id: answer
    title: 从条文中读出门槛并比较
    kind: sql
    needs: [found]
    code: |
      SELECT 门槛, if($net_assets >= 门槛, '达到', '未达到') AS 结论
      FROM (
        SELECT try_cast(regexp_extract(quote, '净资产应当不低于(\d+)万元', 1) AS INTEGER) AS 门槛
        FROM found
      )
      WHERE 门槛 IS NOT NULL
    checks:
      - title: 规则中恰有一个净资产门槛
        sql: SELECT count(*) = 1 FROM result
report: |
  该机构**{{ answer.结论 }}**合格投资者的净资产门槛：规则要求不低于{{ answer.门槛:d }}万元{{ found[1] }}，其净资产为{{ net_assets }}万元。
