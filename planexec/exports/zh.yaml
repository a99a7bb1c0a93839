# An export's fixed wording in Chinese. `finished` matches sentences that a report already holds.
labels:
  ": ": "："
  Report: 报告
  Run: 运行
  "Run {}": "运行 {}"
  "Not reviewed: nobody approved a plan": 未经审核：无人批准计划
  Not approved yet: 尚未批准
  "Plan approved by {} on {}": "计划由 {} 于 {} 批准"
  Started by: 发起人
  Approval: 批准
  Wording: 文字
  The report's words are a model's.: 报告文字由模型撰写。
  Input file: 输入文件
  Raw data in this export: 本导出包含的原始数据
  Head of the record: 记录链头哈希
  To check the record: 校验记录
  Record: 记录
  Limits: 局限
  Sources: 来源
  Source: 来源
  Figure: 数字
  Step: 步骤
  Kind: 类型
  Rows: 行数
  Checks: 检查
  Where the figures come from: 数字出处
  How it was worked out: 计算过程
  Assumed: 假设
  "page {}": "第 {} 页"
  "dated {}": "日期 {}"
  "retrieved {}": "获取于 {}"
  Query: 查询
  Python: Python
  Chart: 图表
  Model's own knowledge: 模型自身知识
  Look up in documents: 查阅文档
  Web search: 网络搜索
  Tool: 工具
  no result: 无结果
  "{} passed": "{} 项通过"
  "{} overridden": "{} 项经人工放行"
  unverified: 未核实
  Unverified: 未核实
  The figures marked as unverified could not be traced to a result.: 标为“未核实”的数字无法追溯到任何结果。
  The record does not verify: 记录未通过校验
  Unfinished: 未完成
  This run has no up-to-date report.: 本次运行没有最新的报告。
  "There is no result yet for {}.": "{}尚无结果。"
  "[not available]": "[无法获取]"
  Written by a model: 由模型撰写
  No rows.: 没有数据行。
  No result, parameter or part of the task has this value.: 结果、参数和任务中都没有这个数值。
  It does not match the row named here.: 它与此处提到的行不符。
  It matches no single result, and the sentence does not name one row of a table.: 它不对应任何单个结果，句中也未指明表中的某一行。
  It is in no quote from a source, no result and no part of the task.: 引文、结果和任务中都没有它。
  A model wrote this number; no code computed it.: 这个数字由模型写出，并非代码算得。
  "A quick answer: nobody approved a plan for it.": 快速回答：无人为其批准计划。
  Direct reply: 直接回复
  From the model's own knowledge. No file or source was read.: 来自模型自身知识，未读取任何文件或来源。
  Not revised: 未修改
  Pages not searched: 未检索的页面
  Missing evidence: 缺少的证据
  Nothing that was found answers the task.: 找到的内容均不能回答该任务。
  Nothing found: 未找到内容
  Key claims not checked: 关键论断未经核对
  Only assumed: 仅为假设
  No fact supports any of the key claims.: 没有任何事实支持这些关键论断。
  Strict mode keeps facts from the model.: 严格模式下不向模型提供事实。
  Sources removed: 已删除的来源
  The text named sources that are not among the facts. They were taken out.: 文中提到的部分来源不在已收集的事实之列，已被删除。
  Incomplete search: 搜索不完整
  Facts left out: 未纳入的事实
  Thin evidence: 证据不足
  Skipped: 已跳过
  Overridden check: 人工放行的检查
  Not available: 无法获取
  Not reviewed: 未经审核
  Met: 已满足
  Not met: 未满足
  Not assessed: 未评估
  The model's own knowledge, not evidence: 模型自身知识，并非证据
  Decided: 已决定
  Rows set aside: 未计入的行
  Repeats kept: 保留的重复行
  No model: 未使用模型
  The report's wording is left out, since it was about the old data.: 原报告的文字针对的是旧数据，已略去。
  Wording from last time: 沿用上次的措辞
  Same file: 文件未变
  Table bounds: 表格范围
  Column mapped: 列的对应
  Column type: 列的类型
  Decided earlier: 此前的决定
  The values, tables, chart data and quotations that the report shows. No input files.: 仅含报告中显示的数值、表格、图表数据和引文，不含输入文件。
  Every row of every step's result, which can be rows of the input files. No input files.: 每个步骤结果的全部行，其中可能有输入文件中的行；不含输入文件本身。
  ? Every row of the input tables that steps compute on, and the stored results of steps that called a model, a search or a tool. They are in the folder beside the notebook.
  : 参与计算的输入表的全部行，以及调用模型、搜索或工具的步骤所保存的结果。它们在笔记本旁的文件夹中。
  ? "Everything: the input files, every table and result, and all that was sent to a model or a search engine, with the replies."
  : 全部内容：输入文件、所有表和结果，以及发给模型或搜索引擎的一切内容及其回复。
  ", ": "，"
  "Data in the chart “{}”": "图表“{}”的数据"
  "On the sheet “{}”.": "见工作表“{}”。"
  Sheets: 工作表
  1 row.: 1 行。
  "{} rows.": "{} 行。"
  "Left out: a workbook holds at most {} cells. The bundle has it.": "未收录：工作簿最多容纳 {} 个单元格。完整记录包中有此表。"
  Written by a model. Its figures are unverified.: 由模型撰写，其中的数字未经核实。
  "Too large for one sheet, so it continues on {}.": "一张工作表容纳不下，续见{}。"
  Numbers of over 15 digits, infinities and dates before March 1900 are text.: 超过 15 位的数字、无穷大和 1900 年 3 月以前的日期以文本保存。
  Long texts: 长文本
  "Text too long for a cell continues on “{}”.": "超出单元格长度的文本续见“{}”。"
  ? "Run all cells to work the figures out again. Keep the folder “{}” beside this notebook. It needs pandas, duckdb, pyarrow, pydantic and pyyaml. Python steps run here with your own rights and no sandbox, so read them first."
  : "运行全部单元格即可重新算出各项数字。请把文件夹“{}”放在本笔记本旁边。需要 pandas、duckdb、pyarrow、pydantic 和 pyyaml。Python 步骤在此以您的权限运行，没有沙箱，请先阅读代码。"
  "The table as it was read from {}.": "从 {} 读取的表。"
  This step has no result, so it is not run.: 此步骤没有结果，因此不运行。
  Loaded as it was stored. Nothing is called again.: 按保存的结果载入，不会再次调用。
  The report's figures, worked out again: 重新计算报告中的数字
  In the report: 报告中的值
  Worked out here: 此处算出的值
  Same: 一致
  "{} of {} figures are the same.": "{} / {} 个数字一致。"
  ? This is the whole record of one run. To check it, give the zip file to planexec verify, with a head that reached you another way. This page and the report are copies for reading; the record itself is record.json.
  : 这是一次运行的完整记录。校验时，请把 zip 文件交给 planexec verify，并附上经其他途径得到的链头哈希。本页和报告只是供阅读的副本，记录本身是 record.json。
  Contents: 内容
  The report: 报告
  Every event, plan revision, question, attempt and check: 全部事件、计划修订、提问、尝试和检查
  Events: 事件
  When: 时间
  Who: 操作者
  What: 事项
finished:
  "The first {} of {} rows. The first {} of {} columns.": "共 {1} 行，显示前 {0} 行；共 {3} 列，显示前 {2} 列。"
  "The first {} of {} rows.": "共 {1} 行，显示前 {0} 行。"
  "The first {} of {} columns.": "共 {1} 列，显示前 {0} 列。"
  "“{}” did not pass: {}. {} accepted it: {}": "“{}”未通过：{}。{} 予以放行：{}"
  "“{}”. It needs “{}”, which was skipped.": "“{}”。它依赖的“{}”已被跳过。"
  "“{}”. {} skipped it.{}": "“{}”。{} 跳过了此步骤。{}"
  "“{}”. {} finished the run before it.": "“{}”。{} 在此之前结束了运行。"
  "rows of {} that look imported twice were counted both times": "{} 中疑似重复导入的行均已计入"
  "No model was at hand to do this: {}": "没有可用的模型来完成：{}"
  "{} more than the model could be shown. The steps hold them all.": "另有 {} 条未能提供给模型，各步骤的结果中有全部事实。"
  "Parameter {}": "参数 {}"
  "the table read from {}": "从 {} 读取的表"
  "the result of step “{}” (attempt {})": "步骤“{}”的结果（第 {} 次尝试）"
  "“{}” is left out.": "“{}”已略去。"
  "“{}” gives whole passages instead of facts.": "“{}”给出整段原文，而非提炼的事实。"
  "The goal, a title or the report says {}, as last time. The data has changed.": "目标、标题或报告中仍写着上次的 {}，但数据已经变了。"
  "{} is what the recipe was saved with.": "{} 与保存配方时的文件相同。"
  "Last time {} was cut at row {}. This time its end was found afresh.": "上次 {} 截至第 {} 行，这次已重新查找表尾。"
  "In {}, a column “{}” is read as “{}”.": "{} 中的“{}”列按“{}”读取。"
  "In {}, a value of “{}” that is no number counts as missing.": "{} 的“{}”列中，不是数字的值按缺失处理。"
  "In {}, a value of “{}” that is no date counts as missing.": "{} 的“{}”列中，不是日期的值按缺失处理。"
  "{} (said of last time's data, and not checked against this)": "{}（针对上次的数据，未用本次数据核对）"
