# Sixty requests, written and labelled by a model before it had read the planner's prompt.
#
#   reply  Small talk, or a general question that needs no file, search or computation.
#   quick  A few read-only queries or lookups over the analyst's own files answer it.
#   plan   It needs the web, Python, a chart or several stages, or it ends in advice or a decision.
#
# Files are relative to examples/.
files:
  sales: [sales.csv]
  orders: [orders.csv]
  holdings: [portfolio/holdings.csv]
  portfolio: [portfolio/holdings.csv, portfolio/client_profile.md]
  profile: [portfolio/client_profile.md]
  rules: [fund_rules/rules.md]
  policy: [income_tax/policy.md]
  tax: [income_tax/policy.md, income_tax/cases.csv]
  notes: [industry_study/company_notes.md]

reply:
  - task: Good morning!
  - task: What kinds of things can you help me with?
  - task: What is the difference between a mean and a median?
  - task: Who am I talking to?
  - task: What does EBITDA stand for?
  - {task: "Thanks, that was all for today.", with: sales}
  - {task: "Hi there, how are you?", with: orders}
  - {task: "In general, why do bond prices fall when interest rates rise? Just the idea.", with: holdings}
  - {task: "Hang on, I am still looking for the other file.", with: profile}
  - {task: "How do you say 'cold storage' in French?", with: notes}
  - task: 你好
  - task: 你都能做些什么？
  - task: 同比和环比有什么区别？
  - task: 今天有点累，给我讲个笑话吧。
  - task: “尽职调查”用英文怎么说？
  - {task: 谢谢，辛苦了！, with: sales}
  - {task: 标准差是什么意思？通俗地解释一下就行。, with: orders}
  - {task: 早上好，在吗？, with: rules}
  - {task: 好的，明白了，明天再聊。, with: tax}
  - {task: 你会说中文吗？, with: holdings}

quick:
  - {task: "How many orders are in this file?", with: orders}
  - {task: "Which product brought in the most revenue?", with: orders}
  - {task: "Total net sales in March 2025?", with: sales}
  - {task: "List the five largest orders by net sales.", with: sales}
  - {task: "Hi! Could you tell me the average number of units per order in the North?", with: orders}
  - {task: "What percentage of the portfolio is held in equities?", with: portfolio}
  - {task: "How much cash does the client need to keep?", with: profile}
  - {task: "When can the property fund be sold?", with: portfolio}
  - {task: "What payback period does the board require?", with: notes}
  - {task: "What is the minimum investment in one fund under these rules?", with: rules}
  - {task: 一共有多少个地区？, with: sales}
  - {task: 线上渠道的净销售额是多少？, with: sales}
  - {task: 按地区列出收入合计。, with: orders}
  - {task: 最大的一笔持仓是什么？, with: holdings}
  - {task: 有没有重复的订单号？, with: sales}
  - {task: 个人投资者要满足什么条件才算合格投资者？, with: rules}
  - {task: 冷静期是多长时间？, with: rules}
  - {task: 这份规则里有没有提到外汇额度？, with: rules}
  - {task: 在北京租房每月可以扣除多少？, with: policy}
  - {task: 哪个案例的全年工资最高？, with: tax}

plan:
  - task: What happened in the oil market today?
  - task: Research the European heat pump industry and recommend whether we should invest.
  - task: Simulate 10,000 paths of a 500,000 pension pot over 25 years and estimate the chance that it runs out.
  - {task: "Forecast net sales for the next six months, with an interval.", with: sales}
  - {task: "Why did sales change between the two years? Break it down by price, volume and mix, and chart it.", with: sales}
  - {task: "Is order size significantly different between regions? Run a proper test.", with: orders}
  - {task: "Which product should we drop?", with: sales}
  - {task: "The client retires in two years. Propose a new allocation and the trades to get there.", with: portfolio}
  - {task: "Compare our notes with what competitors have announced this year, and write a board memo.", with: notes}
  - {task: "Check whether these rules still match the regulator's current ones online, and list the gaps.", with: rules}
  - task: 帮我汇总一下本周人工智能领域的新闻。
  - task: 研究一下国内储能行业，给出三种进入策略并推荐一种。
  - task: 现在人民币兑美元的汇率是多少？
  - {task: 做一份年度销售分析报告，要有趋势图、地区对比和改进建议。, with: sales}
  - {task: 对订单做聚类，并描述每一类的特点。, with: orders}
  - {task: 先清洗数据、找出异常值，再用回归分析折扣对销量的影响。, with: sales}
  - {task: 如果股市下跌三成、利率上升两个百分点，这个组合会怎样？该怎么对冲？, with: portfolio}
  - {task: 算出每个案例的个税，比较缴存个人养老金前后的差别，并给出建议。, with: tax}
  - {task: 根据这份规则设计一套投资者准入审核流程，并评估各环节的合规风险。, with: rules}
  - {task: 我年薪六十万，有两个孩子，请按这份政策帮我做明年的税务筹划。, with: policy}
