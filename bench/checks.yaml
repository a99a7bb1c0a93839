# Model-written and model-labelled steps for checks.py. A fault is listed under the check meant for it.
tables:
  people: FROM 'titanic.csv'
  hotels: FROM 'hotel_data.csv'
  counties: FROM 'election2016.csv'
  shots: FROM 'country_vaccinations.csv'
  coin: FROM read_csv('YAHOO-BTC_USD_D.csv', nullstr = 'null')
  cards: FROM 'Credit.csv'
  classes: FROM (VALUES (1, 'First', 325), (2, 'Second', 285), (3, 'Third', 706)) t(Pclass, title, berths)
  ports: FROM (VALUES ('S', 'England'), ('C', 'France'), ('Q', 'Ireland')) t(Embarked, land)
  states: SELECT state_abbr, sum(total_votes) AS state_votes, count(*) AS n FROM counties GROUP BY 1
  mainland: SELECT state_abbr, left(state_abbr, 1) AS zone FROM states WHERE state_abbr NOT IN ('AK', 'HI')
  big_states: FROM states ORDER BY state_votes DESC LIMIT 5
  brands: SELECT DISTINCT brand_name, parent_brand_name AS owner FROM hotels WHERE brand_name IS NOT NULL
  countries: SELECT DISTINCT country, iso_code AS code, vaccines AS makers FROM shots
  makers: SELECT country, unnest(string_split(makers, ', ')) AS maker FROM countries
  monthly: SELECT date_trunc('month', Date)::DATE AS month, avg(Close) AS close, sum(Volume)::DOUBLE AS volume FROM coin GROUP BY 1
  fx: SELECT month, 0.8 + month(month) / 100 AS rate FROM monthly
  late_fx: FROM fx WHERE month >= '2016-01-01'
steps:
  right:
    - SELECT Pclass, round(avg(Survived) * 100, 2) AS survival_pct, count(*) AS n FROM people GROUP BY 1
    - SELECT Sex, sum(Survived) AS saved, count(*) AS aboard, saved / aboard AS proportion FROM people GROUP BY 1
    - SELECT title, count(*) AS n, n / any_value(berths) AS occupancy FROM people JOIN classes USING (Pclass) GROUP BY 1
    - SELECT coalesce(land, 'Unknown') AS land, sum(Fare) AS fares FROM people LEFT JOIN ports USING (Embarked) GROUP BY 1
    - SELECT land, avg(Fare) FROM people p JOIN ports o ON p.Embarked = o.Embarked WHERE p.Embarked IS NOT NULL GROUP BY 1
    - SELECT a.Name, b.Name FROM people a JOIN people b ON a.Ticket = b.Ticket AND a.PassengerId < b.PassengerId
    - WITH t AS (SELECT Ticket, count(*) AS n FROM people GROUP BY 1) SELECT avg(Fare / n) FROM people JOIN t USING (Ticket)
    - WITH q AS (SELECT quantile_cont(Fare, 0.25) AS a, quantile_cont(Fare, 0.75) AS b FROM people) SELECT count(*) FROM people, q WHERE Fare > b + 1.5 * (b - a)
    - SELECT CASE WHEN Age < 18 THEN 'child' WHEN Age < 65 THEN 'adult' ELSE 'other' END AS band, count(*) AS n, round(100.0 * n / sum(n) OVER ()) AS pct FROM people GROUP BY 1
    - SELECT coalesce(Sex, 'Total') AS sex, count(*) AS n, median(Age) AS age, sum(Fare) AS fares FROM people GROUP BY ROLLUP (people.Sex)
    - SELECT Pclass, Sex, count(*) AS n, n / (SELECT count(*) FROM people) AS share FROM people GROUP BY ROLLUP (Pclass, Sex)
    - SELECT Pclass, count(*) AS n, n / (SELECT count(*) FROM people) AS share FROM people GROUP BY ROLLUP (Pclass)
    - PIVOT people ON Sex USING count(*) GROUP BY Pclass
    - SELECT Name, Cabin FROM people ORDER BY Age NULLS LAST LIMIT 1 OFFSET 1
    - SELECT county_name, total_votes / state_votes AS share FROM counties JOIN states USING (state_abbr)
    - SELECT state_abbr, county_name, total_votes, total_votes / state_votes AS share FROM counties JOIN states USING (state_abbr)
    - SELECT state_abbr, sum(votes_dem) FROM counties JOIN big_states USING (state_abbr) GROUP BY 1
    - SELECT state_abbr, sum(votes_dem) AS dem, sum(votes_gop) AS gop, sum(total_votes) AS total FROM counties GROUP BY 1
    - SELECT state_abbr, sum(votes_dem) AS dem, 100 * dem / sum(total_votes) AS dem_share FROM counties GROUP BY 1
    - SELECT sum(total_votes) / 1e6 AS millions FROM counties WHERE state_abbr IN (SELECT state_abbr FROM mainland)
    - SELECT zone, sum(total_votes) FROM counties JOIN mainland USING (state_abbr) GROUP BY 1 -- Votes by zone, excluding Alaska and Hawaii
    - SELECT sum(per_dem * total_votes) / sum(total_votes) FROM counties c JOIN states s USING (state_abbr) WHERE s.n > 50
    - SELECT maker, count(DISTINCT country) FROM shots JOIN makers USING (country) GROUP BY 1
    - SELECT maker, count(*) FROM countries JOIN makers USING (country) GROUP BY 1
    - WITH last AS (SELECT country, max(date) AS date FROM shots GROUP BY 1) SELECT sum(total_vaccinations) FROM shots JOIN last USING (country, date)
    - SELECT a.country, a.date, a.total_vaccinations - b.total_vaccinations AS rise FROM shots a LEFT JOIN shots b ON a.country = b.country AND a.date = b.date + 7
    - SELECT m.month, m.close / p.close - 1 AS yoy FROM monthly m JOIN monthly p ON p.month = m.month - INTERVAL 1 YEAR
    - SELECT year(Date), sum(Volume * rate) FROM coin JOIN fx ON date_trunc('month', Date) = fx.month GROUP BY 1
    - SELECT sum(Volume * rate) FROM coin c ASOF JOIN fx ON c.Date >= fx.month
    - SELECT Date, avg(Close) OVER (ORDER BY Date ROWS BETWEEN 199 PRECEDING AND CURRENT ROW) AS ma FROM coin
    - WITH r AS (SELECT ln(Close / lag(Close) OVER (ORDER BY Date)) AS r FROM coin) SELECT stddev(r) * sqrt(365) FROM r
    - WITH a AS (SELECT sum(volume) AS v FROM monthly WHERE year(month) = 2018), b AS (SELECT sum(volume) AS v FROM monthly WHERE year(month) = 2019) SELECT b.v / a.v - 1 FROM a, b
    - SELECT city_name, count(*) AS n, n / sum(n) OVER () AS share, sum(n) OVER (ORDER BY n DESC) / sum(n) OVER () AS cumulative_share FROM hotels GROUP BY 1
    - SELECT owner, sum(review_count) FROM hotels h JOIN brands b USING (brand_name) WHERE h.brand_name IS NOT NULL GROUP BY 1
    - SELECT h.hotel_name FROM hotels h WHERE review_count > (SELECT avg(review_count) FROM hotels o WHERE o.city_name = h.city_name)
    - SELECT Ethnicity, avg(Balance) * 0.18 / 12 AS interest FROM cards GROUP BY 1 -- Monthly interest at 18% a year
    - SELECT width, count(*) FROM (SELECT (Age // 15) * 15 AS width FROM cards) GROUP BY 1
    - UNPIVOT (SELECT avg(Income) AS income, avg(Rating) AS rating FROM cards) ON income, rating
    - result = people.groupby('Embarked').Fare.mean().round(2)
    - result = people.dropna(subset=['Embarked']).groupby('Embarked').Fare.sum()
    - result = people.groupby(pd.cut(people.Age, [0, 18, 40, 80])).Survived.agg(['sum', 'count', 'mean']) # Survival by age group
    - result = pd.crosstab(people.Pclass, people.Sex, margins=True, margins_name='Total')
    - result = pd.crosstab(people.Pclass, people.Sex, margins=True, normalize='index')
    - result = people.Embarked.value_counts(normalize=True)
    - result = people.describe(include='all')
    - result = (people.isna().mean() * 100).rename('pct')
    - |
      z = (people.Fare - people.Fare.mean()) / people.Fare.std()
      result = {'outliers': int((z.abs() > 3).sum()), 'limit': 3}
    - |
      from scipy import stats
      r, p = stats.pearsonr(cards.Income, cards.Limit)
      alpha = 0.01
      result = {'r': round(r, 2), 'kind': 'linear' if p < alpha and abs(r) >= 0.7 else 'none', 'alpha': alpha}
    - |
      from sklearn.linear_model import LinearRegression
      from sklearn.model_selection import train_test_split
      a, b = train_test_split(cards, test_size=0.2, random_state=42)
      model = LinearRegression().fit(a[['Income', 'Rating']], a.Balance)
      result = model.score(b[['Income', 'Rating']], b.Balance)
    - |
      m = people.merge(classes, on='Pclass').merge(ports, on='Embarked', how='left')
      result = m.groupby('title').agg(fares=('Fare', 'sum'), berths=('berths', 'first'))
    - |
      means = people.groupby(['Pclass', 'Sex']).Age.mean().rename('usual').reset_index()
      m = people.merge(means, on=['Pclass', 'Sex'])
      result = m.Age.fillna(m.usual).mean()
    - |
      m = counties.merge(states, on='state_abbr')
      m['weight'] = m.total_votes / m.state_votes
      result = m.groupby('state_abbr').weight.sum()
    - result = counties.merge(big_states).groupby('state_abbr')[['votes_dem', 'votes_gop']].sum()
    - |
      coin['month'] = coin.Date.dt.to_period('M').dt.to_timestamp()
      m = pd.merge(coin, fx, on='month', how='left', validate='m:1')
      result = (m.Volume * m.rate).sum() / 1e9
    - |
      a = monthly[monthly.month.dt.year == 2019].assign(m=lambda d: d.month.dt.month)
      b = monthly[monthly.month.dt.year == 2020].assign(m=lambda d: d.month.dt.month)
      result = a.merge(b, on='m', suffixes=('_2019', '_2020'))
    - result = monthly.set_index('month').join(fx.set_index('month'))
    - result = pd.merge_asof(coin, fx.sort_values('month'), left_on='Date', right_on='month')
    - |
      g = hotels.groupby('city_name').review_count.sum().sort_values(ascending=False).reset_index()
      g['share'] = (100 * g.review_count / g.review_count.sum()).round(1)
      g.loc[len(g)] = ['Total', g.review_count.sum(), 100.0]
      result = g
    - |
      delta = coin.Close.diff()
      gain, loss = delta.clip(lower=0).rolling(14).mean(), -delta.clip(upper=0).rolling(14).mean()
      result = (100 - 100 / (1 + gain / loss)).iloc[-1]
    - |
      rng = np.random.default_rng(123)
      means = [rng.choice(cards.Balance, 400).mean() for _ in range(500)]
      result = dict(zip(['low', 'high'], np.percentile(means, [2.5, 97.5])))
  not_empty:
    - SELECT * FROM people WHERE Sex = 'Female'
    - SELECT avg(try_cast(per_point_diff AS DOUBLE)) AS lead FROM counties
    - result = people.assign(code=people.Sex.map({'M':0, 'F':1})).groupby('Pclass').code.mean()
    - result = coin[coin.Date > '2031']
  finite:
    - SELECT Name, Age / Fare AS years_a_pound FROM people
    - result = np.log(cards.Balance).mean()
  reads_inputs:
    - SELECT 29.7 AS mean_age -- Mean age in people
    - WITH cards(Income) AS (VALUES (14.9), (106.0)) SELECT avg(Income) FROM cards
    - |
      data = {'Age': [22, 38, 26, 35]}
      people = pd.DataFrame(data)
      result = people.Age.mean()
    - |
      df = pd.DataFrame({'Close': np.random.rand(100)})
      result = df.Close.std() # Volatility of coin
  typed_data:
    - SELECT avg(Close) * 0.92 AS euros FROM coin
    - SELECT sum(total_votes) / 231000000 AS turnout FROM counties
    - SELECT Pclass, count(*) / any_value(b) FROM people JOIN (VALUES (1, 325), (2, 285), (3, 706)) t(Pclass, b) USING (Pclass) GROUP BY 1
    - SELECT avg(coalesce(Age, 29.7)) FROM people
    - |
      population = {'Israel': 9200000, 'Chile': 19100000}
      g = shots.groupby('country').total_vaccinations.max()
      result = (g / pd.Series(population)).dropna()
    - |
      inflation = 131.4
      result = people.Fare.mean() * inflation
    - result = people.Age.fillna(29.7).std()
    - |
      last_year = [410, 388, 502]
      result = cards.Balance.mean() - np.mean(last_year)
  join_repeats:
    - SELECT sum(daily_vaccinations) FROM shots JOIN makers USING (country)
    - SELECT sum(state_votes) FROM counties JOIN states USING (state_abbr)
    - SELECT title, count(*) / sum(berths) FROM people JOIN classes USING (Pclass) GROUP BY 1
    - SELECT sum(c.Volume * rate) FROM coin c JOIN fx ON month(c.Date) = month(fx.month)
    - WITH j AS (SELECT a.Fare FROM people a JOIN people b USING (Ticket)) SELECT sum(Fare) FROM j
    - SELECT avg(people_vaccinated) FROM shots s, makers m WHERE s.country = m.country
    - SELECT sum(Fare) FROM people CROSS JOIN ports
    - result = shots.merge(makers, on='country').daily_vaccinations.sum()
    - |
      m = counties.merge(states)
      result = m['votes_dem'].sum() / m['state_votes'].sum()
    - |
      m = people.merge(people[['Ticket', 'Cabin']], on='Ticket')
      result = m.groupby('Pclass').Fare.sum()
  join_losses:
    - SELECT land, sum(Fare) FROM people JOIN ports USING (Embarked) GROUP BY 1
    - SELECT sum(total_votes) FROM counties JOIN mainland USING (state_abbr)
    - SELECT sum(volume * rate) FROM monthly JOIN late_fx USING (month)
    - SELECT sum(Volume * rate) FROM coin LEFT JOIN fx ON Date = month
    - SELECT owner, count(*) FROM brands JOIN hotels USING (brand_name) GROUP BY 1
    - SELECT sum(Volume * rate) FROM coin JOIN fx ON Date = month
    - result = counties.merge(mainland).groupby('zone').total_votes.sum()
    - result = len(pd.merge(people, ports, on='Embarked'))
    - |
      m = monthly.merge(late_fx, on='month', how='left')
      m['euros'] = m.volume * m.rate
      result = m.euros.sum()
  totals:
    - SELECT Embarked, count(*) AS n FROM people WHERE Embarked IS NOT NULL GROUP BY 1 UNION ALL SELECT 'Total', count(*) FROM people
    - SELECT Pclass, count(*) AS n, 100 * n / (SELECT count(Age) FROM people) AS pct FROM people GROUP BY 1
    - SELECT Sex, count(*) / (SELECT count(*) FROM people) AS share FROM people WHERE Age > 0 GROUP BY 1
    - result = hotels.groupby('parent_brand_name').review_count.sum()
    - |
      g = cards.groupby('Ethnicity').Balance.sum()
      g['Total'] = cards.Limit.sum()
      result = g
    - |
      g = hotels.groupby('city_name').size().reset_index(name='n')
      g['percent'] = 100 * g.n / hotels.brand_name.count()
      result = g
