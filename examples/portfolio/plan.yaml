# Invented sample material.
goal: Rebalance a 1.5 million portfolio for a recession
assumptions:
  - Trading costs and tax are left out.
  - Holdings keep their proportions within each asset class.
parameters:
  gold_share: {value: 0.05, description: The share of the portfolio to hold in gold}
inputs:
  holdings: holdings.csv
  profile: client_profile.md
steps:
  - id: agreed
    title: Look up the client's limits
    kind: lookup
    needs: [profile]
    code: limits on equities and cash in a recession
  - id: limits
    title: Read the limits from the profile's words
    kind: sql
    needs: [agreed]
    code: |
      SELECT
        max(try_cast(regexp_extract(quote, 'no more than (\d+)%', 1) AS INTEGER)) / 100 AS most_equities,
        max(try_cast(replace(regexp_extract(quote, 'At least ([\d,]+)', 1), ',', '') AS INTEGER)) AS least_cash
      FROM agreed
    checks:
      - title: Both limits were found
        sql: SELECT most_equities IS NOT NULL AND least_cash IS NOT NULL FROM result
  - id: trades
    title: Work out the trades
    kind: python
    needs: [holdings, limits]
    code: |
      now = holdings.groupby("asset_class")["value"].sum()
      target = now.astype(float)
      target["Equities"] = min(now["Equities"], limits.most_equities[0] * now.sum())
      target["Cash"] = max(now["Cash"], limits.least_cash[0])
      target["Gold"] = params["gold_share"] * now.sum()
      target["Bonds"] = now.sum() - target.drop("Bonds").sum()

      result = holdings[["holding", "asset_class"]].assign(before=holdings["value"])
      result["after"] = (result["before"] * result["asset_class"].map(target / now)).round(2)
      result["trade"] = result["after"] - result["before"]
    checks:
      - title: The new amounts add up to the portfolio's value
        sql: SELECT abs((SELECT sum(after) FROM result) - (SELECT sum(value) FROM holdings)) < 0.05
      - title: Equities and cash are within the client's limits
        sql: |
          SELECT sum(after) FILTER (asset_class = 'Equities') <= max(most_equities) * sum(after) + 0.05
            AND sum(after) FILTER (asset_class = 'Cash') >= max(least_cash) - 0.05
          FROM result, limits
      - title: No property is sold, and nothing is borrowed
        sql: SELECT bool_and(after >= 0 AND (asset_class <> 'Property' OR trade >= 0)) FROM result
  - id: mix
    title: Add up each asset class
    kind: sql
    needs: [trades]
    code: |
      SELECT asset_class, round(sum(before)) AS before, round(sum(after)) AS after
      FROM trades
      GROUP BY asset_class
      ORDER BY after DESC
  - id: chart
    title: Draw the mix before and after
    kind: chart
    needs: [mix]
    code: {type: bar, x: asset_class, y: [before, after], title: Value by asset class}
report: |
  Hold {{ mix[asset_class="Equities"].after:,.0f }} in equities and {{ mix[asset_class="Cash"].after:,.0f }} in cash. The client allows at most {{ limits.most_equities:.0% }} in equities in a recession, needs {{ limits.least_cash:, }} in cash, and cannot sell the property fund {{ agreed[1] }}.

  With {{ gold_share:.0% }} in gold, that leaves {{ mix[asset_class="Bonds"].after:,.0f }} for bonds.

  {{ chart }}

  {{ trades }}
