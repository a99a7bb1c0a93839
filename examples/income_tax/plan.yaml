# 虚构的示例材料。 Invented sample material.
goal: 北京个人所得税筹划：三个案例、建议与风险
assumptions:
  - 三个案例都只有工资薪金收入，且尚未缴存个人养老金。
inputs:
  policy: policy.md
  cases: cases.csv
steps:
  - id: rates
    title: 查找税率表
    kind: lookup
    needs: [policy]
    code: 税率表 级数 速算扣除数
  - id: allowance
    title: 查找基本减除费用
    kind: lookup
    needs: [policy]
    code: 基本减除费用
  - id: pension
    title: 查找个人养老金的规定
    kind: lookup
    needs: [policy]
    code: 养老金账户 限额 领取
  - id: risks
    title: 查找申报风险
    kind: lookup
    needs: [policy]
    code: 申报风险 虚报 凭证
  - id: brackets
    title: 从政策原文中读出各级税率
    kind: python
    needs: [rates]
    code: |
      row = r"\| (?:不超过\d+|超过(\d+))元[^|]*\| (\d+)% \| (\d+) \|"
      found = rates.quote.str.extractall(row).fillna("0").astype(int).drop_duplicates()
      result = pd.DataFrame({"下限": found[0], "税率": found[1] / 100, "速算扣除数": found[2]})
      result = result.reset_index(drop=True)
    checks:
      - title: 税率表从零开始，且相邻两级在分界处税额相同
        sql: |
          SELECT min(下限) = 0 AND bool_and(abs(差额) < 0.01)
          FROM (
            SELECT 下限, 下限 * (税率 - lag(税率) OVER w) - (速算扣除数 - lag(速算扣除数) OVER w) AS 差额
            FROM result WINDOW w AS (ORDER BY 下限)
          )
  - id: limits
    title: 从政策原文中读出扣除标准
    kind: sql
    needs: [allowance, pension]
    code: |
      SELECT
        (SELECT max(try_cast(regexp_extract(quote, '基本减除费用(\d+)元', 1) AS INTEGER)) FROM allowance) AS 基本减除费用,
        (SELECT max(try_cast(regexp_extract(quote, '每年在(\d+)元的限额', 1) AS INTEGER)) FROM pension) AS 养老金限额
    checks:
      - title: 两项标准都已找到
        sql: SELECT 基本减除费用 > 0 AND 养老金限额 > 0 FROM result
  - id: tax
    title: 计算三个案例的税额
    kind: python
    needs: [cases, brackets, limits]
    code: |
      def bracket(income):
          return brackets[brackets.下限 < max(income, 1)].sort_values("下限").iloc[-1]

      def due(income):
          return round(max(income, 0) * bracket(income).税率 - bracket(income).速算扣除数, 2)

      taxable = cases.全年收入 - limits.基本减除费用[0] - cases.三险一金 - cases.专项附加扣除
      result = pd.DataFrame({
          "案例": cases.案例,
          "应纳税所得额": taxable,
          "税率（%）": [round(bracket(income).税率 * 100) for income in taxable],
          "速算扣除数": [bracket(income).速算扣除数 for income in taxable],
          "应纳税额": taxable.map(due),
          "缴满养老金可少缴": taxable.map(due) - (taxable - limits.养老金限额[0]).map(due),
      })
    checks:
      - title: 速算的税额与逐级累加的税额一致
        sql: |
          WITH 级差 AS (SELECT 下限, 税率 - lag(税率, 1, 0) OVER (ORDER BY 下限) AS 增幅 FROM brackets)
          SELECT bool_and(
            abs(应纳税额 - (SELECT sum(greatest(应纳税所得额 - 下限, 0) * 增幅) FROM 级差)) < 0.01
          ) FROM result
report: |
  ## 政策

  全年收入减去基本减除费用{{ limits.基本减除费用:, }}元和各项扣除，即为应纳税所得额；余额为负数时不纳税{{ allowance[1] }}。税额按税率表计算{{ rates[1] }}。

  ## 三个案例

  {{ tax }}

  ## 建议

  - 个人养老金每年最多可扣除{{ limits.养老金限额:, }}元{{ pension[1] }}。上表最后一列是缴满后当年少缴的税款，税率越高越值得缴存。
  - 本来不必纳税的人缴存后不会少缴税，领取时反而要计税{{ pension[1] }}。

  ## 风险

  - 养老金账户一般到退休后才能领取，不宜放入近期要用的钱{{ pension[1] }}。
  - 住房租金与房贷利息不能同年扣除；凭证须留存备查，虚报要补税并缴滞纳金{{ risks[1] }}。
