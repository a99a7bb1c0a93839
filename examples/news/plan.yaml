# Sample material. On the sample web, every story is invented and the last query fails.
goal: Today's news on shipping, energy and currencies
steps:
  - id: news
    title: Search today's news
    kind: search
    code: |
      recent: day
      container shipping news
      energy prices news
      currency markets news
report: "{{ news }}"
