# Words that are translated only inside a message. docs/languages.md explains the placeholders.

# checks/joins.py
", so the sum of {} counts values twice": "，因此 {0} 的求和会重复计算"
"Repeated keys": "重复的键"
"have nothing joined to them": "没有关联到任何内容"
"are left out": "被丢弃"
"Keys with no match": "没有匹配的键"

# checks/methods.py
"standard deviation": "标准差"
"interquartile range": "四分位距"

# checks/planned.py
"{} is {}": "{0:word} 为 {1:word}"
"in {#} of {}": "（{1:known}中有 {0} 行）"

# engine/budgets.py
"model charges": "模型费用"
"minutes of work": "执行分钟数"
"step executions": "步骤执行次数"
"retries and replans": "重试与重新规划次数"

# engine/outgoing.py
"the tool": "该工具"
"your task": "您的任务"

# exports/agreement.py
"plan revision {}": "计划第 {0} 版"
"question {}": "问题 {0:word}"
"attempt {}": "第 {0:word} 次尝试"
"result {}": "结果 {0:word}"
"a check of result {}": "结果 {0} 的一项检查"
"requested change {}": "修改请求 {0}"
"the cost of the model call at event {}": "事件 {0} 中模型调用的费用"
"the report": "报告"
"the reading of an input file": "输入文件的读取方式"
"who approved it": "批准人"
"who answered it": "回答人"
"who decided on it": "决定人"
"who asked for it": "请求人"
"whether a model wrote it": "是否由模型编写"
"whether it passed": "是否通过"
"its table": "其表格"
"the tables that it read": "其读取的表"
"its list of unverified figures": "其未核实数字的清单"
"its time": "其时间"
"of step “{}”": "（步骤“{0}”）"
"its {}": "其 {0:word}"
"the run": "本次运行"

# exports/record.py
"the table read from {}": "从 {0} 读取的表"
"the result of step “{}” (attempt {})": "步骤“{0}”的结果（第 {1} 次尝试）"
"it must hold exactly one run": "它必须恰好包含一次运行"

# exports/unpacking.py
"it lists far too many files": "其中列出的文件过多"
"it is not a zip file, or was damaged": "它不是 zip 文件，或已损坏"
"it unpacks to far more than its own size": "它解压后远大于自身"
"it has no {}": "其中没有 {0}"
"it holds a file that no bundle has, {}": "其中有记录包不应包含的文件 {0}"
"it holds {} twice": "其中 {0} 出现了两次"
"{} is a link or a device": "{0} 是链接或设备"
"{} is encrypted, or packed in an unusual way": "{0} 已加密，或压缩方式不常见"
"{} is over the size limit": "{0} 超过大小上限"
"its record cannot be read, or is from a newer planexec": "其记录无法读取，或来自更新版本的 planexec"
"{} is not a table as planexec writes them": "{0} 不是 planexec 写出的表"
"{} unpacks to far more than its own size": "{0} 解压后远大于自身"

# exports/verifying.py
"events: {#}, input files: {#}, tables: {#}": "事件 {0} 个，输入文件 {1} 个，表 {2} 张"
"Event {} ({})": "事件 {0}（{1}）"
"The input file {}": "输入文件 {0}"

# inputs/block.py
"row {#} of {}": "{1} 的第 {0} 行"
"row {#}": "第 {0} 行"
"above the table": "位于表格上方"
"units or a second header": "单位或第二行表头"
"below the table": "位于表格下方"
"a line of text among the rows": "夹在数据行中的文字"
"the header again": "重复的表头"
"more values than the header has names": "值多于表头列数"
"a total, as you said": "按您的说明为合计行"

# inputs/cells.py
"“{}” in {}": "{1:known}的“{0}”"
", read as {}": "，读作 {0}"
"{#} values, such as": "{0} 个值，例如"

# inputs/columns.py
"holds infinite numbers": "含有无穷大的数"
"kept as text, since a number would lose leading zeros or digits": "保留为文本，因为转成数字会丢失前导零或位数"
"kept as numbers, which cannot be read as dates": "保留为数字，它们无法按日期读取"
"numbers are read as {}": "数字按{0:part}读取"
"kept as numbers, but may be {}; if so, set its type to date": "保留为数字，但可能是{0:part}；若是，请把类型设为日期"
"What is the decimal mark": "小数点是哪个符号"
"the point is read as the decimal mark": "句点按小数点读取"
"{} and plain numbers": "{0} 和纯数字"
"kept as text, since it mixes {}": "保留为文本，因为其中混有 {0:part}"
"Which comes first in the dates": "日期是日在前还是月在前"
"is not a {}, and is read as missing": "不是{0:known}，按缺失处理"
"Correct the file, or set the type to {} to read these as missing": "请修正文件，或把类型设为{0:part}，将这些值按缺失处理"
"kept as text, since not every value is a {}. {}": "保留为文本，因为并非每个值都是{0:part}。{1:part}"
"is read as missing": "按缺失处理"
"other text {}": "其他文本{0:known}"
"spaces around values are removed": "已去除值两端的空格"
"the =\"…\" around codes is removed": "已去除编码外面的 =\"…\""
"no-break spaces are read as ordinary spaces": "不换行空格按普通空格读取"
"accents stored apart are joined to their letters": "分开存储的重音符号已与字母合并"
"“NA” is kept as a code, not read as missing": "“NA”作为编码保留，不按缺失处理"
"“{}” has another spelling, which is counted apart": "“{0}”还有另一种写法，二者分开统计"

# inputs/convert.py
"imported twice": "重复导入"
"row {#}, “{}” ({})": "第 {0} 行“{1}”（{2:known}）"
"row {#}, “{}”, and others ({})": "第 {0} 行“{1}”等（{2:known}）"

# inputs/dates.py
"year, month and day run together": "连写的年月日"
"spreadsheet day numbers": "电子表格的日期序号"
"{} since 1970, in UTC": "自 1970 年起的{0:part}（UTC）"
"dates are read {}": "日期按{0:part}读取"
"text is read as dates": "文本按日期读取"
"two-digit years are read as 1969 to 2068": "两位数年份按 1969 至 2068 年读取"
"times with a time zone are given in UTC": "带时区的时间已换算为 UTC"

# inputs/formats.py
"a PDF document": "PDF 文档"
"a compressed file": "压缩文件"

# inputs/grid.py
"“{}” in row {}": "第 {1:word} 行的“{0}”"

# inputs/numbers.py
"thousands separators are removed": "已去除千位分隔符"
"the comma is read as the decimal mark": "逗号按小数点读取"
"percent signs are removed, so the values are percentages, not fractions": "已去除百分号，因此这些值是百分数而非小数"
"the currency or unit is removed": "已去除货币符号或单位"
"abbreviated amounts are written out": "缩写的金额已展开"
"numbers in brackets are read as negative": "括号中的数字按负数读取"
"a minus sign after the number is read as negative": "数字后的负号按负数读取"
"special digits, signs and spaces are read as plain ones": "特殊的数字、符号和空格按普通字符读取"

# inputs/records.py
"unpacks to": "解压后为"

# inputs/repeats.py
"A block of rows": "有一批行"
"{} and more": "{0} 等"

# inputs/stack.py
"lacks “{}”": "缺少“{0}”"
"has “{}”": "多出“{0}”"
"and {#} more": "及另外 {0} 个"

# inputs/tables.py
"{} and {#} more": "{0:part}，另有 {1} 项"
"sheet “{}”,": "工作表“{0}”，"
"{}table {} ({}; {#} rows)": "{0:part}表 {1}（{2}；{3} 行）"
"It holds several tables": "其中有多张表"
"It has no such sheet or table": "其中没有这个工作表或表格"

# inputs/totals.py
"a total: its “{}” is the {} of the rows it covers": "合计行：其“{0}”是所涵盖各行的{1:part}"
"labelled as a total, although it is not the sum of the rows above": "标为合计，但不等于上面各行之和"

# inputs/workbook.py
"unpacks to over": "解压后超过"

# llm/faults.py
"The local model": "本地模型"
"did not accept the key": "不接受该密钥"
"needs a key, and has none set": "需要密钥，但尚未设置"

# plan/chart.py
"bar, line, area, scatter or pie": "bar、line、area、scatter 或 pie"
"one column name": "一个列名"
"a column name or a list of them": "一个列名或列名列表"
"true, false or percent": "true、false 或 percent"
"true or false": "true 或 false"

# plan/diff.py
"(the model will rewrite it)": "（模型将重写）"
"review level": "审核级别"
"The value is to be chosen": "取值待选择"
"Value: {}": "取值：{0}"
"Meaning: {}": "含义：{0}"
"Options: {}": "可选值：{0}"
"The contents as before": "原来的内容"
"New contents": "新的内容"
"File: {}": "文件：{0}"
"Sheet: {}": "工作表：{0}"
"Table in the file: {}": "文件中的表：{0}"
"Title: {}": "标题：{0}"
"Kind: {}": "类型：{0:label}"
"Needs: {}": "依赖：{0}"
"Instruction: {}": "指令：{0}"
"Code: {}": "代码：{0}"
"Checks: {}": "检查：{0}"
"Guidance: {}": "指导意见：{0}"
"Answers: {}": "回答：{0}"
"Review level: {}": "审核级别：{0:label}"

# plan/reading_words.py
"There is no header": "没有表头"
"Total rows are kept as data": "合计行作为数据保留"
"Rows imported twice are kept": "保留重复导入的行"
"Rows imported twice are dropped": "去掉重复导入的行"
"Rows with too many values are kept": "保留值过多的行"
"Rows with too many values are dropped": "去掉值过多的行"
"A total row that is not the sum is kept": "保留与总和不符的合计行"
"A total row that is not the sum is dropped": "去掉与总和不符的合计行"
"It is read as a table": "按表格读取"
"It is read as a document": "按文档读取"
"It has no category": "没有类别"
"It has no effective date": "没有生效日期"
"Encoding: {}": "编码：{0}"
"Separator: {}": "分隔符：{0}"
"Header starts in row: {}": "表头起始行：{0}"
"Rows in the header: {}": "表头行数：{0}"
"Last row of data: {}": "数据末行：{0}"
"Category: {}": "类别：{0}"
"In effect from: {}": "生效日期：{0}"
"The column “{}” holds text": "“{0}”列是文本"
"The column “{}” holds numbers": "“{0}”列是数字"
"The column “{}” holds dates": "“{0}”列是日期"
"In “{}” the day comes first": "“{0}”列的日期以日开头"
"In “{}” the month comes first": "“{0}”列的日期以月开头"
"In “{}” the year comes first": "“{0}”列的日期以年开头"
"In “{}” numbers are written like 1,234.5": "“{0}”列的数字写作 1,234.5"
"In “{}” numbers are written like 1.234,5": "“{0}”列的数字写作 1.234,5"
"The column “{}” is used as “{}”": "“{0}”列用作“{1}”"

# plan/file.py
"there is no such field; check its spelling": "没有这个字段，请检查拼写"
"this field is missing": "缺少此字段"
"this must be a list, such as [a, b]": "此处必须是列表，如 [a, b]"
"this must be a mapping of fields": "此处必须是字段映射"
"this must not be empty": "此处不能为空"
"{} is given twice": "{0} 出现了两次"
"at line {}": "（第 {0} 行）"
"plan file": "计划文件"
"step {}": "步骤 {0:word}"

# plan/model.py
"{} cannot be a name: use letters, digits and _, and start with a letter": "{0} 不能用作名称：请使用字母、数字和 _，并以字母开头"
"{} already has a meaning in step code: choose another name": "{0} 在步骤代码中已有含义：请换一个名称"
"give it a value, or options to choose from": "请给出一个值，或可供选择的值"
"a number must be finite": "数字必须是有限值"
"a think step takes an instruction and no code": "由模型撰写的步骤只需要指令，不能有代码"
"give it an instruction or code": "请填写指令或代码"
"a chart needs exactly one table": "图表必须恰好依赖一张表"
"the name {} is used twice": "名称 {0} 用了两次"
"step {} needs {}, which is neither an input nor a step (there are: {})": "步骤 {0} 依赖的 {1} 既不是输入也不是步骤（现有：{2}）"
"steps need each other in a cycle: {}": "步骤之间存在循环依赖：{0}"
"in the report: {}": "报告中：{0:message}"
"the report refers to {}, which is not a step": "报告引用的 {0} 不是步骤"

# plan/periods.py
"January": "1月"
"February": "2月"
"March": "3月"
"April": "4月"
"May": "5月"
"June": "6月"
"July": "7月"
"August": "8月"
"September": "9月"
"October": "10月"
"November": "11月"
"December": "12月"

# plan/reading.py
"category {}": "类别 {0}"
"effective {}": "{0} 起生效"

# report/moves.py
"· row {}": "· 第 {0} 行"

# report/values.py
"not a number": "非数字"

# runs/answering.py
"made a change that replaced it": "作了修改，取代了它"

# runs/connections.py
"What was pasted": "粘贴的内容"

# runs/editing.py
"and {} more": "及另外 {0} 项"

# runs/plan_files.py
"“{}” looks in documents, but the plan has none": "“{0}”要查阅文档，但计划中没有文档"
"The plan needs documents": "计划需要文档"

# runs/particulars.py
"{} at {}": "{0:word}（位于 {1:word}）"

# runs/people.py
"to approve plans": "批准计划"
"to accept a failed check": "放行未通过的检查"
"stopped requiring": "不再要求"

# runs/privacy.py
"as backup {} on this computer": "备用的 {0}（本机）"
"as backup {} at {}": "备用的 {0:word}（位于 {1:word}）"
"{} on this computer": "{0:word}（本机）"
"the names and types of tables and columns, but no values": "表和列的名称与类型，但看不到数据值"
"column summaries, the first rows of results and passages found, but not your files": "各列的摘要、结果的前几行和找到的段落，但看不到您的文件"
"the search engine": "搜索引擎"
"{}, from the last {}": "{0}，限最近{1:known}"

# runs/recipe_inputs.py
"dates with times": "日期时间"
"yes or no": "是或否"

# runs/recipe_runs.py
"(said of last time's data, and not checked against this)": "（针对上次的数据，未用本次数据核对）"
"is left out": "将被略去"
"gives whole passages instead of facts": "将给出整段原文，而非提炼的事实"
"The report's wording": "报告的措辞"
"is left out, since it was about the old data": "针对的是旧数据，将被略去"

# runs/timeline.py
"a direct reply": "直接回复"
"a quick answer": "快速回答"
"a full plan": "完整计划"
"how to answer": "回答方式"

# sandbox/selfcheck.py
"Landlock and seccomp": "Landlock 和 seccomp"

# sources/fetch.py
"it redirects too many times": "重定向次数过多"
"its site answered with error {}": "网站返回错误 {0}"
"it is larger than {#} MB": "它大于 {0} MB"

# sources/fetch_guard.py
"it leads to something that is not an http or https address": "它指向的不是 http 或 https 地址"
"its address holds a name or a password": "其地址含有用户名或密码"
"it leads to a private address, which is not among the allowed hosts": "它指向内网地址，且不在允许的主机之列"

# sources/fetch_text.py
"it is not a web page, a text or a PDF": "它不是网页、文本或 PDF"
"it has no readable text": "其中没有可读的文字"
"it is a PDF": "它是 PDF"
"it is a PDF that is scanned, locked or damaged": "它是扫描版、已加密或已损坏的 PDF"

# sources/mcp_config.py
"The saved list of servers": "已保存的服务器列表"
"The file {}": "文件 {0}"
"{} is not set, or its name does not begin with TOOL_": "{0} 未设置，或其名称不以 TOOL_ 开头"
"{} is not valid ({})": "{0} 无效（{1}）"
"its name may hold only letters, digits, hyphens and underscores": "其名称只能包含字母、数字、连字符和下划线"
"give it either a \"command\" or a \"url\"": "请提供 \"command\" 或 \"url\" 之一"
"its url must begin with http:// or https://": "其 url 必须以 http:// 或 https:// 开头"
"it uses the older SSE transport. Give its streamable HTTP address": "它使用旧的 SSE 传输方式。请提供其 Streamable HTTP 地址"

# sources/search.py
"(search excerpt only)": "（仅搜索摘要）"
"one step can make at most {} searches": "一个步骤最多搜索 {0} 次"
"it is longer than {} characters": "它超过 {0} 个字符"
"its site": "其网站"
"{} took more than {#} seconds": "{0:label}耗时超过 {1} 秒"
"{} has a security certificate that is not valid": "{0:label}的安全证书无效"
"{} could not be reached": "无法连接{0:label}"
"{} sent an answer that could not be understood": "无法理解{0:label}返回的内容"

# sources/search_engines.py
"the Tavily account has used up its allowance. Raise it, or switch to DuckDuckGo": "Tavily 账户的额度已用完。请提高额度，或改用 DuckDuckGo"
"Tavily did not accept the key. Enter it again on the Settings page": "Tavily 不接受该密钥。请在“设置”页重新填写"
"Tavily is getting too many searches. Try again in a minute": "Tavily 收到的搜索过多。请一分钟后重试"
"{} is not a web address. Write it like {}": "{0} 不是网址。请按 {1} 的格式填写"
"Tavily has no usable key. Enter one on the Settings page": "Tavily 没有可用的密钥。请在“设置”页填写"
"Tavily answered with error {}": "Tavily 返回错误 {0}"
"DuckDuckGo could not be reached": "无法连接 DuckDuckGo"
"DuckDuckGo turned it away, as it does when it gets many searches. Try again in a minute, or enter a Tavily key on the Settings page": "DuckDuckGo 拒绝了请求，搜索过多时就会这样。请一分钟后重试，或在“设置”页填写 Tavily 密钥"

# sources/tool_arguments.py
"The argument {} of {} is": "{1} 的参数 {0}"
"The call of {} is": "对 {0} 的调用"

# sources/tool_results.py
"some times have a zone and some do not": "有的时间带时区，有的不带"

# store/database.py
"the database": "数据库"

# store/outages.py
"The database is locked by another program. Close that program": "数据库被另一个程序锁定。请关闭该程序"
"planexec's data folder cannot be used ({}). Free some disk space or fix its permissions": "planexec 的数据文件夹无法使用（{0}）。请腾出磁盘空间或修正其权限"

# Put together from several pieces, or too short to be found in the source
"{#} decimal place": "{0} 位小数"
"{#} decimal places": "{0} 位小数"
"{#} row": "{0} 行"
"{#} column": "{0} 列"
"{#} columns": "{0} 列"
"{#} point": "{0} 个"
"{#} points": "{0} 个"
"{#} day": "{0} 天"
"{#} days": "{0} 天"
"{#} week": "{0} 周"
"{#} weeks": "{0} 周"
"{#} month": "{0} 个月"
"{#} months": "{0} 个月"
"{#} year": "{0} 年"
"{#} years": "{0} 年"
"{#} page": "{0} 页"
"{#} pages": "{0} 页"
"{#} passage": "{0} 个段落"
"{#} passages": "{0} 个段落"
"{#} total": "{0} 项合计"
"{#} totals": "{0} 项合计"
"{#} sum": "{0} 项求和"
"{#} sums": "{0} 项求和"
"{#} infinite value": "{0} 个无穷大的值"
"{#} infinite values": "{0} 个无穷大的值"
"{}; {}": "{0:known}；{1:known}"
"{}, {}": "{0:known}、{1:known}"
"median": "中位数"
"variance": "方差"
"correlation": "相关系数"
"tokens": "token 数"
"replans": "重新规划次数"
"{}: {#}": "{0:known}：{1}"
"Plan revision {}": "计划第 {0} 版"
"Question {}": "问题 {0:word}"
"Attempt {}": "第 {0:word} 次尝试"
"Result {}": "结果 {0:word}"
"A check of result {}": "结果 {0} 的一项检查"
"Requested change {}": "修改请求 {0}"
"{} of step “{}”": "步骤“{1}”的{0:known}"
"“{}” in {}, read as {}": "{1:known}的“{0}”，读作 {2}"
"“{}” is not a {}, and is read as missing": "“{0}”不是{1:part}，按缺失处理"
"“{}” is read as missing": "“{0}”按缺失处理"
"number": "数字"
"date": "日期"
"numbers": "数字"
"dates": "日期"
"text": "文本"
"point": "句点"
"comma": "逗号"
"tab": "制表符"
"semicolon": "分号"
"bar": "竖线"
"space": "空格"
"none": "无"
"day-first": "日在前"
"month-first": "月在前"
"Day": "日"
"Month": "月"
"seconds": "秒数"
"milliseconds": "毫秒数"
"microseconds": "微秒数"
"nanoseconds": "纳秒数"
"{#} {} {#} at {}": "{2}年{1:known}{0}日 {3}"
"{#} {} {#}, {}": "{2}年{1:known}{0}日 {3:word}"
"{#} {} {#}": "{2}年{1:known}{0}日"
"is": "大小为"
"sum": "总和"
"average": "平均值"
"mean": "平均值"
"title": "标题"
"kind": "类型"
"needs": "依赖"
"instruction": "指令"
"code": "代码"
"checks": "检查"
"guidance": "指导意见"
"answers": "回答"
"step {}: {}": "步骤 {0}：{1:known}"
"analyst": "分析师"
"approver": "审批人"
"auditor": "审计员"
"admin": "管理员"
"{} or {}": "{0:known}或{1:known}"
"{} and {}": "{0:known}和{1:known}"
"document": "文档"
"note": "备注"
"recipe": "配方"
"planner": "规划"
"executor": "执行"
"judge": "评审"
"writer": "撰写"
"backup": "备用"
"main": "主"
"approve": "批准"
"reject": "驳回"
"retry": "重试"
"accept": "放行"
"skip": "跳过"
"stop": "停止"
"extend": "追加预算"
"finish": "就此结束"
"other": "其他"
"extend the budget": "追加预算"
"finish with what there is": "就此结束"
"something else": "其他回答"
"view": "查看"
"edit": "编辑"
"day": "一天"
"week": "一周"
"month": "一个月"
"year": "一年"
"first": "运行 A"
"second": "运行 B"
"required": "要求"
"passes": "通过检查"
"fails": "未通过检查"
"integer": "整数"
"datetime": "日期时间"
"boolean": "是或否"
"year-first": "年在前"
"Jan": "1月"
"Feb": "2月"
"Mar": "3月"
"Apr": "4月"
"Jun": "6月"
"Jul": "7月"
"Aug": "8月"
"Sep": "9月"
"Oct": "10月"
"Nov": "11月"
"Dec": "12月"
