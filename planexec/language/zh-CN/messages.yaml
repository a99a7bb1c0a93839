# Whole messages made below the pages. docs/languages.md explains the placeholders.

# checks/asked.py
"Round each value to {}, with round(value, {}).": "请用 round(value, {1}) 将每个值四舍五入到{0:part}。"
"The result is rounded as asked": "结果已按要求四舍五入"
"It has {}.": "其中有 {0:part}。"
"The code types in the sentence “{}”. Compute each figure as a column.": "代码里直接写入了句子“{0}”。请把每个数字作为一列计算出来。"
"No figure is typed into a sentence": "没有把数字直接写进句子"
"The title “{}” states a figure. Leave it out: the chart shows the values.": "标题“{0}”中写有数字。请去掉它：图表本身会显示数值。"
"The step names {}, but the code uses other columns.": "步骤指定的是 {0}，但代码用了别的列。"
"The code uses a column that the step names": "代码使用了步骤指定的列"

# checks/builtin.py
"The code can be checked": "代码可以检查"
"The search was answered": "搜索得到了响应"
"Every query failed.": "所有查询都失败了。"
"Each was found in its source by code; any other was left out.": "每条引文都已由程序在来源中找到，找不到的已略去。"
"Every quote is in its source": "每条引文都出自其来源"

# checks/cells.py
"numpy gives NaN if any value is missing; pandas methods, such as a.corr(b), skip them.": "只要有缺失值，numpy 就会得出 NaN；pandas 的方法（如 a.corr(b)）会跳过缺失值。"
"The result has no rows. A filter or a join may have matched nothing.": "结果没有任何行。可能是筛选或关联没有匹配到数据。"
"Every value in the result is missing.{}": "结果中的所有值都缺失。{0:message}"
"A column that the step works out has no values at all.": "步骤算出的某一列完全没有值。"
"It is {}.": "该列是 {0}。"
"It has {} and {}.": "共 {0:known}、{1:known}。"
"The result is not empty": "结果不为空"
"The result has {}, usually from dividing by zero.": "结果中有 {0:part}，通常是除以零造成的。"
"The column is {}.": "该列是 {0}。"
"No value is infinite": "没有无穷大的值"
"Every number is finite.": "所有数字都是有限值。"

# checks/conversions.py
"Converting {} blanks {#} of its {#} values. Extract the part that is wanted before converting, as in {}.": "转换 {0} 会使其 {2} 个值中的 {1} 个变为空。请先提取需要的部分再转换，例如 {3}。"
"One is {}.": "例如 {0}。"
"No conversion blanks much of a column": "类型转换没有清空大量的值"
"Most values convert.": "大多数值都能转换。"

# checks/forecast.py
"This step makes a forecast from only {} of data ({} in time). That is too little to tell a trend from seasons or chance, so the forecast may be far off.": "此步骤仅凭 {0:part}的数据（{1:part}时间点）做预测。数据太少，无法区分趋势与季节性或偶然波动，预测可能偏差很大。"

# checks/headers.py
"Strict mode is on, and values have become column names, which the model would see. Keep values in rows, or accept the result to allow it.": "严格模式已开启，而数据值变成了列名，模型会看到它们。请把值保留在行中；如确有需要，也可放行此结果。"
"They are: {}.": "它们是：{0}。"
"No value becomes a column name": "没有数据值变成列名"
"None does.": "没有出现这种情况。"

# checks/joins.py
"Of {} of {}, {#} have a match in {}.": "{1} 的 {0:part}中，有 {2} 行在 {3} 中有匹配。"
"No join counts a value twice": "关联没有重复计算任何值"
"No total is inflated.": "没有合计被放大。"
"No join loses rows by accident": "关联没有意外丢失行"
"Joining {} repeats rows of {}, adding {} to its {}. Reduce {} to one row for each key first, or join on more columns.": "关联 {0} 使 {1} 的行出现重复：原有 {3} 行，多出 {2:part}。请先把 {4} 整理为每个键一行，或增加关联的列。"
"Rows of {} with no match in {} {}: {#} of {#}. Correct the keys, or keep these rows with a left join and say what they count as.": "{0} 中在 {1:word} 里没有匹配的行{2:known}：{4} 行中有 {3} 行。请修正关联键，或用左连接保留这些行并说明如何计算。"
"{} include: {}.": "{0:known}包括：{1}。"

# checks/judge.py
"The reply does not answer each case once, so none of it counts.": "回复没有对每个结果各评审一次，因此整条回复不予采用。"

# checks/methods.py
"The step asks for the {}, and the code does not work it out. Use {}.": "步骤要求计算{0:part}，但代码没有算。请使用 {1}。"
"The code uses the methods that the step names": "代码使用了步骤指定的方法"
"It has: {}.": "其中有：{0}。"
"np.{} divides by n, where spreadsheets and SQL divide by n - 1. Write {}.{}() instead, or give ddof.": "np.{0} 除以 n，而电子表格和 SQL 除以 n - 1。请改写为 {1}.{2}()，或指定 ddof。"
"{} counts every row, true or not. Write ({}).sum() instead.": "{0} 会统计所有行，不论条件是否成立。请改写为 ({1}).sum()。"
"The code has no common slip": "代码没有常见的疏漏"
"A percentage is asked for, and this is a fraction. Multiply by 100, then round.": "要求的是百分数，而这里是小数。请先乘以 100，再四舍五入。"
"The code filters rows into {}, and never uses it. Work the result out from {}, or remove it.": "代码把筛选出的行存入了 {0}，却从未使用。请根据 {1} 计算结果，或删掉它。"
"Text columns now have the dtype 'str'. Compare with that, not with 'object'.": "文本列的 dtype 现在是 'str'。请与它比较，而不是与 'object' 比较。"

# checks/pandas_joins.py
"What a merge did to the rows could not be measured.": "无法评估 merge 对行数的影响。"

# checks/planned.py
"The plan's check holds": "计划中的检查成立"
"A check must select one true-or-false value. Combine conditions with AND.": "检查必须只返回一个 true 或 false。多个条件请用 AND 连接。"
"The check could not be run.": "无法执行此检查。"
"In one row, {}.": "其中一行：{0:part}。"
"The check gave {} columns instead of one.": "检查返回了 {0} 列，而不是一列。"
"The check gave no rows, so it showed nothing.": "检查没有返回任何行，因此不能说明问题。"
"The check gave false{}.": "检查条件不成立{0:part}。"
"The check gave NULL{}: a value that it compares is missing.": "检查结果为 NULL{0:part}：参与比较的某个值缺失。"
"The check gave a value that is neither true nor false.": "检查返回的值既不是 true 也不是 false。"
"The check gave true{}.": "检查条件成立{0:part}。"

# checks/reading.py
"The code replaces {} with rows of its own instead of reading it.": "代码没有读取 {0}，而是用自己写的行替换了它。"
"The result does not come from {}.": "结果并非来自 {0}。"
"It reads {}.": "它读取了 {0}。"
"The code reads its inputs": "代码读取了它的输入"

# checks/sql_joins.py
"The joins are in a form that the checks cannot read.": "关联的写法无法被检查识别。"
"A join inside brackets cannot be checked. Give it a name with WITH.": "括号内的关联无法检查。请用 WITH 为它命名。"

# checks/sql_probe.py
"A join could not be measured. {}": "有一处关联无法评估。{0:message}"

# checks/syntax.py
"The query uses a form that the checks cannot read. Write it more plainly.": "查询的写法无法被检查识别。请写得更直白一些。"
"The code cannot be read as Python.": "代码无法按 Python 解析。"

# checks/totals.py
"{} checked.": "已核对 {0:known}。"
"The parts add up to their total": "各部分之和等于合计"
"The sums on line {} leave out {} with no {}. Pass dropna=False, or drop those rows first.": "第 {0} 行代码的求和漏掉了没有 {2} 的 {1:part}。请传入 dropna=False，或先删除这些行。"
"A total row differs from the sum of the rows that it covers.": "某个合计行与它所涵盖各行之和不符。"
"In {}, {} add up to {}, but the total says {}.": "在 {0} 中，{1:part}相加为 {2}，但合计写的是 {3}。"
"In {}, the total is not the sum of the columns.": "在 {0} 中，合计不等于各列之和。"
"One adds up to {}, but says {}.": "其中一行相加为 {0}，但写的是 {1}。"
"A column of shares does not add up to the whole.": "某个占比列加起来不等于整体。"
"{} adds up to {}, not {}.": "{0} 相加为 {1}，而不是 {2}。"

# checks/typed.py
"The code types in numbers that are not in its inputs, its instruction or the plan's parameters. Read them from an input, or declare them as parameters.": "代码里直接写入了一些数字，它们不在输入、指令或计划参数中。请从输入中读取，或声明为参数。"
"Typed in: {}.": "直接写入的有：{0}。"
"No table or figure is typed in.": "没有直接写入表格或数字。"
"No data is typed into the code": "代码中没有直接写入数据"

# engine/budgets.py
"Tokens": "Token 数"
"Model charges, where a price is set": "模型费用（已设置价格时）"
"Minutes of work": "执行分钟数"
"Tool calls (step executions)": "工具调用次数（步骤执行）"
"Replans": "重新规划次数"
"Retries and replans together": "重试与重新规划合计次数"
"A budget is one of {}, with a limit of 0 or more.": "预算须为 {0} 之一，上限不小于 0。"

# engine/change_graph.py
"The change could not be drafted.": "未能起草此修改。"
"Apply this change?": "要应用此修改吗？"
"The model proposes to change the plan.": "模型建议修改计划。"

# engine/choices.py
"Which {}?": "{0:word} 取哪个值？"

# engine/drafting.py
"No fact is cited. End each sentence that uses a fact with its number, like [1].": "没有引用任何事实。凡用到事实的句子，都应在句末标上编号，如 [1]。"
"{} is not among the facts. Cite a fact by its number, or leave the point out.": "{0} 不在已有的事实之列。请按编号引用事实，或删去这一点。"

# engine/driver.py
"Interrupted before it finished.": "尚未完成即被中断。"
"A run stopped on an unexpected error": "运行因意外错误而停止"
"planexec met an unexpected error ({}). Finished work is kept. Resume to try again; the details are in planexec.log in the data folder.": "planexec 遇到意外错误（{0}）。已完成的工作都已保留。点击“继续”可重试；详情见数据文件夹中的 planexec.log。"

# engine/outgoing.py
"This changes something outside planexec. These exact arguments will be sent.": "此操作会改变 planexec 之外的内容。将原样发送以下参数。"
"This step already made a call in run {}. Approving makes another.": "此步骤已在运行 {0} 中调用过一次。批准后会再调用一次。"
"This was not in the plan, and is built from {}. It will be sent to {}.": "这段内容不在计划中，是根据{0:label}生成的，将发送给 {1:label}。"
"This step already made a call at {}. Approving makes another.": "此步骤已于 {0} 调用过一次。批准后会再调用一次。"
"A call was started at {} and gave no result ({}). It may have taken effect: check before you approve another.": "{0} 曾发起一次调用，但没有返回结果（{1:message}）。它可能已经生效，请先核实再批准。"
"{} must be one cell with a value, to stand in text.": "{0} 必须是一个有值的单元格，才能放进文本。"
"The format in {} does not suit its value.": "{0} 中的格式不适用于它的值。"
"{} refers to {}, which is not among the step's needs.": "{0} 引用了 {1}，但它不在此步骤的依赖之中。"
"{} must stand for 1 to {} rows.": "{0} 必须对应 1 到 {1} 行。"

# engine/planning.py
"No plan could be made.": "未能制定计划。"
"From the playbook {}": "来自分析模板 {0}"
"Proposed by the model": "由模型提出"
"Run this plan?": "要运行此计划吗？"

# engine/playbooks.py
"There is no playbook {}. There are: {}.": "没有分析模板 {0}。现有：{1}。"
"The playbook {} cannot be used. {}": "分析模板 {0} 无法使用。{1:message}"
"The playbook “{}” needs something that is not here: documents, web search, Python or a tool. Add it, or choose no playbook.": "分析模板“{0}”需要的文档、网络搜索、Python 或工具在这里不可用。请补上，或不使用模板。"
"The playbook “{}” needs files named {}.": "分析模板“{0}”需要名为 {1} 的文件。"

# engine/progress.py
"The reply was:": "回复是："
"It needs “{}”, which was skipped.": "它依赖的“{0}”已被跳过。"

# engine/proposals.py
"There is no step {}. A new step goes under add.": "没有步骤 {0}。新步骤应放在 add 下。"

# engine/proposed_steps.py
"Step {}: {} is not available here. Use: {}.": "步骤 {0}：这里不能使用 {1}。可用：{2}。"
"Step {}: only a lookup can read the document {}. Need that lookup.": "步骤 {0}：只有查阅步骤才能读取文档 {1}。请依赖该查阅步骤。"
"Correct or leave out this check of step {}. {}": "请修正或去掉步骤 {0} 的这项检查。{1:message}"
"It reads {}, but can read only {}.": "它读取了 {0}，但只能读取 {1}。"

# engine/queue.py
"The database may not know that this worker has let go of a run.": "数据库可能还不知道此工作进程已放弃某次运行。"
"This worker was silent for too long, and must register again.": "此工作进程长时间没有响应，需要重新注册。"

# engine/quick.py
"This is more than a quick answer may do, so it needs your review. {}": "这超出了快速回答的范围，需要您审核。{0:message}"
"The team's policy has switched quick answers off.": "团队规则已关闭快速回答。"
"“{}” is neither a query nor a lookup.": "“{0}”既不是查询，也不是文档查阅。"
"It takes more than {} steps.": "它需要 {0} 个以上的步骤。"
"It has used up the tries that a quick answer gets.": "它已用完快速回答的尝试次数。"

# engine/replanning.py
"Step {} is finished and must stay. Add a step instead.": "步骤 {0} 已完成，必须保留。请改为添加步骤。"
"Step {} is finished, so its parameters must stay.": "步骤 {0} 已完成，其参数必须保留。"
"The goal is already met, so the run can finish early.": "目标已经达成，运行可以提前结束。"
"Sends a new query to the web: “{}”": "将向网络发送新的查询：“{0}”"
"“{}” sends out words that a model writes later, from: “{}”": "“{0}”会向外发送模型稍后写出的内容，依据是：“{1}”"

# engine/reporting.py
"The results are ready, but the report could not be written.": "结果已就绪，但未能写出报告。"
"The report could not be revised. The request is kept.": "未能修改报告。您的要求已保留。"
"These success criteria are not met:": "以下成功标准未满足："

# engine/run_graph.py
"This run has reached a budget ({}).": "本次运行已达到预算上限（{0:part}）。"
"Extending raises it ({}).": "追加后上限将提高（{0:part}）。"

# engine/server_worker.py
"This run was interrupted {} times, by workers that stopped or storage that could not be reached. The workers' logs say which. Finished work is kept; resume to try again.": "本次运行因工作进程停止或存储无法访问而中断了 {0} 次，原因见工作进程日志。已完成的工作都已保留；点击“继续”可重试。"
"No worker is running, so this run is waiting. Nothing is lost: it goes on by itself once an admin starts one with planexec worker.": "没有工作进程在运行，此运行正在等待。不会丢失任何内容：管理员用 planexec worker 启动一个之后，它会自动继续。"

# engine/step_failures.py
"“{}” stopped with an error.": "“{0}”因出错而停止。"
"“{}” uses a column that is not there.": "“{0}”用到了不存在的列。"
"“{}” cannot run on this machine.": "“{0}”无法在这台机器上运行。"
"“{}” failed a check.": "“{0}”未通过检查。"
"The model judged the result of “{}” wrong.": "模型判定“{0}”的结果有误。"
"The model doubts that “{}” is what the task needs.": "模型认为“{0}”可能并非任务所需。"
"The result of “{}” was rejected.": "“{0}”的结果被驳回。"
"“{}” is waiting for a model.": "“{0}”正在等待模型。"
"Step {}: {}": "步骤 {0:word}：{1:message}"
"There is no column “{}”. Which one is meant?": "没有“{0}”这一列。您指的是哪一列？"
"The nearest columns are: {}.": "最接近的列有：{0}。"

# engine/step_review.py
"The instruction does not fit the task.": "指令与任务不符。"
"It is the same as the result that {} rejected: {}": "它与 {0} 驳回的结果相同：{1}"
"Differs from a rejected result": "与被驳回的结果不同"
"Not passed: {}\n{}": "未通过：{0:label}\n{1:message}"
"The result could not be judged. {}": "未能评审此结果。{0:message}"
"Is the result of “{}” right?": "“{0}”的结果正确吗？"
"Being judged": "评审中"
"The model's verdict on the code alone (strict mode)": "模型仅根据代码作出的评审（严格模式）"
"The model's verdict": "模型的评审"

# engine/step_work.py
"{} rejected the result: {}": "{0} 驳回了结果：{1}"
"Writing code": "正在编写代码"
"Its tool, arguments or references are wrong.": "它的工具、参数或引用有误。"
"Strict mode is on, but this step needs values. The model and its judge would see:\n{}": "严格模式已开启，但此步骤需要数据值。模型及其评审将看到：\n{0}"
"Run “{}”?": "要运行“{0}”吗？"
"Running": "运行中"
"Stopped before it finished.": "尚未完成即被停止。"
"Stopped to ask: {}": "暂停以提问：{0}"
"Checking": "检查中"

# engine/webhook.py
"The webhook needs {} to be an address that starts with https://.": "Webhook 要求 {0} 是以 https:// 开头的地址。"

# engine/weighing.py
"Nothing that was found so far bears on the task.": "目前找到的内容都与任务无关。"
"Key evidence is missing:": "缺少关键证据："

# exports/agreement.py
"One of the run's {} is there twice, or is another run's.": "本次运行的某项 {0} 出现了两次，或属于另一次运行。"
"{} was removed.": "{0:part} 已被删除。"
"{} was added: no event tells of it.": "{0:part} 是后来添加的：没有任何事件提到它。"
"{} was altered: the events disagree about {}.": "{0:part} 被改动过：{1:part}与事件不一致。"
"The run was altered: the events disagree about its status.": "运行被改动过：其状态与事件不一致。"
"The override of the check “{}” on result {} was altered.": "结果 {1} 上对检查“{0:label}”的人工放行被改动过。"
"Step “{}” was altered: the events disagree about its drafted code.": "步骤“{0}”被改动过：其草拟的代码与事件不一致。"
"Step “{}” was altered: the events disagree about its being skipped.": "步骤“{0}”被改动过：是否跳过与事件不一致。"
"Step “{}” was altered: the events disagree about how often it was run again.": "步骤“{0}”被改动过：重新运行的次数与事件不一致。"
"{} was altered: it no longer has the hash on the record.": "{0:part} 被改动过：其哈希与记录不再相符。"
"The report was altered: it shows a figure that its recorded text does not have.": "报告被改动过：它显示了记录的文本中没有的数字。"

# exports/bundle.py
"The report": "报告"

# exports/formats.py
"Only what the report shows: its values, tables, chart data and quotations.": "仅含报告中显示的内容：数值、表格、图表数据和引文。"
"Web page": "网页"
"Word": "Word"
"Markdown": "Markdown"
"Excel": "Excel"
"Every row of every step's result, which can be rows of your files.": "每个步骤结果的全部行，其中可能有您文件中的行。"
"Notebook": "Jupyter 笔记本"
"Every row of the input tables used, and stored results of model, search and tool steps.": "所用输入表的全部行，以及模型、搜索和工具步骤保存的结果。"
"Recipe": "配方"
"Column names, date ranges, and up to 300 result cells, which can be from your files.": "列名、日期范围和最多 300 个结果单元格，其中可能有您文件中的内容。"
"Whole record": "完整记录"
"Everything: your files, every result, and every prompt and reply.": "全部内容：您的文件、所有结果，以及每条提示词和回复。"

# exports/replay.py
"{} skipped it. {}": "{0} 跳过了此步骤。{1}"
"{} finished the run before it.": "{0} 在此之前结束了运行。"

# exports/unpacking.py
"This is not a usable planexec bundle: {}. Ask for it to be exported again.": "这不是可用的 planexec 记录包：{0:part}。请让对方重新导出。"
"This bundle is from a newer planexec. Upgrade to verify it.": "此记录包来自更新版本的 planexec。请升级后再校验。"
"index.html and report.html are copies for reading, outside the chain. The report as recorded is the one that this check gives.": "index.html 和 report.html 只是供阅读的副本，不在哈希链内。记录中的报告以本次校验给出的为准。"
"The record does not end at the head that the bundle was exported with.": "记录的末尾与导出记录包时的链头哈希不符。"
"{} was altered.": "{0:part} 被改动过。"
"{} was added: the record does not name it.": "{0} 是后来添加的：记录中没有提到它。"
"Not reviewed: nobody approved a plan for this answer.": "未经审核：此回答的计划未经任何人批准。"
"The run has not finished since its last change, so its report may be out of date.": "运行在上次修改后尚未完成，其报告可能已过时。"
"{} accepted the failed check “{}”: {}": "{0} 放行了未通过的检查“{1:label}”：{2}"

# exports/verifying.py
"The record was altered: part of it can no longer be read.": "记录被改动过：其中一部分已无法读取。"
"No head was given, so a record that was rewritten as a whole would pass too.": "未提供链头哈希，因此被整体重写的记录也能通过校验。"
"It ends at the head that you gave.": "记录的末尾与您提供的链头哈希相符。"
"The head that you gave is event {#}; the run went on after it.": "您提供的链头哈希对应事件 {0}；运行在此之后还有后续。"
"The record of run {} is intact ({}).": "运行 {0} 的记录完好（{1:part}）。"
"That is not a record's head. Copy it from the end of an export: 64 characters, 0 to 9 and a to f. The first {} are enough.": "这不是记录的链头哈希。请从导出文件的末尾复制：共 64 个字符，由 0–9 和 a–f 组成，前 {0} 个即可。"
"The record was altered: part of it is not in the form that planexec writes.": "记录被改动过：其中一部分不是 planexec 写出的格式。"
"An earlier version of planexec stored this run. Its report's text and figures were checked, but not its layout, its charts or what steps printed.": "本次运行由较早版本的 planexec 保存。已校验报告的文字和数字，但未校验版式、图表和步骤打印的内容。"
"Event {} belongs to another run.": "事件 {0} 属于另一次运行。"
"Event {} and any after it were removed from the record's end.": "事件 {0} 及其后的事件已从记录末尾被删除。"
"The record's end was altered: the run's head is not that of event {#}.": "记录末尾被改动过：运行的链头哈希与事件 {0} 不符。"
"Event {} was removed.": "事件 {0} 已被删除。"
"{} was added.": "{0:part} 是后来添加的。"
"Event {} was altered or replaced: the next does not follow it.": "事件 {0} 被改动或替换过：下一个事件与它接不上。"
"The events were reordered: event {} now stands in place {}.": "事件的顺序被调换过：事件 {0} 现在位于第 {1} 位。"
"Event {} was removed, and later events were renumbered.": "事件 {0} 已被删除，其后的事件被重新编号。"
"None of the record's {#} events has the head that you gave. Its end was cut off, it was rewritten, or the head is from another run or a later export.": "记录的 {0} 个事件中，没有一个与您提供的链头哈希相符。可能是末尾被截断、记录被重写，或该哈希来自另一次运行或更晚的导出。"

# inputs/block.py, inputs/cutting.py
"The column “{}” is read as “{}”.": "“{0}”列按“{1}”读取。"
"The header is one name short, so the first column is read as row labels.": "表头少一个列名，因此第一列按行标签读取。"
"Empty rows are skipped: {#}.": "已跳过 {0} 个空行。"
"There is no header row, so the columns are named column_1, column_2 and so on.": "没有表头行，各列依次命名为 column_1、column_2 等。"
"The header is row {#}.": "表头在第 {0} 行。"
"The header is rows {#} to {#}, joined.": "表头由第 {0} 至 {1} 行合并而成。"
"Rows with fewer values than the header have their last columns read as missing: {#}, such as {}.": "有 {0} 行的值少于表头列数，其末尾各列按缺失处理，例如{1:part}。"
"Should rows with more values than the header has names ({#}) count? In {}, “{}”, a separator inside a value may have pushed the rest into the wrong columns.": "有 {0} 行的值多于表头列数，要计入吗？{1:part}“{2}”中，可能是某个值里的分隔符把后面的内容挤到了错误的列。"
"Keep them as they are, with the extra values in a column of their own.": "原样保留，多出的值单独放一列。"
"Set them aside.": "不计入这些行。"
"“{}” in {} is kept as data: it is not the sum of the other rows.": "{1:part}的“{0}”作为数据保留：它不等于其他各行之和。"
"Is {}, “{}”, data? It is labelled as a total, but is not the sum of the rows above it.": "{0:part}“{1}”是数据吗？它标为合计，但不等于上面各行之和。"
"It is data: keep it.": "是数据：保留。"
"It is a total: set it aside.": "是合计：不计入。"

# inputs/columns.py
"The decimal mark is a {}: {} is {}.": "小数点是{0:part}：{1} 即 {2}。"
"{} first: {} is {} {}.": "{0:known}在前：{1} 即 {2} {3}。"
"{} in “{}”? The file does not show how to read {}.": "“{1}”列的{0:known}？无法从文件判断{2:part}该如何读取。"

# inputs/convert.py
"Corrections are not used for these absent columns: {}.": "以下列不存在，对它们的更正未被采用：{0}。"
"{} looks imported twice: {#} rows repeat others exactly, as {} (“{}”) repeats {}. Should the repeats count?": "{0:part}疑似被重复导入：有 {1} 行与其他行完全相同，例如{2:part}（“{3}”）与{4:part}重复。重复的行要计入吗？"
"They are real: keep all {#} rows.": "是真实数据：保留全部 {0} 行。"
"They are copies: set {#} aside, which leaves {#} rows.": "是重复数据：{0} 行不计入，剩余 {1} 行。"
"Rows set aside: {#}. They are {}.": "有 {0} 行未计入：{1:part}。"

# inputs/delimited.py
"It is not a table or a text file. Save it as CSV or XLSX.": "它不是表格或文本文件。请另存为 CSV 或 XLSX。"
"Separator: {}.": "分隔符：{0:label}。"
"“{}” cannot be a separator. Give one character, or one of: {}.": "“{0}”不能作分隔符。请给出一个字符，或以下之一：{1}。"
"Row {#} opens a quotation mark that is not closed, so the rows after it cannot be told apart. Close or remove that mark, or export the file again.": "第 {0} 行有一个引号没有闭合，其后的行无法区分。请补全或删除该引号，或重新导出文件。"

# inputs/documents.py
"It holds no text. Check that it is the right file, and add it again.": "其中没有文字。请确认文件无误后重新添加。"
"It says that it takes effect on {}.": "文中写明自 {0} 起生效。"
"These pages are pictures, with no text to search: {}. If they matter, run the file through text recognition (OCR) and add it again.": "以下页面是图片，没有可检索的文字：{0}。如果它们很重要，请先做文字识别（OCR）再重新添加。"
"Split it.": "请拆分文件。"
"It is empty. Export it again.": "文件是空的。请重新导出。"
"It is in an older Word format, or protected by a password. Open it, and save a copy as DOCX or PDF with no password.": "它是旧版 Word 格式，或设有密码。请打开后另存为不带密码的 DOCX 或 PDF。"
"It cannot be read as {} text. Save it as UTF-8, or name its encoding.": "无法按 {0} 文本读取。请另存为 UTF-8，或指定编码。"
"It is not a text file. Save it as PDF, DOCX or plain text.": "它不是文本文件。请另存为 PDF、DOCX 或纯文本。"
"Encoding: {}.": "编码：{0}。"

# inputs/formats.py
"{}: It cannot be opened ({}). Add it again.": "{0}：无法打开（{1}）。请重新添加。"
"{}: It does not fit in this computer's memory. Split it.": "{0}：超出了这台电脑的内存。请拆分文件。"
"{}: It holds broken characters. Export it again.": "{0}：含有损坏的字符。请重新导出。"
"There is no such file. Check its name and folder.": "没有这个文件。请检查文件名和所在文件夹。"
"It is {}, not a table. Add the table as CSV or XLSX.": "它是{0:part}，不是表格。请以 CSV 或 XLSX 格式添加表格。"
"“{}” is not an encoding. Try utf-8, gbk, utf-16 or cp1252.": "“{0}”不是有效的编码。可以试试 utf-8、gbk、utf-16 或 cp1252。"
"It cannot be read as {} text. If it is a table, save it again as “CSV UTF-8”, or name its encoding.": "无法按 {0} 文本读取。如果它是表格，请另存为“CSV UTF-8”，或指定编码。"

# inputs/grid.py
"Labels merged over several rows are repeated in each: {#}, such as": "跨行合并的标签已填入每一行，共 {0} 处，例如"

# inputs/layout.py
"It has {#} rows, so row {#} is no header. Choose an earlier one.": "文件只有 {0} 行，第 {1} 行不可能是表头。请选择靠前的行。"
"The last row, {#}, is above the data. Choose row {#} or later.": "末行（第 {0} 行）在数据之前。请选择第 {1} 行或之后的行。"

# inputs/limits.py
"Split it, or export only the rows and columns you need as CSV.": "请拆分文件，或只把需要的行和列导出为 CSV。"
"It {} {#} MB, and the limit for this kind of file is {#} MB. {}": "文件{0:part} {1} MB，而此类文件的上限是 {2} MB。{3:message}"
"It holds more than the limit of {#} characters. Split it.": "内容超过了 {0} 个字符的上限。请拆分文件。"
"It spans {#} rows by {#} columns, and the limit for this kind of file is {#} cells and {#} columns. Delete any stray cells far from the table, or export only the rows and columns you need as CSV.": "它有 {0} 行 × {1} 列，而此类文件的上限是 {2} 个单元格、{3} 列。请删除远离表格的零散单元格，或只把需要的行和列导出为 CSV。"

# inputs/markup.py
"This page has no table in it. Export the data as CSV or XLSX instead.": "此网页中没有表格。请改将数据导出为 CSV 或 XLSX。"

# inputs/names.py
"Columns with no name, or the name of another, are called: {}.": "没有名称或与其他列重名的列，已命名为：{0}。"

# inputs/pdf.py
"It has {#} pages, and the limit is {#}. Split it.": "它有 {0} 页，上限是 {1} 页。请拆分文件。"
"It is protected by a password. Open it, save a copy without one, and add that.": "它设有密码。请打开后另存一份不带密码的副本再添加。"
"It is a damaged PDF. Download or export it again.": "此 PDF 已损坏。请重新下载或导出。"
"It is a scanned PDF: its pages are pictures, with no text to search. Run it through text recognition (OCR), or add the original document.": "这是扫描版 PDF，页面都是图片，没有可检索的文字。请先做文字识别（OCR），或添加原始文档。"

# inputs/records.py
"It is not valid JSON at line {}, column {}, near “{}”. Correct it there, or export it again.": "第 {0} 行第 {1} 列“{2}”附近不是有效的 JSON。请在该处修正，或重新导出。"
"It is nested too deeply, or a number is far too long. Export it as plain records.": "嵌套层级过深，或某个数字过长。请导出为简单的记录。"
"A record has the key “{}” twice. Rename or remove one of them.": "某条记录中键“{0}”出现了两次。请重命名或删除其中一个。"
"Keys outside the table are left out: {}.": "已略去表格之外的键：{0}。"
"It is a damaged or unusual Parquet file. Export it again.": "此 Parquet 文件已损坏或格式特殊。请重新导出。"
"“{}”: times in the zone {} are given in UTC.": "“{0}”：{1} 时区的时间已换算为 UTC。"
"“{}”: values of type {} are read as text.": "“{0}”：{1} 类型的值按文本读取。"

# inputs/stack.py
"{} already has a column called {}. Rename it to stack these files.": "{0} 中已有名为 {1} 的列。请先重命名，再合并这些文件。"
"{} does not have the same columns as {}: it {}. Correct that file, or add it as an input of its own.": "{0} 与 {1} 的列不同：它{2:part}。请修正该文件，或把它作为单独的输入添加。"
"Files stacked: {#}. The column {} names the file of each row.": "已合并 {0} 个文件。{1} 列标明每一行来自哪个文件。"

# inputs/tables.py
"No file matches. Check the name, or add the file.": "没有匹配的文件。请检查名称，或添加该文件。"
"Several files were given for one table. Stack them, or choose one.": "为一张表提供了多个文件。请合并它们，或只选一个。"
"It holds more than {#} tables. Save those you need separately.": "其中的表超过 {0} 张。请把需要的表单独保存。"
"It holds no table. Check that the export worked, and add it again.": "其中没有表格。请确认导出成功后重新添加。"
"The sheet “{}” is left out as notes: “{}”.": "工作表“{0}”被视为说明而略去：“{1}”。"
"{}. Choose one of these: {}.": "{0:known}。请从中选择一个：{1:part}。"

# inputs/word.py
"It is a damaged Word document. Open it and save it again.": "此 Word 文档已损坏。请打开后重新保存。"

# inputs/workbook.py
"This sheet is hidden in the workbook.": "此工作表在工作簿中是隐藏的。"
"It is protected by a password. Save a copy without one.": "它设有密码。请另存一份不带密码的副本。"
"It is damaged, or is not a workbook. Open it in a spreadsheet program and save it again as XLSX or CSV.": "它已损坏，或不是工作簿。请用电子表格软件打开，再另存为 XLSX 或 CSV。"
"It is an archive or a document, not a workbook. Add the table as XLSX or CSV.": "它是压缩包或文档，不是工作簿。请以 XLSX 或 CSV 格式添加表格。"
"Formulas in this workbook with no saved result are read as missing: {#}. To get their values, open it in a spreadsheet program and save it again.": "此工作簿中有 {0} 个公式没有保存计算结果，按缺失处理。要得到它们的值，请用电子表格软件打开并重新保存。"

# llm/client.py
"The reply was cut off because it was too long. Keep it short.": "回复过长，已被截断。请写得简短些。"
"The backup model failed too.": "备用模型也失败了。"
"The reply was empty.": "回复为空。"
"{} gave no usable answer. Try again, reword the request, or choose a stronger model in Settings. The last problem was: {}": "{0} 没有给出可用的回答。请重试、换个说法，或在“设置”中选择更强的模型。最后一个问题是：{1:message}"

# llm/download.py
"The local model's path cannot be read. Check it, then try again.": "无法读取本地模型的路径。请检查后重试。"
"The model needs {#} GB more in {}. Free some space, then try again.": "{1} 还需要 {0} GB 空间来存放模型。请腾出空间后重试。"
"The download was interrupted. Try again to carry on from there.": "下载中断。重试即可从中断处继续。"
"The download arrived damaged and was removed. Try again.": "下载的文件已损坏并被删除。请重试。"
"The hub did not say how large the file is. Check HF_ENDPOINT.": "模型仓库没有告知文件大小。请检查 HF_ENDPOINT。"
"There is no file at {}. Give the full path of a .gguf file, or a hub file such as {}.": "{0} 处没有文件。请给出 .gguf 文件的完整路径，或模型仓库中的文件，例如 {1}。"
"The hub did not give out {} (error {}). Check the name. If the model needs a sign-in, download it in a browser and give its path.": "模型仓库未提供 {0}（错误 {1}）。请检查名称。如果该模型需要登录，请在浏览器中下载后给出其路径。"
"The connection to the model hub failed. Try again; what has arrived is kept. If the hub is blocked where you are, set HF_ENDPOINT to a mirror.": "连接模型仓库失败。请重试，已下载的部分会保留。如果您所在的网络无法访问，请把 HF_ENDPOINT 设为镜像地址。"
"Another copy of planexec is downloading this model. Wait for it.": "另一个 planexec 正在下载此模型。请稍候。"
"The model cannot be saved: {}. Check the disk.": "无法保存模型：{0}。请检查磁盘。"

# llm/endpoints.py
"No model is connected. Connect one on the Settings page, or set OPENAI_BASE_URL, OPENAI_API_KEY and LLM_MODEL.": "尚未连接模型。请在“设置”页连接，或设置 OPENAI_BASE_URL、OPENAI_API_KEY 和 LLM_MODEL。"
"The local model {} is not on this computer. Download it on the Settings page, or set {} to the path of a .gguf file.": "这台电脑上没有本地模型 {0}。请在“设置”页下载，或把 {1} 设为 .gguf 文件的路径。"
"No model is named. Name one on the Settings page, or set LLM_MODEL.": "未指定模型名称。请在“设置”页填写，或设置 LLM_MODEL。"
"The model's address is not a web address. Write it like https://api.example.com/v1.": "模型的地址不是网址。请按 https://api.example.com/v1 的格式填写。"
"The model's address holds a password or a part after '?'. Remove it, and give the key separately.": "模型的地址中含有密码或“?”之后的部分。请删除，并单独填写密钥。"
"The model's key holds a space or an unusual character. Copy it again.": "模型的密钥含有空格或异常字符。请重新复制。"
"The price {} in {} cannot be read. Write it like my-model=0.25/2, for a million tokens read and a million written.": "无法识别 {1} 中的价格 {0}。请按 my-model=0.25/2 的格式填写，分别为每百万输入和输出 token 的价格。"

# llm/exchange.py
"Reasoning left no room for the answer.": "推理占满了篇幅，没有留下回答的空间。"
"It asks for a wait of {#} min.": "对方要求等待 {0} 分钟。"
"Stopped before the reply was complete.": "回复尚未完成即被停止。"

# llm/faults.py
"It said: \"{}\"": "对方返回：“{0}”"
"Check the address in Settings, your network, and that the server is running.": "请检查“设置”中的地址和您的网络，并确认服务器正在运行。"
"{} cannot be reached. {}": "无法连接 {0:label}。{1:message}"
"Give it a larger context (for Ollama, OLLAMA_CONTEXT_LENGTH), then try again.": "请增大其上下文长度（Ollama 请设置 OLLAMA_CONTEXT_LENGTH）后重试。"
"{} read only part of the request. {}": "{0:label} 只读取了请求的一部分。{1:message}"
"Check the address, or ask your IT team for their certificate (SSL_CERT_FILE).": "请检查地址，或向 IT 部门索取证书（SSL_CERT_FILE）。"
"No secure connection to {} could be made. {}": "无法与 {0:label} 建立安全连接。{1:message}"
"Try again, or raise LLM_TIMEOUT if the model is just slow.": "请重试；如果只是模型较慢，可调高 LLM_TIMEOUT。"
"{} sent nothing for {#} seconds. {}": "{0:label} 已有 {1} 秒没有响应。{2:message}"
"{} broke off its reply. Try again.{}": "{0:label} 的回复中途断开。请重试。{1:message}"
"Check the address in Settings; it usually ends in /v1.": "请检查“设置”中的地址，它通常以 /v1 结尾。"
"{} answered, but not as a model does. {}": "{0:label} 有响应，但不像是模型的响应。{1:message}"
"The account at {} has no balance left. Top it up, then try again.": "{0:label} 的账户余额不足。请充值后重试。"
"{} {}. Enter its key in Settings.": "{0:label} {1:known}。请在“设置”中填写密钥。"
"The content filter at {} blocked this. Reword it, or change model.": "此内容被 {0:label} 的内容过滤拦截。请换个说法，或更换模型。"
"Use fewer files or columns, or choose a model with a larger context.": "请减少文件或列，或选择上下文更长的模型。"
"The request is too long for {}. {}": "请求对 {0:label} 来说过长。{1:message}"
"{} has no model {}. Check the name in Settings.": "{0:label} 没有模型 {1}。请检查“设置”中的名称。"
"Check in Settings that the key is right and may use this model.": "请在“设置”中确认密钥正确，且有权使用此模型。"
"{} denied access to {}. {}": "{0:label} 拒绝访问 {1}。{2:message}"
"Check the model's name and the address in Settings; it usually ends in /v1.": "请检查“设置”中的模型名称和地址，地址通常以 /v1 结尾。"
"Nothing was found at {}. {}": "在 {0:label} 没有找到任何内容。{1:message}"
"Enter the provider's current address in Settings.": "请在“设置”中填写服务商当前的地址。"
"{} redirects elsewhere, so nothing was sent on. {}": "{0:label} 重定向到了别处，因此没有继续发送。{1:message}"
"{} is limiting requests. Try again later, or lower LLM_CONCURRENCY.": "{0:label} 正在限流。请稍后重试，或调低 LLM_CONCURRENCY。"
"{} is not working just now (error {}). Try again later.": "{0:label} 暂时不可用（错误 {1}）。请稍后重试。"
"Check the model in Settings, or choose another.": "请检查“设置”中的模型，或另选一个。"
"{} turned the request down (error {}). {}": "{0:label} 拒绝了请求（错误 {1:label}）。{2:message}"

# llm/local.py
"The local model needs xllamacpp. Run `pip install xllamacpp`, then try again.": "本地模型需要 xllamacpp。请运行 `pip install xllamacpp` 后重试。"
"The local model stopped. Close other programs to free memory; retry.": "本地模型已停止。请关闭其他程序释放内存后重试。"
"{} could not be loaded. Check that it is a whole GGUF chat model and that it fits in memory. The loader said: {}": "无法加载 {0}。请确认它是完整的 GGUF 对话模型，且内存足够。加载程序返回：{1}"
"The local model is being changed. Retry when done.": "正在更换本地模型。请在完成后重试。"
"The local model was stopped. Try again to start it.": "本地模型已被停止。重试即可启动。"

# llm/presets.py
"Create a key at platform.openai.com.": "请在 platform.openai.com 创建密钥。"
"Azure OpenAI": "Azure OpenAI"
"The address is https://YOUR-RESOURCE.openai.azure.com/openai/v1, and the model is the name of your deployment.": "地址为 https://YOUR-RESOURCE.openai.azure.com/openai/v1，模型填写您的部署名称。"
"Zhipu GLM": "智谱 GLM"
"With a key from z.ai, use https://api.z.ai/api/paas/v4.": "如果密钥来自 z.ai，请使用 https://api.z.ai/api/paas/v4。"
"DashScope Qwen": "阿里云百炼（通义千问）"
"A key works in one region. For Singapore, use https://dashscope-intl.aliyuncs.com/compatible-mode/v1.": "密钥只在一个地域有效。新加坡地域请使用 https://dashscope-intl.aliyuncs.com/compatible-mode/v1。"
"Create a key at platform.deepseek.com.": "请在 platform.deepseek.com 创建密钥。"
"No key is needed. Start Ollama with OLLAMA_CONTEXT_LENGTH=16384 or more, because it cuts longer prompts without saying so.": "无需密钥。启动 Ollama 时请把 OLLAMA_CONTEXT_LENGTH 设为 16384 或更大，否则它会悄悄截断较长的提示词。"
"A key is needed only if the server was given one.": "仅当服务器设置了密钥时才需要填写。"
"Another compatible address": "其他兼容的地址"
"The address usually ends in /v1.": "地址通常以 /v1 结尾。"

# llm/replies.py
"The reply holds no JSON object.": "回复中没有 JSON 对象。"
"The reply holds several different answers. Give exactly one.": "回复中有多个不同的答案。请只给出一个。"
"{} is not a JSON value.": "{0} 不是 JSON 值。"
"{} is given twice, with different values.": "{0} 出现了两次，且值不同。"
"The JSON is nested too deeply.": "JSON 嵌套层级过深。"
"The JSON object is not closed. Check its quotes and braces.": "JSON 对象没有闭合。请检查引号和花括号。"
"The JSON is not valid: {}, near: {}": "JSON 无效：{0}，位置：{1}"

# plan/chart.py
"For example: {{type: bar, x: region, y: revenue}}.": "例如：{{type: bar, x: region, y: revenue}}。"
"A chart spec has at most {#} characters. {}": "图表定义最多 {0} 个字符。{1:message}"
"The chart spec is not valid YAML or JSON. {}": "图表定义不是有效的 YAML 或 JSON。{0:message}"
"A chart spec names a type, an x and a y. {}": "图表定义须包含 type、x 和 y。{0:message}"
"A chart takes several y columns or a color column, not both. Remove one.": "图表不能同时使用多个 y 列和 color 列。请去掉其一。"
"A pie shows one y column, sliced by x. Use a bar chart for several series.": "饼图只显示一个 y 列，按 x 切分。多个系列请用柱状图。"
"A chart has no setting {}; it has {}.": "图表没有设置项 {0}；可用的有 {1}。"
"The chart needs {} to be {}.": "图表的 {0} 必须是 {1:part}。"
"The chart has no rows to draw.": "图表没有可绘制的行。"
"The chart's data has no column {}. It has: {}.": "图表的数据中没有 {0} 列。现有：{1}。"
"A chart draws at most {#} rows. Summarise them in an earlier step.": "图表最多绘制 {0} 行。请在前面的步骤中先汇总。"
"The chart has nothing to draw: {} holds no values.": "图表没有可绘制的内容：{0} 没有任何值。"
"The chart's y column {} must hold numbers. Convert it, or use another.": "图表的 y 列 {0} 必须是数字。请转换类型，或换一列。"
"The chart's y column {} holds an infinity. Look for a division by 0.": "图表的 y 列 {0} 含有无穷大。请检查是否除以了 0。"
"{} has more than {} categories, too many to read in a {} chart. Keep the largest and group the rest in an earlier step.": "{0} 的类别超过 {1} 个，在 {2} 图中难以看清。请在前面的步骤中保留最大的几类，其余合并。"
"The chart has more than {} series, too many to tell apart. Keep the largest and group the rest in an earlier step.": "图表的系列超过 {0} 个，难以区分。请在前面的步骤中保留最大的几个，其余合并。"
"Several rows have the same {}, so they would be drawn over each other. Add them up in an earlier step, or set color to the column that tells them apart.": "有多行的 {0} 相同，绘制时会相互重叠。请在前面的步骤中求和，或把 color 设为能区分它们的列。"
"Negative values cannot be drawn as shares of a whole. Use a plain bar chart.": "负值无法绘制为占比。请使用普通柱状图。"
"The chart has nothing to draw: the values add up to nothing.": "图表没有可绘制的内容：各值之和为零。"

# plan/diff.py
"Failures only": "仅在失败时"
"Query": "查询"
"Chart": "图表"
"Look up in documents": "查阅文档"
"Web search": "网络搜索"
"Tool": "工具"
"Every result": "每个结果"
"Code before it runs": "运行前的代码"
"As for the run": "与本次运行一致"
"Goal": "目标"
"Assumptions": "假设"
"Success criteria": "成功标准"
"Review level": "审核级别"
"Parameter {}": "参数 {0:word}"
"Input {}": "输入 {0:word}"
"Delete “{}”": "删除“{0}”"
"Add “{}”": "添加“{0}”"
"Order of steps": "步骤顺序"
"Report wording": "报告措辞"

# plan/edits.py
"The instruction is newer than the notes above; where they disagree, follow it.": "指令写于上述指导意见之后；如有冲突，以指令为准。"
"There is no step {}. There are: {}.": "没有步骤 {0}。现有：{1}。"

# plan/file.py
"A {} may be up to {} MB.": "{0:part}最大为 {1} MB。"
"The {} is not valid YAML{}: {}.": "{0:part}不是有效的 YAML{1:part}：{2:part}。"
"The {} is not UTF-8 or UTF-16 text. Save it as UTF-8.": "{0:part}不是 UTF-8 或 UTF-16 文本。请另存为 UTF-8。"
"The {} cannot be read: {}.": "无法读取{0:part}：{1:part}。"
"A plan file is a YAML mapping with `goal`, `inputs` and `steps`.": "计划文件是包含 `goal`、`inputs` 和 `steps` 的 YAML 映射。"
"The plan cannot be used: {}.": "计划无法使用：{0:part}。"
"A {} may hold up to {#} values.": "{0:part}最多包含 {1} 个值。"

# plan/reading.py
"{} is not an answer here. Choose {}.": "{0} 不是可选的回答。请选择 {1}。"

# plan/recipe.py
"The data has changed, and this code follows what was decided about the old data. Approve if that still holds; otherwise edit the step.": "数据已经变了，而这段代码沿用的是针对旧数据的决定。如果仍然适用，请批准；否则请编辑此步骤。"

# plan/references.py
"Write {{{{ step }}}}, {{{{ step.column }}}} or {{{{ step[region=\"North\"].column:,.2f }}}}.": "请写成 {{{{ step }}}}、{{{{ step.column }}}} 或 {{{{ step[region=\"North\"].column:,.2f }}}}。"
"The reference {} is not closed with }}}}. {}": "引用 {0} 没有用 }}}} 闭合。{1:message}"
"The reference {} cannot be read. {} Put names with spaces in quotes, and do any arithmetic in a step.": "无法识别引用 {0}。{1:message}含空格的名称请加引号，计算请放在步骤中完成。"
"The format in {} is not known. Use one such as ,.2f or .1% for a number, or %Y-%m for a date.": "无法识别 {0} 中的格式。数字可用 ,.2f 或 .1%，日期可用 %Y-%m。"

# plan/values.py
"The plan has no parameter {}. Its parameters are: {}.": "计划没有参数 {0}。现有参数：{1}。"
"{} is one of {}, not {}.": "{0} 须为 {1} 之一，不能是 {2}。"
"{} cannot be {}. Write it like its present value, {}.": "{0} 不能是 {1}。请参照当前值 {2} 的写法。"

# report/evidence.py
"No result, parameter or part of the task has this value.": "结果、参数和任务中都没有这个数值。"
"It does not match the row named here.": "它与此处提到的行不符。"
"It matches no single result, and the sentence does not name one row of a table.": "它不对应任何单个结果，句中也未指明表中的某一行。"
"It is in no quote from a source, no result and no part of the task.": "引文、结果和任务中都没有它。"
"A model wrote this number; no code computed it.": "这个数字由模型写出，并非代码算得。"
"The task": "任务"
"{} · number of rows": "{0} · 行数"

# report/filling.py
"[not available]": "[无法获取]"
"A report places at most {} whole results.": "一份报告最多放入 {0} 个完整结果。"
"{} is not available. {}": "{0} 无法获取。{1:message}"
"Written by a model": "由模型撰写"

# report/markdown.py
"Chart: {}": "图表：{0}"

# report/moves.py
"… and {#} more": "…… 另有 {0} 项"
"{#} fact": "{0} 条事实"
"{#} facts": "{0} 条事实"
"{#} rows": "{0} 行"
"{} (new row)": "{0}（新增的行）"
"{} (row gone)": "{0}（消失的行）"

# report/placing.py
"Only a lookup or a search has facts to cite. {}": "只有文档查阅或搜索步骤才有可引用的事实。{0:message}"
"No row of {} meets that condition. {}": "{0} 中没有符合该条件的行。{1:message}"
"{} found no such fact.": "{0} 没有找到这条事实。"
"Name one fact, as in {}[1].{}.": "请指明一条事实，如 {0}[1].{1}。"
"A format needs one cell. Columns: {}.": "格式只能用于一个单元格。现有的列：{0}。"
"{} has no rows.": "{0} 没有数据行。"
"It fits several rows of {}. {}": "它匹配 {0} 中的多行。{1:message}"
"There is no result or parameter named {}. Available: {}.": "没有名为 {0} 的结果或参数。可用的有：{1}。"
"{} is a parameter, so it has no rows or columns.": "{0} 是参数，没有行或列。"
"Pick one row by its values, as in {}[{}].": "请按值选出一行，如 {0}[{1}]。"
"No rows.": "没有数据行。"
"The first {#} of {#} rows.": "共 {1} 行，显示前 {0} 行。"
"The first {} of {#} columns.": "共 {1} 列，显示前 {0} 列。"

# report/rendering.py
"A report has at most {#} characters and {#} references. Place whole tables with {{{{ step }}}} instead of listing their cells.": "一份报告最多 {0} 个字符、{1} 处引用。请用 {{{{ step }}}} 放入整张表，而不是逐个列出单元格。"

# report/results.py
"{} has no column {}. It has: {}.": "{0} 没有 {1} 列。现有：{2}。"

# report/values.py
"The format {} does not fit this value, which is {}.": "格式 {0} 不适用于这个值（{1:label}）。"

# runs/access.py
"You have no role yet. Ask an admin to give you one on the People page.": "您还没有角色。请让管理员在“成员”页为您分配。"
"The team's policy needs to know who wrote a plan, and a system name does not say. Add `--as YOUR-EMAIL` after `planexec`, or set PLANEXEC_AS.": "团队规则需要知道计划的作者，而系统用户名无法说明。请在 `planexec` 后加上 `--as 您的邮箱`，或设置 PLANEXEC_AS。"
"Only its owner, and people that it is shared with, can comment on this run.": "只有所有者和获得共享的人才能评论此运行。"
"You can read this run, but not change it. Its owner can let an analyst edit it.": "您可以查看此运行，但不能修改。所有者可以授权分析师编辑。"
"This would include the whole library of the run's owner. Ask them for it.": "这会包含运行所有者的整个文档库。请向对方索取。"
"Only this run's owner can do that, and only with the analyst role.": "只有此运行的所有者才能这样做，且须具有分析师角色。"
"That takes the {} role. An admin can give it to you.": "此操作需要{0:part}角色。管理员可以为您分配。"
"There is no run {} that you can see. If it is someone else's, ask them to share it.": "找不到运行 {0}，或您无权查看。如果它属于别人，请让对方共享给您。"

# runs/acting.py
"{} changed the plan in the meantime ({}). Nothing of yours was applied. Look at the plan as it is now, then apply yours again.": "{0} 在此期间修改了计划（{1:part}）。您的修改没有被应用。请先查看当前的计划，再重新应用。"
"The run that this follows up is no longer shared, so this one cannot be planned. Ask its owner to share it again, or cancel this one.": "所追问的运行已不再共享，因此无法为本次运行制定计划。请让其所有者重新共享，或取消本次运行。"

# runs/amending.py
"This gate does not ask about {}. It asks about: {}.": "此待确认事项没有询问 {0}。它询问的是：{1}。"
"Edit the step's code, or retry with no note. Guidance is for a model, and {}": "请编辑步骤的代码，或不填说明直接重试。指导意见是给模型的，但{0:message}"
"{} does not answer {}. Choose: {}.": "{0} 不是 {1} 的有效回答。请选择：{2}。"
"For “{}”, use the column “{}”.": "“{0}”请使用“{1}”列。"

# runs/answering.py
"Say why this result can be accepted. The report will quote you.": "请说明为什么可以放行此结果。报告会引用您的话。"
"Type your own answer.": "请输入您自己的回答。"
"Answer to: {}": "回答了：{0:message}"
"Questions answered": "已回答问题"
"This run has no gate {}. Its open gates are: {}.": "本次运行没有待确认事项 {0}。尚待处理的有：{1}。"
"{} already answered this (“{}”) at {}. An answer counts once, so this one was not applied.": "{0} 已于 {2} 回答过（“{1:label}”）。每个问题只能回答一次，因此您的回答没有生效。"
"cancelled the run": "取消了运行"
"This question no longer stands: {} {} at {}. Your answer was not applied.": "此问题已失效：{0} 于 {2} {1:known}。您的回答没有生效。"
"For your own words, answer `other` with a note.": "如需用自己的话回答，请选择 `other` 并附上说明。"
"{} is not an answer to this question. Choose: {}.{}": "{0} 不是此问题的有效回答。请选择：{1}。{2:message}"
"Say what is wrong, so that the next attempt can do better.": "请说明哪里不对，以便下次尝试改进。"

# runs/building_on.py
"This run looks things up in the library of {}. A run of yours uses your library, which is empty. Ask them to share the documents, and add those to it.": "此运行查阅的是 {0} 的文档库。您的运行使用您自己的文档库，而它是空的。请让对方共享文档，再加入您的文档库。"

# runs/bundled.py
"Share in bonds": "债券占比"
"Rebalance a portfolio": "调整投资组合"
"Industry study": "行业研究"
"What share of this portfolio is in bonds?": "这个投资组合中债券占多大比例？"
"Rebalance this 1.5 million portfolio for a recession. Keep to the client's profile, and check that the new amounts add up.": "为应对经济衰退，请调整这个 150 万的投资组合。调整须符合客户资料中的要求，并核对调整后各项金额之和与总额一致。"
"Study the cold storage industry. Should our warehouse company enter it, and how?": "请研究冷库行业。我们这家仓储公司是否应该进入？如何进入？"
"Brief me on today's news in three areas: shipping, energy and currencies.": "请简要介绍今天航运、能源和汇率三个领域的新闻。"
"There is no example {}. There are: {}.": "没有示例 {0}。现有：{1}。"
"This example searches the web, and web search is switched off. Switch it on on the Settings page, or use invented pages: python {} run --example {}": "此示例需要搜索网络，但网络搜索已关闭。请在“设置”页开启，或使用虚构的网页：python {0} run --example {1}"
"it has no plan file to change.": "它没有可修改的计划文件。"
"This example is planned by a model, and {}": "此示例由模型规划，但{0:message}"

# runs/chronicle.py
"Model at work": "模型工作中"
"Step running": "步骤运行中"
"Waiting for a person": "等待人工处理"
"The run as a whole": "整个运行"
"This run has no event {}. Its events are numbered 1 to {}.": "本次运行没有事件 {0}。事件编号为 1 至 {1}。"

# runs/comparing.py
"That is the same run twice. Choose another to compare it with.": "所选的是同一次运行。请另选一次来比较。"
"Task and answers": "任务与回答"

# runs/connections.py
"There is no search engine called {}. Pick Tavily or DuckDuckGo.": "没有名为 {0} 的搜索引擎。请选择 Tavily 或 DuckDuckGo。"
"The Tavily key holds a space or an unusual character. Copy it again.": "Tavily 密钥含有空格或异常字符。请重新复制。"
"{} is not a host with a port. Write it like wiki.example.com:443, with 443 for https or 80 for http.": "{0} 不是带端口的主机名。请按 wiki.example.com:443 的格式填写，https 用 443，http 用 80。"
"Tavily needs a key. Enter one, or pick DuckDuckGo.": "Tavily 需要密钥。请填写，或改选 DuckDuckGo。"
"The server {} has been removed. Add it again first.": "服务器 {0} 已被移除。请先重新添加。"
"{} is set in the environment or .env. Change it there.": "{0} 已在环境变量或 .env 中设置。请在那里修改。"

# runs/deciding.py
"The model's verdict, which was not given": "模型的评审（未能给出）"
"It was accepted without one.": "结果未经评审即被放行。"

# runs/defaults.py
"Python steps run confined ({}). The self-check passed.": "Python 步骤在隔离环境中运行（{0:label}）。自检已通过。"
"Python steps are off, so plans use SQL only. {}": "Python 步骤已关闭，计划只使用 SQL。{0:message}"

# runs/deleting.py
"To be deleted": "即将删除"
"This run is still stopping, so nothing was deleted. Try again in a moment.": "此运行仍在停止中，因此没有删除任何内容。请稍后重试。"

# runs/drafts.py
"The team's policy has a second person approve what a report is to say. Edit the report's wording in the plan, or ask a follow-up question.": "按团队规则，报告的写法须由复核人批准。请在计划中编辑报告措辞，或提出追问。"
"Say what to change in the report, such as “make it shorter”.": "请说明报告要怎么改，例如“写短一些”。"
"That is over {#} characters. Ask for one change at a time.": "超过了 {0} 个字符。请每次只提一项修改。"
"Revising a report takes a model, and {}": "修改报告需要模型，但{0:message}"
"Nothing was found, so there is no answer to reword. Edit the queries, or add documents that cover the question.": "没有找到任何内容，因此没有可改写的回答。请修改查询，或添加涵盖此问题的文档。"
"Draft {} is of an earlier plan or of other results. To have it back, undo the edits made since.": "第 {0} 稿对应较早的计划或其他结果。要恢复它，请撤销此后的编辑。"
"This run was cancelled. Edit its plan to reopen it.": "此运行已取消。编辑计划即可重新开启。"
"A direct reply has no report to revise. Ask a follow-up question instead.": "直接回复没有可修改的报告。请改为追问。"
"This run has no report yet. It follows when every step has finished.": "本次运行还没有报告。所有步骤完成后才会生成。"
"The model is proposing a change to the plan. Answer that first.": "模型正在建议修改计划。请先处理该建议。"
"There is no draft {}. This run has {}.": "没有第 {0} 稿。本次运行共有 {1} 稿。"

# runs/editing.py
"From a plan file": "来自计划文件"
"Undo: back to revision {}": "撤销：回到第 {0} 版"
"Say what you want changed.": "请说明您想改什么。"
"A change in words is drafted by a model, and {}": "用文字提出的修改由模型起草，但{0:message}"
"There is no plan to change yet. Wait for it, or answer the question.": "还没有可修改的计划。请稍候，或先回答问题。"
"That change has been asked for already, and is waiting.": "这项修改已经提出，正在等待处理。"
"There is no edit to undo.": "没有可撤销的编辑。"

# runs/exporting.py
"This run has no up-to-date report. Finish it, or export the whole record.": "本次运行没有最新的报告。请先完成运行，或导出完整记录。"
"No step of this run has a result. Export the whole record instead.": "本次运行的各步骤都没有结果。请改为导出完整记录。"
"Only a plan that has run to its report can be a recipe.": "只有已运行到生成报告的计划才能成为配方。"
"End the file's name in one of {} to choose a format.": "文件名请以 {0} 之一结尾，以选择格式。"
"{} was not written: {}. Choose another place.": "未能写入 {0}：{1}。请另选位置。"
"{} Restore it from a backup.": "{0:message}请从备份恢复。"
"This run's record does not verify. {} Export the whole record instead.": "本次运行的记录未通过校验。{0:message}请改为导出完整记录。"
"{} is one of this run's input files. Choose another name.": "{0} 是本次运行的输入文件。请换一个名称。"
"{} is not a file. Choose another name.": "{0} 不是文件。请换一个名称。"

# runs/files.py, runs/plan_files.py
"A run keeps the library as it was. Change documents on the Library page.": "运行会保留文档库当时的内容。请在“文档库”页修改文档。"
"The plan has no input named {}. Its inputs are: {}.": "计划没有名为 {0} 的输入。现有输入：{1}。"
"Input {}: there is no file {}. Correct the path (in a plan file it is relative to that file), or give one with --input.": "输入 {0}：没有文件 {1}。请修正路径（计划文件中的路径相对于该文件），或用 --input 指定。"
"{} and your library is empty. Name a PDF, Word, Markdown or text file under `inputs`, or add one on the Library page or with `planexec library add FILE`.": "{0:part}，而您的文档库是空的。请在 `inputs` 下指定 PDF、Word、Markdown 或文本文件，或在“文档库”页、或用 `planexec library add FILE` 添加。"
"{} is a document and {} is a table, so they cannot be one input. Give them separately.": "{0} 是文档，{1} 是表格，不能作为同一个输入。请分别提供。"

# runs/finding.py
"Some of its files have yet to be removed, as a new upload may be using them. They go at the next deletion or start of planexec after that, unless another run has taken them.": "它的部分文件可能正被新的上传使用，尚未删除。此后下一次删除或启动 planexec 时会将其清除，除非已被其他运行使用。"
"{} deleted this run on {}: {}": "{0} 于 {1:part} 删除了此运行：{2}"
"{} deleted this run on {}.": "{0} 于 {1:part} 删除了此运行。"
"The period ends before it starts. Swap the two dates.": "结束日期早于开始日期。请对调两个日期。"
"{} is too far from today. Check the year.": "{0} 距今太远。请检查年份。"
"A run's status is one of: {}.": "运行状态须为以下之一：{0}。"
"A search can be {} characters long. Use fewer words.": "搜索内容最多 {0} 个字符。请减少字数。"

# runs/forking.py
"There was no plan at that point, so there is no parameter to set.": "那时还没有计划，因此没有可设置的参数。"
"There was no plan at that point. A model would make one, and {}": "那时还没有计划。计划要由模型制定，但{0:message}"
"Forked from revision {} of run {}": "派生自运行 {1} 的第 {0} 版"
"Fork from a revision or from a gate, not both.": "只能从某个版本或某个待确认事项派生，不能同时指定。"
"This run has no gate {}. Its gates are: {}.": "本次运行没有待确认事项 {0}。现有：{1}。"
"This run has no plan to fork. Fork it from one of its questions, if any.": "本次运行没有可派生的计划。如果它提过问题，可从问题处派生。"
"This run has no revision {}. Its latest is {}.": "本次运行没有第 {0} 版。最新的是第 {1} 版。"

# runs/handing_over.py
"Only the command line, without --as, can hand over someone's work.": "只有不带 --as 的命令行才能移交他人的工作。"
"That is the same person twice.": "双方是同一个人。"
"Both have something called “{}”. Remove one of them first.": "双方都有名为“{0}”的内容。请先删除其中一个。"
"{} owns nothing here. `planexec list` shows who owns each run.": "{0} 在这里没有任何内容。`planexec list` 会显示每次运行的所有者。"
"gave all that {} owned to {}": "把 {0} 的全部内容移交给了 {1}"

# runs/holdings.py
"That file or table is not here, or is not shared with you. Add the file again.": "该文件或表格不存在，或未共享给您。请重新添加文件。"
"That would put your whole library into someone else's run. Name the documents that it needs under `inputs` instead.": "这会把您的整个文档库放进别人的运行。请改在 `inputs` 下指定所需的文档。"

# runs/lending.py
"You have no {} called “{}”. Check the name in its list.": "您没有名为“{1}”的{0:part}。请在列表中核对名称。"
"Choose another person, who is an analyst or an approver.": "请另选一位分析师或审批人。"
"shared a {} with {}": "向 {1} 共享了一份{0:part}"
"You have not shared a {} called “{}” with {}.": "您没有向 {2} 共享名为“{1}”的{0:part}。"
"stopped sharing a {} with {}": "停止向 {1} 共享一份{0:part}"
"That {} is not shared with you. Ask its owner.": "该{0:part}未共享给您。请联系其所有者。"

# runs/library.py
"{} is not a document. The library keeps PDF, Word, Markdown and text files; add a table to a run instead.": "{0} 不是文档。文档库只保存 PDF、Word、Markdown 和文本文件；表格请添加到运行中。"
"A library holds up to {#} documents. Remove some first.": "文档库最多保存 {0} 份文档。请先移除一些。"
"Your library is empty. Add a document first.": "您的文档库是空的。请先添加文档。"
"Your library has no document called “{}”. Check the name in its list.": "您的文档库中没有名为“{0}”的文档。请在列表中核对名称。"
"A category may be up to {} characters. Shorten it.": "类别最多 {0} 个字符。请缩短。"

# runs/models.py
"The {} model has no name. Enter the name that its provider uses.": "{0:part}模型没有名称。请填写服务商使用的名称。"
"The {} model has no address. Enter it, or pick a provider.": "{0:part}模型没有地址。请填写，或选择服务商。"
"Tracing needs a LangSmith key. Enter one, or switch tracing off.": "追踪需要 LangSmith 密钥。请填写，或关闭追踪。"
"Settings cannot be saved in {}: {}. Check the disk.": "无法把设置保存到 {0}：{1}。请检查磁盘。"
"{} in the environment names another model. Remove it first.": "环境变量 {0} 指定了另一个模型。请先移除它。"
"OPENAI_BASE_URL in the environment or .env decides which model is used. Remove it there and restart planexec.": "环境变量或 .env 中的 OPENAI_BASE_URL 决定了使用哪个模型。请在那里移除后重启 planexec。"

# runs/notes.py
"The note is empty.": "备注是空的。"
"Your notes may come to {#} characters in all. Delete one, or put long material in the library.": "备注总共最多 {0} 个字符。请删除一条，或把长篇材料放入文档库。"
"You have no note {}.": "您没有备注 {0}。"
"Asked “{}” in an earlier task, the answer was:": "在此前的任务中问到“{0}”，回答是："

# runs/particulars.py
"Standing instructions": "系统指令"
"Prompt": "提示词"
"Its earlier reply": "模型先前的回复"
"Why": "原因"
"In full": "全文"
"Reason": "理由"
"Playbook": "分析模板"
"Starting point": "起点"
"It starts from revision {#} of that run's plan.": "以该运行的计划第 {0} 版为起点。"
"It goes back to a question that was asked there.": "回到了该运行中提出过的一个问题。"
"Owner until then": "此前的所有者"
"Steps judged": "评审的步骤"
"Task": "任务"
"Standing notes": "常用备注"
"Strict mode": "严格模式"
"On: a model is not shown values from the files.": "已开启：不向模型提供文件中的数据值。"
"Budget": "预算"
"Asked for": "提出的要求"
"Files behind “{}”": "“{0}”对应的文件"
"Question": "问题"
"Outcome": "处理结果"
"Answers offered": "可选的回答"
"Shown with it": "同时显示的内容"
"Code shown": "显示的代码"
"Result shown": "显示的结果"
"Not answered yet.": "尚未回答。"
"Withdrawn on {}, after a change by {}.": "因 {1} 作了修改，已于 {0:part} 撤回。"
"Reason given: {}": "给出的理由：{0}"
"{} answered “{}” on {}.{}": "{0} 于 {2:part} 回答了“{1:label}”。{3:message}"
"Approval": "批准"
"This code was not part of what was approved with the plan.": "这段代码不在随计划批准的内容之内。"
"As sent, with values filled in": "实际发送的内容（已填入数值）"
"Error": "错误"
"Files and results that it read": "读取的文件和结果"
"Evidence": "证据"
"Code, not yet run": "代码（尚未运行）"
"Code, written by the model": "代码（由模型编写）"
"Code, from the plan": "代码（来自计划）"
"Result": "结果"
"What the code printed": "代码打印的内容"
"What failed": "失败的内容"
"Checks": "检查"
"Passed: {}": "已通过：{0:label}"
"Accepted by {}: {}": "由 {0} 放行：{1}"
"Not passed: {}\n    {}": "未通过：{0:label}\n    {1:message}"
"{} at {} (the backup model)": "{0}（位于 {1}，备用模型）"
"It took {#} s.": "用时 {0} 秒。"
"It cost {#}.": "费用 {0}。"
"The token counts are estimates.": "Token 数为估算值。"
"Sent to": "发送至"
"Reply": "回复"
"Queries": "查询"
"Pages asked for": "请求的网页"
"Given to the tool": "传给工具的内容"
"In the name of": "以谁的名义"
"Versions": "版本"
"Report": "报告"
"Unverified figures": "未核实的数字"

# runs/paths.py
"The server's own files cannot be named. Upload or download a file instead.": "不能指定服务器自身的文件。请改为上传或下载文件。"
"{} is not a file. Name a file instead.": "{0} 不是文件。请指定一个文件。"
"{} is over the limit of {#} MB. Split it.": "{0} 超过了 {1} MB 的上限。请拆分文件。"
"{} cannot be opened: {}. Check the path.": "无法打开 {0}：{1}。请检查路径。"

# runs/people.py
"The sign-in provider did not say who you are. Tell an admin.": "登录服务没有提供您的身份。请告知管理员。"
"made {} the first admin, as {} says": "按 {1} 的设置，把 {0} 设为首位管理员"
"There is no role {}. The roles are: {}.": "没有角色 {0}。现有角色：{1}。"
"The team would have no admin. Make someone else an admin first.": "这样团队就没有管理员了。请先把其他人设为管理员。"
"gave the {} role to {}": "向 {1} 授予了{0:part}角色"
"took the {} role from {}": "收回了 {1} 的{0:part}角色"
"Nobody could be the second person. Make someone an approver first.": "没有人能担任复核人。请先把某人设为审批人。"
"{} a second person {}": "{0:known}由复核人{1:known}"
"Nobody has signed in as {}. Have them sign in once, or check the spelling with `planexec people`.": "没有人以 {0} 登录过。请让对方登录一次，或用 `planexec people` 核对拼写。"

# runs/previews.py
"Stops now": "立即停止"
"Will run": "将运行"
"Will run only if what it needs comes out different": "仅当其依赖的结果有变化时才运行"
"Will only be checked again": "只会重新检查"
"Gets its earlier result back": "恢复先前的结果"
"All work on the run stops until a second person has approved this edit.": "在复核人批准此编辑之前，运行的所有工作都会停止。"
"No step runs again.": "没有步骤需要重新运行。"
"{}: {} and {} more.": "{0:known}：{1}，另有 {2} 个。"

# runs/privacy.py
"No model is connected, so no model sees anything.": "尚未连接模型，因此没有模型会看到任何内容。"
"The model ({}) sees your words and notes, the code, and {}.": "模型 {0:part}会看到您的文字和备注、代码，以及{1:part}。"
"“{}” calls a tool. A call that changes anything waits for approval of its exact arguments.": "“{0}”会调用工具。凡是会作出改动的调用，都须先批准其确切参数。"
"Sent to {}: {}.": "发送给 {0:label}：{1:part}。"
"The query of “{}” is made later, and sent to {}. If it draws on your data, you approve it first.": "“{0}”的查询稍后生成，并发送给 {1:label}。如果它用到您的数据，会先请您批准。"

# runs/recipe_inputs.py
"{} has several sheets that fit: {}. Choose one.": "{0} 中有多个符合的工作表：{1}。请选择一个。"
"{} has no column “{}” ({}).": "{0} 没有“{1}”列（{2:part}）。"
"In {}, nothing in “{}” can be read as {}.": "{0} 的“{1}”列中，没有任何值能按{2:part}读取。"
"In {}, “{}” holds {}; last time it held {}.": "{0} 的“{1}”列是{2:part}，而上次是{3:part}。"
"{} has no table on a sheet named {}.": "{0} 中名为 {1} 的工作表上没有表格。"
"{} has no column “{}” to take as “{}”. It has: {}.": "{0} 没有可用作“{2}”的“{1}”列。现有：{3}。"
"One column of the file cannot stand for two of the recipe.": "文件中的一列不能同时对应配方中的两列。"

# plan/lifting.py
"The date to start from in “{}”.": "“{0}”的起始日期。"
"The month to start from in “{}”.": "“{0}”的起始月份。"
"The quarter to start from in “{}”.": "“{0}”的起始季度。"
"The year to start from in “{}”.": "“{0}”的起始年份。"
"The date to end at in “{}”.": "“{0}”的截止日期。"
"The month to end at in “{}”.": "“{0}”的截止月份。"
"The quarter to end at in “{}”.": "“{0}”的截止季度。"
"The year to end at in “{}”.": "“{0}”的截止年份。"
"A date that is left out in “{}”.": "“{0}”中被排除的日期。"
"A month that is left out in “{}”.": "“{0}”中被排除的月份。"
"A quarter that is left out in “{}”.": "“{0}”中被排除的季度。"
"A year that is left out in “{}”.": "“{0}”中被排除的年份。"
"The date to use in “{}”.": "“{0}”所用的日期。"
"The month to use in “{}”.": "“{0}”所用的月份。"
"The quarter to use in “{}”.": "“{0}”所用的季度。"
"The year to use in “{}”.": "“{0}”所用的年份。"

# runs/recipe_making.py
"This singles out rows of last time's data: {}": "这里单独挑出了上次数据中的某些行：{0}"
"A recipe is made from a finished run that has steps. This run has no plan.": "配方须由已完成且有步骤的运行生成。此运行没有计划。"
"A recipe is made from a finished run that has steps. This run has yet to finish.": "配方须由已完成且有步骤的运行生成。此运行尚未完成。"
"Last time: {}": "上次：{0}"
"A model wrote this from last time's results.": "这是模型根据上次的结果写的。"
"A model typed these in from last time's results: {}.": "以下内容是模型根据上次的结果直接写入的：{0}。"

# runs/recipe_runs.py
"Last time:": "上次："
"(Left out: this needs a model.)": "（已略去：需要模型。）"
"A model was allowed, but {}": "已允许使用模型，但{0:message}"
"From a recipe": "来自配方"
"Last time: {}. The data now runs from {} to {}.": "上次：{0}。现在的数据从 {1} 到 {2}。"
"The data now runs from {} to {}.": "现在的数据从 {0} 到 {1}。"
"The value of {}.": "{0} 的值。"
"It names a period that is not a parameter: {}.": "它提到的时间段不是参数：{0}。"
"The goal, a title or the report says {}, as last time. The data has changed.": "目标、标题或报告中仍写着上次的 {0}，但数据已经变了。"
"Wording from last time": "沿用上次的措辞"
"It is not followed, since the team's policy has a second person approve plans.": "按团队规则，计划须由复核人批准，因此不沿用。"
"Same file": "文件未变"
"{} is what the recipe was saved with.": "{0} 与保存配方时的文件相同。"
"Last time {} was cut at row {#}. This time its end was found afresh.": "上次 {0} 截至第 {1} 行，这次已重新查找表尾。"
"Table bounds": "表格范围"
"Column mapped": "列的对应"
"In {}, a column “{}” is read as “{}”.": "{0} 中的“{1}”列按“{2}”读取。"
"In {}, a value of “{}” that is no {} counts as missing.": "{0} 的“{1}”列中，不是{2:part}的值按缺失处理。"
"Column type": "列的类型"
"Decided earlier": "此前的决定"
"Every step of this recipe needs a model. Allow one to run it.": "此配方的每个步骤都需要模型。请允许使用模型后再运行。"
"No model": "未使用模型"

# runs/recipes.py
"A recipe's name has at most {} characters.": "配方名称最多 {0} 个字符。"
"You already have a recipe named “{}”. Choose another name.": "您已有名为“{0}”的配方。请换一个名称。"
"You have no recipe named “{}”. The list of recipes has their names.": "您没有名为“{0}”的配方。请在配方列表中核对名称。"

# runs/reports.py
"Met": "已满足"
"Not met": "未满足"
"Not assessed": "未评估"
"Not reviewed": "未经审核"
"A quick answer: nobody approved a plan for it.": "这是快速回答，其计划未经任何人批准。"
"Direct reply": "直接回复"
"From the model's own knowledge. No file or source was read.": "出自模型自身的知识，未读取任何文件或来源。"
"Limits": "局限性"
"Not revised": "未修改"
"No model was at hand to do this: {}": "没有可用的模型来完成：{0}"
"Thin evidence": "证据不足"
"Skipped": "已跳过"
"Overridden check": "人工放行的检查"
"“{}” did not pass: {}. {} accepted it: {}": "“{0}”未通过：{1:label}。{2} 予以放行：{3}"
"Not available": "无法获取"
"The model's own knowledge, not evidence": "模型自身的知识，并非证据"
"Assumed": "假设"
"Decided": "已确认"
"{#} in {} ({})": "{1} 中的 {0} 行（{2:part}）"
"Rows set aside": "未计入的行"
"{} has pages that are pictures, with no text to search: {}": "{0} 中有些页面是图片，没有可检索的文字：{1}"
"Pages not searched": "未检索的页面"
"rows of {} that look imported twice were counted both times": "{0} 中疑似重复导入的行均已计入"
"Repeats kept": "保留的重复行"
"Checked": "已检查"
"Missing evidence": "缺少证据"
"Nothing that was found answers the task.": "没有找到能回答这个问题的内容。"
"Nothing found": "未找到内容"
"Key claims not checked": "关键论断未经核对"
"Only assumed": "仅为假设"
"No fact supports any of the key claims.": "各项关键论断均无事实支持。"
"Strict mode keeps facts from the model.": "严格模式下，模型看不到查到的事实。"
"Sources removed": "已删除的来源"
"The text named sources that are not among the facts.": "文中提到的某些来源不在查到的事实之列。"
"Incomplete search": "查找不完整"
"{#} more than the model could be shown. The steps hold them all.": "另有 {0} 条未能提供给模型，各步骤的结果中有全部事实。"
"Facts left out": "未采用的事实"

# runs/second_person.py
"This waits for {}. {}": "正在等待 {0} 处理。{1:message}"
"A second person must approve this plan.": "此计划须由复核人批准。"
"Only a second person can accept this result or skip the step.": "只有复核人才能放行此结果或跳过此步骤。"
"Only a second person can leave out a step that has checks.": "只有复核人才能略去带有检查的步骤。"
"You wrote or asked for part of the plan, so it cannot be you.": "您编写或提议过此计划的部分内容，因此不能由您复核。"
"{} It waits for {} to answer in the browser.": "{0:message}正在等待 {1} 在浏览器中处理。"
"{} Assign a reviewer who had no part in the plan.": "{0:message}请指定一位未参与此计划的复核人。"
"{} {} has yet to assign a reviewer who had no part in the plan.": "{0:message}{1:word} 尚未指定未参与此计划的复核人。"

# runs/sharing.py
"{} owns this run. Choose someone else.": "{0} 是此运行的所有者。请另选他人。"
"{} lacks the {} role. Ask an admin.": "{0} 没有{1:part}角色。请联系管理员。"
"{} wrote or asked for part of this plan. Choose another.": "{0} 编写或提议过此计划的部分内容。请另选他人。"
"This run is not shared with {}.": "此运行未共享给 {0}。"
"A comment can be {#} characters long. Shorten it.": "评论最多 {0} 个字符。请缩短。"
"This run has no steps to comment on.": "本次运行没有可评论的步骤。"

# runs/starting.py
"no model is connected. Connect one on the Settings page, or set OPENAI_API_KEY and LLM_MODEL (and OPENAI_BASE_URL for another provider) in .env.": "尚未连接模型。请在“设置”页连接，或在 .env 中设置 OPENAI_API_KEY 和 LLM_MODEL（其他服务商还需设置 OPENAI_BASE_URL）。"
"“{}” has no code, so it needs a model, and {}": "“{0}”没有代码，需要模型来编写，但{1:message}"
"That is over {#} characters. Put data in a file instead.": "超过了 {0} 个字符。请把数据放在文件里。"

# runs/steering.py
"This run has no plan yet.": "本次运行还没有计划。"
"“{}” has not finished, or waits for another step.": "“{0}”尚未完成，或在等待其他步骤。"
"Say what is wrong with the result.": "请说明结果哪里不对。"
"That result has been replaced or rejected. Look at the step as it is now.": "该结果已被替换或驳回。请查看步骤的当前状态。"
"Result of “{}” rejected": "“{0}”的结果被驳回"
"This run is already cancelled.": "此运行已经取消。"
"This run is already done.": "此运行已经完成。"

# runs/table_changes.py
"Rows changed": "有变化的行"
"Rows only in the first": "仅运行 A 有的行"
"Rows only in the second": "仅运行 B 有的行"
"Columns only in the {}: {}.": "仅{0:part} 有的列：{1}。"
"The same values, apart from their order or type.": "除顺序或类型外，各值相同。"

# runs/tasks.py
"A follow-up needs a finished run. To steer this one, ask for a change.": "追问须针对已完成的运行。要调整当前运行，请提出修改。"
"This follows up on: {}": "这是对以下内容的追问：{0}"
"This run came from a plan file, so it has no task to plan again.": "此运行来自计划文件，没有可重新规划的任务。"
"Started again at another depth, as run {}.": "已换一种回答方式重新开始，见运行 {0}。"
"The task is empty. Say what you want to find out.": "任务是空的。请说明您想了解什么。"
"A task is planned by a model, and {}": "任务由模型规划，但{0:message}"
"A playbook is always a reviewed plan. Leave out the depth.": "分析模板总是生成需要审核的计划。请不要指定回答方式。"
"The team's policy has switched quick answers off. Ask for a plan.": "团队规则已关闭快速回答。请改用计划。"

# runs/timeline.py
"started the run": "发起了运行"
"made revision {} of the plan: {}": "生成了计划第 {0} 版：{1:part}"
"approved revision {}": "批准了第 {0:word} 版"
"asked: {}": "提问：{0:message}"
"answered “{}”": "回答了“{0:label}”"
"made a change that closed an open question": "作了修改，关闭了一个待回答的问题"
"was called as {} ({#} tokens read, {#} written)": "被调用，负责{0:part}（输入 {1} token，输出 {2} token）"
"started {}": "开始执行{0}"
"got no result from {}": "未能从{0}得到结果"
"asked for {} to run again": "要求重新运行{0}"
"stored the result of {} ({#} rows)": "保存了{0}的结果（{1} 行）"
"accepted the result of {}": "接受了{0}的结果"
"rejected the result of {}": "驳回了{0}的结果"
"found that {} {}: {}": "判定{0}{1:known}：{2:label}"
"overrode a check on {}: {}": "放行了{0}的一项检查：{1:label}"
"asked for a change: {}": "提出修改：{0}"
"asked the model for a replan": "请模型重新规划"
"proposed a change": "建议了一项修改"
"extended the budget": "追加了预算"
"made the report": "生成了报告"
"paused the run": "暂停了运行"
"resumed the run": "恢复了运行"
"reopened the run": "重新开启了运行"
"stopped the run": "停止了运行"
"forked run {}": "从运行 {0:word} 派生了本次运行"
"moved this run to the server and gave it to {}": "把此运行迁移到服务器，并移交给 {0}"
"noted the versions of the software in use": "记下了所用软件的版本"
"chose {}": "选择了{0:known}"
"replied directly, with no plan and no review": "直接作了回复，没有计划，也未经审核"
"turned the quick answer into a plan that needs approval": "把快速回答改成了需要批准的计划"
"searched the web in step {}": "在步骤{0}中搜索了网络"
"drafted the code of {} while the plan was being read": "在计划审阅期间草拟了{0}的代码"
"called the tool {} for {}": "为{1}调用了工具 {0}"
"took over the result of {} from run {}": "沿用了运行 {1} 中{0}的结果"
"asked for the report to be revised: {}": "要求修改报告：{0}"
"went back to draft {} of the report": "恢复了报告的第 {0} 稿"
"let {} {} the run": "允许 {0} {1:known}此运行"
"stopped sharing the run with {}": "停止向 {0} 共享此运行"
"commented on {}: {}": "评论了{0}：{1}"
"built on the work of {}": "沿用了 {0} 的工作"
"changed a plan over a check, so a second person must approve it": "所作的计划修改涉及一项检查，因此须由复核人批准"
"assigned {} as a reviewer": "指定 {0} 为复核人"
"gave this run to {}": "把此运行移交给 {0}"
"asked a follow-up to run {}": "对运行 {0} 作了追问"
"let revision {} run as a quick answer, not reviewed": "让第 {0} 版作为快速回答运行，未经审核"
"noted that the software in use has changed": "记下了所用软件的变化"
"took over the rejection of a result of {} from run {}": "沿用了运行 {1} 中对{0}结果的驳回"
"applied the proposed change": "应用了建议的修改"
"turned down the proposed change": "拒绝了建议的修改"
"proposed no change": "没有建议任何修改"
"proposed a change that was tried before, so it was set aside as a loop": "建议的修改此前已经试过，为避免循环而搁置"
"dropped a change that was no longer needed": "放弃了不再需要的修改"
"recorded: {}": "记录了：{0}"
"recorded: {} ({})": "记录了：{0}（{1}）"

# runs/views.py
"The model {}. {}": "模型{0:known}。{1}"

# sandbox/box.py
"Python steps cannot run on this computer. {} Use a SQL step instead.": "Python 步骤无法在这台电脑上运行。{0:message}请改用 SQL 步骤。"

# sandbox/inside/macos.py
"They could not be confined: {}": "无法隔离它们：{0}"

# sandbox/inside/readable.py
"planexec was started in a folder that holds Python's own libraries.": "planexec 是在存放 Python 自身库的文件夹中启动的。"

# sandbox/inside/result.py
"`result` is a {}, which is not data.": "`result` 的类型是 {0}，不是数据。"

# sandbox/outcome.py
"The step was stopped after {#} seconds. Make it do less work, or raise STEP_SECONDS.": "步骤运行 {0} 秒后被停止。请减少它的工作量，或调高 STEP_SECONDS。"
"The step needed more than {#} MB of memory. Filter or summarise the data earlier, or raise STEP_MEMORY_MB.": "步骤需要的内存超过 {0} MB。请提前筛选或汇总数据，或调高 STEP_MEMORY_MB。"
"The step produced more than {#} MB. Return fewer rows or columns, or raise STEP_OUTPUT_MB.": "步骤的输出超过 {0} MB。请减少返回的行或列，或调高 STEP_OUTPUT_MB。"

# sandbox/plain.py
"The result holds a date outside the years 1 to 9999.": "结果中有超出公元 1 至 9999 年范围的日期。"

# sandbox/python.py
"Python ended without a result. It may have crashed or run out of memory.": "Python 已退出，但没有结果。可能是崩溃或内存不足。"
"The step could not be confined.": "无法隔离此步骤。"
"The step's result could not be read.": "无法读取步骤的结果。"

# sandbox/python_errors.py
"This changes a copy, not the table. Assign the column instead: df['a'] = df['a'].fillna(0), or df.loc[rows, 'a'] = value.": "这样改的是副本，不是原表。请改为给列赋值：df['a'] = df['a'].fillna(0)，或 df.loc[rows, 'a'] = value。"
"Frequencies are now 'ME', 'QE', 'YE', 'h', 'min' and 's'; to_period still takes 'M', 'Q' and 'Y'.": "频率现在写作 'ME'、'QE'、'YE'、'h'、'min' 和 's'；to_period 仍使用 'M'、'Q' 和 'Y'。"
"applymap was removed; use DataFrame.map.": "applymap 已移除，请用 DataFrame.map。"
"Use .ffill() or .bfill(), or give fillna a value.": "请用 .ffill() 或 .bfill()，或给 fillna 传入一个值。"
"append was removed; use pd.concat.": "append 已移除，请用 pd.concat。"
"iteritems was removed; use .items().": "iteritems 已移除，请用 .items()。"
"ix was removed; use .loc or .iloc.": "ix 已移除，请用 .loc 或 .iloc。"
"mad was removed; use (x - x.mean()).abs().mean().": "mad 已移除，请用 (x - x.mean()).abs().mean()。"
"infer_datetime_format was removed; leave it out.": "infer_datetime_format 已移除，请去掉它。"
"Use sklearn.metrics.root_mean_squared_error.": "请用 sklearn.metrics.root_mean_squared_error。"
"Use np.nan, np.inf and the built-in float, int and object.": "请用 np.nan、np.inf 以及内置的 float、int 和 object。"
"series[0] looks up a label; use .iloc[0] for a position.": "series[0] 是按标签查找；按位置请用 .iloc[0]。"
"A column holds text that is not a number.": "某一列含有不是数字的文本。"
"A column holds text. Choose the numeric columns, or pass numeric_only=True.": "某一列是文本。请只选数字列，或传入 numeric_only=True。"
"The column does not hold dates; convert it with pd.to_datetime.": "该列不是日期，请用 pd.to_datetime 转换。"
"The column does not hold text; convert it with .astype(str).": "该列不是文本，请用 .astype(str) 转换。"
"Combine conditions with & and |, each in brackets.": "请用 & 和 | 连接条件，每个条件都加上括号。"
"For a correlation, write df['a'].corr(df['b']).": "计算相关系数请写 df['a'].corr(df['b'])。"
"Set it in one go: result = {{'name': value}}.": "请一次性赋值：result = {{'name': value}}。"
"Drop or fill the missing values first.": "请先删除或填补缺失值。"
"A step cannot use outside files, the network or other programs. Each table it needs is already a DataFrame of that name.": "步骤不能使用外部文件、网络或其他程序。它依赖的每张表都已是同名的 DataFrame。"
"Steps can use pandas, numpy, scipy, statsmodels and scikit-learn. For a picture, use a chart step.": "步骤可以使用 pandas、numpy、scipy、statsmodels 和 scikit-learn。绘图请用图表步骤。"
"The code must set `result` to a table, a dict or a single value.": "代码必须把 `result` 设为表、字典或单个值。"
"Set `result` to a table, a dict or a single value, such as a model's coefficients instead of the model.": "请把 `result` 设为表、字典或单个值，例如模型的系数，而不是模型本身。"
"{}SyntaxError: {}": "{0:message}语法错误：{1}"
"{}There is no column named {}. The columns are: {}.": "{0:message}没有名为 {1} 的列。现有的列：{2}。"
"{}There is no column named {}.": "{0:message}没有名为 {1} 的列。"
"{}A column is missing.": "{0:message}缺少某一列。"
"Line {}: {}": "第 {0:word} 行：{1}"

# sandbox/query.py
"{}() cannot be used. Name the tables that the step needs instead.": "不能使用 {0}()。请直接写出步骤依赖的表名。"
"${} is not a parameter of the plan. It has: {}.": "${0} 不是计划的参数。现有：{1}。"
"{} The tables are: {}.": "{0:message} 现有的表：{1}。"
"A value in the data could not be converted to the type that the query asks for.": "数据中的某个值无法转换为查询要求的类型。"
"The query failed on a value in the data.": "查询在处理数据中的某个值时失败。"
"{} has: {}.": "{0:word} 有以下列：{1}。"
"There is no column named {}. {}": "没有名为 {0} 的列。{1:message}"

# sandbox/selfcheck.py
"This operating system offers no way to confine them.": "此操作系统没有提供隔离它们的方法。"
"In a test, confined code could {}.": "在测试中，被隔离的代码仍能执行：{0}。"

# sandbox/sql.py
"The query ended without a result. It may have run out of memory.": "查询已结束，但没有结果。可能是内存不足。"

# settings.py
"{} is set to {}. Set it to a number, {#} or more.": "{0} 被设为 {1}。请设为不小于 {2} 的数字。"

# sources/lookup.py
"There are no documents to look in. Add one to the run or to the library.": "没有可查阅的文档。请向运行或文档库添加文档。"
"“{}” does not give a date. Write it as YYYY-MM-DD.": "“{0}”不是日期。请写成 YYYY-MM-DD。"
"A lookup takes one effective date. Use a step for each date.": "一次查阅只能有一个生效日期。请为每个日期各用一个步骤。"
"There is nothing to look for. Give some words, one query to a line.": "没有要查找的内容。请输入关键词，每行一条查询。"
"A lookup takes up to {} queries, one to a line. Split it.": "一次查阅最多 {0} 条查询，每行一条。请拆分。"
"Choose from: {}.": "可选：{0}。"
"None of them has one, so leave that line out.": "这些文档都没有类别，请去掉这一行。"
"No document is in the category “{}”. {}": "没有属于“{0}”类别的文档。{1:message}"

# sources/mcp_client.py
"The server {} has no tool called {}, which is marked as only reading.": "服务器 {0} 没有名为 {1} 的工具，而它被标记为只读。"
"Tools of {} were left out: their names are not valid.": "{0} 的部分工具名称无效，已被略去。"
"it gave no reason.": "它没有给出原因。"
"it returned too much. Ask for less.": "它返回的内容过多。请缩小请求范围。"
"it returned only pictures, sound or links, which cannot be a table.": "它只返回了图片、声音或链接，无法转成表格。"
"the server did not accept the key. Check its headers.": "服务器不接受该密钥。请检查其请求头。"
"the server could not be reached. Check its address and headers.": "无法连接服务器。请检查其地址和请求头。"
"{} could not be started ({}). Check the command.": "无法启动 {0}（{1}）。请检查命令。"
"the server stopped, saying: {}": "服务器已停止，并返回：{0}"
"the server stopped answering.": "服务器不再响应。"

# sources/mcp_config.py
"The file {} cannot be opened: {}. Check {}.": "无法打开文件 {0}：{1}。请检查 {2}。"
"{} is not valid JSON. Look at line {}, column {}.": "{0:part}不是有效的 JSON。请查看第 {1} 行第 {2} 列。"
"{} needs a part called \"mcpServers\" that lists servers by name.": "{0:part}需要有名为 \"mcpServers\" 的部分，按名称列出服务器。"
"The server {} cannot be used: {}.": "服务器 {0} 无法使用：{1:part}。"

# sources/search.py
"The search for “{}” failed: {}.": "搜索“{0}”失败：{1:part}。"
"The page {} was not read: {}.": "未能读取网页 {0}：{1:part}。"
"{} The search engine's excerpt is used instead.": "{0:message}已改用搜索引擎的摘要。"

# sources/tool_arguments.py
"The argument {} of {} says who is acting. It is filled in from the run, so leave it out.": "{1} 的参数 {0} 表示操作者，会由运行自动填入，请去掉它。"
"The tool {} has no argument {}. It takes: {}.": "工具 {0} 没有参数 {1}。它接受：{2}。"
"The tool {} describes its arguments in a way that cannot be read. Tell whoever keeps it.": "无法识别工具 {0} 对其参数的描述。请告知其维护者。"
"{} not valid: {}.": "{0:known} 无效：{1}。"
"Give the arguments of {} as names with values.": "请以名称加值的形式给出 {0} 的参数。"
"An argument of {} is a missing or infinite number, or is not plain data.": "{0} 的某个参数是缺失值或无穷大，或不是普通数据。"

# sources/tool_files.py
"it could not be started ({}).": "无法启动（{0}）。"
"it returned more than {#} MB. Ask for less.": "它返回的内容超过 {0} MB。请缩小请求范围。"
"its process ended without an answer.": "其进程已结束，但没有返回结果。"

# sources/tool_process.py
"there is no Python file at {}. Check the path.": "{0} 处没有 Python 文件。请检查路径。"
"it defines no public functions.": "其中没有定义公开函数。"
"Identity must be a parameter of its own, not part of another.": "Identity 必须是单独的参数，不能是其他参数的一部分。"
"The function {} in {} was left out: {}": "{1} 中的函数 {0} 已被略去：{2:message}"
"{} must be a named parameter with a type.": "{0} 必须是带类型的具名参数。"
"it returned two columns of the same name.": "它返回了两个同名的列。"

# sources/tool_results.py
"The tool {} returned something that is not a table: {}": "工具 {0} 返回的内容不是表格：{1:part}"

# sources/tools.py
"It may have acted already, so check before trying again.": "它可能已经执行了操作，请先核实再重试。"
"The tool {} did not answer within {#} seconds ({}).{}": "工具 {0} 在 {1} 秒内没有响应（{2}）。{3:message}"
"The tool {} failed: {}": "工具 {0} 失败：{1:message}"
"The tools are: {}.": "现有工具：{0}。"
"Add tools on the Settings page.": "请在“设置”页添加工具。"
"There is no tool called {}.": "没有名为 {0} 的工具。"
"The tool {} in {} was left out: {} has one of that name. Rename one of them.": "{1} 中的工具 {0} 已被略去：{2} 中有同名工具。请重命名其中一个。"
"it did not answer within {#} seconds.": "它在 {0} 秒内没有响应。"
"The tools of {} could not be loaded: {}": "无法加载 {0} 的工具：{1:message}"

# sources/web.py
"Web search is switched off. Switch it on on the Settings page, or set {} to tavily or duckduckgo.": "网络搜索已关闭。请在“设置”页开启，或把 {0} 设为 tavily 或 duckduckgo。"

# steps/lookup.py
"A lookup needs a document. Add one to the step's needs.": "查阅步骤需要文档。请在步骤的依赖中添加。"

# steps/quoting.py
"The model gave {} of {#} quotes that are not in the source. They were left out.": "模型给出的 {1} 条引文中，有 {0} 条不在来源里，已被略去。"
"The model gave {} of {#} quotes that are not in the source. The passages are given instead.": "模型给出的 {1} 条引文中，有 {0} 条不在来源里，因此改为给出原文段落。"

# steps/search.py
"There is nothing to search for. Give one query to a line.": "没有要搜索的内容。请每行写一条查询。"

# steps/tool.py
"The tool {} failed.": "工具 {0} 失败。"
"A tool step's code has `tool`, a name, and `arguments`, a mapping.": "工具步骤的代码须包含 `tool`（名称）和 `arguments`（映射）。"

# store/artifacts.py
"{}: there is no folder {}. Make or mount it.": "{0}：没有文件夹 {1}。请创建或挂载它。"
"Set {} to a folder, or to an address like s3://bucket/path.": "请把 {0} 设为文件夹，或 s3://bucket/path 这样的地址。"

# store/bucket.py
"The file store {} cannot be reached. Runs go on by themselves once it is back, and finished work is kept.": "无法连接文件存储 {0}。恢复后运行会自动继续，已完成的工作都已保留。"
"The file store {} cannot be used ({}). Check PLANEXEC_ARTIFACTS and its credentials, then resume. Finished work is kept.": "文件存储 {0} 无法使用（{1}）。请检查 PLANEXEC_ARTIFACTS 及其凭据，然后继续运行。已完成的工作都已保留。"

# store/database.py
"The data in {} is from a newer planexec. Upgrade to open it.": "{0:label} 中的数据来自更新版本的 planexec。请升级后再打开。"

# store/jobs.py
"Another worker has taken over this run.": "另一个工作进程已接管此运行。"

# store/ledger.py
"There is no run {}. The history lists all runs.": "找不到运行 {0}。“历史”页列出了所有运行。"

# store/outages.py
"{}, then resume. Finished work is kept.": "{0:part}，然后继续运行。已完成的工作都已保留。"
"{} needs planexec's team extra, which is not installed ({}). In planexec's folder run pip install '.[team]', or unset {}.": "{0} 需要 planexec 的 team 扩展，但尚未安装（{1}）。请在 planexec 的文件夹中运行 pip install '.[team]'，或取消设置 {2}。"

# store/postgres.py
"The database must be UTF-8. Create it with createdb -E UTF8.": "数据库必须使用 UTF-8。请用 createdb -E UTF8 创建。"
"{} cannot be read. Write it as postgresql://user:password@host/database, with %40 for @, %2F for / and %25 for % in the password.": "无法识别 {0}。请写成 postgresql://user:password@host/database，密码中的 @ 写作 %40，/ 写作 %2F，% 写作 %25。"
"The database is busy. Try again in a moment; finished work is kept.": "数据库正忙。请稍后重试；已完成的工作都已保留。"
"The database refuses ({}). Make the user in {} its owner.": "数据库拒绝了操作（{0}）。请把 {1} 中的用户设为其所有者。"
"The database cannot be used now ({}). Runs go on by themselves once it is back, and finished work is kept. If this lasts, check {}.": "数据库暂时无法使用（{0}）。恢复后运行会自动继续，已完成的工作都已保留。如果一直如此，请检查 {1}。"

# store/shared_settings.py
"The files of this database are not in {}. Set {} to the same shared folder or S3 address on every machine.": "此数据库的文件不在 {0} 中。请在每台机器上把 {1} 设为同一个共享文件夹或 S3 地址。"
"The saved settings in the database were altered. Restore it from a backup.": "数据库中保存的设置被改动过。请从备份恢复。"

# Put together from several pieces, or too short to be found in the source
"{}: {}": "{0:message}：{1:message}"
"“{}”. {}": "“{0}”。{1:message}"
"Joining {} repeats rows of {}, adding {} to its {#}, so the sum of {} counts values twice. Reduce {} to one row for each key first, or join on more columns.": "关联 {0} 使 {1} 的行出现重复：原有 {3} 行，多出 {2:part}，因此 {4} 的求和会重复计算。请先把 {5} 整理为每个键一行，或增加关联的列。"
"Rows of {} with no match in {} are left out: {#} of {#}. Correct the keys, or keep these rows with a left join and say what they count as.": "{0} 中在 {1} 里没有匹配的行被丢弃：{3} 行中有 {2} 行。请修正关联键，或用左连接保留这些行并说明如何计算。"
"The check gave false. {} is {}.": "检查条件不成立。{0} 为 {1}。"
"The check gave true. {} is {}.": "检查条件成立。{0} 为 {1}。"
"In one row, {} is {}.": "其中一行：{0} 为 {1}。"
"The check gave false. {} is {}; {} is {}.": "检查条件不成立。{0} 为 {1}；{2} 为 {3}。"
"The check gave false. {} is {}; {} is {}; {} is {}.": "检查条件不成立。{0} 为 {1}；{2} 为 {3}；{4} 为 {5}。"
"The check gave false. {} is {}; {} is {}; {} is {}; {} is {}.": "检查条件不成立。{0} 为 {1}；{2} 为 {3}；{4} 为 {5}；{6} 为 {7}。"
"The check gave true. {} is {}; {} is {}.": "检查条件成立。{0} 为 {1}；{2} 为 {3}。"
"The check gave true. {} is {}; {} is {}; {} is {}.": "检查条件成立。{0} 为 {1}；{2} 为 {3}；{4} 为 {5}。"
"The check gave true. {} is {}; {} is {}; {} is {}; {} is {}.": "检查条件成立。{0} 为 {1}；{2} 为 {3}；{4} 为 {5}；{6} 为 {7}。"
"In one row, {} is {}; {} is {}.": "其中一行：{0} 为 {1}；{2} 为 {3}。"
"In one row, {} is {}; {} is {}; {} is {}.": "其中一行：{0} 为 {1}；{2} 为 {3}；{4} 为 {5}。"
"In one row, {} is {}; {} is {}; {} is {}; {} is {}.": "其中一行：{0} 为 {1}；{2} 为 {3}；{4} 为 {5}；{6} 为 {7}。"
"The model's verdict\n{}": "模型的评审\n{0}"
"The model's verdict on the code alone (strict mode)\n{}": "模型仅根据代码作出的评审（严格模式）\n{0}"
"The model's verdict\nThe instruction does not fit the task. {}": "模型的评审\n指令与任务不符。{0}"
"{} skipped it.": "{0} 跳过了此步骤。"
"“{}”: {} (1 value: {}).": "“{0}”：{1:part}（1 个值：{2:part}）。"
"“{}”: {} ({#} values, such as {}).": "“{0}”：{1:part}（{2} 个值，例如{3:part}）。"
"{} first: {} is {#} {} {#}.": "{0:known}在前：{1} 即 {4}年{3:known}{2}日。"
"Labels merged over several rows are repeated in each: {#}, such as {}.": "跨行合并的标签已填入每一行，共 {0} 处，例如{1:part}。"
"“{}”: {}": "“{0}”：{1:known}"
"“{}”: code (the model will rewrite it)": "“{0}”：代码（模型将重写）"
"Step “{}”": "步骤“{0}”"
"{} · row {#}": "{0} · 第 {1} 行"
"Today's news": "今日新闻"
"Stops now: {}.": "立即停止：{0}。"
"Will run: {}.": "将运行：{0}。"
"Will run only if what it needs comes out different: {}.": "仅当其依赖的结果有变化时才运行：{0}。"
"Will only be checked again: {}.": "只会重新检查：{0}。"
"Gets its earlier result back: {}.": "恢复先前的结果：{0}。"
"{} (said of last time's data, and not checked against this)": "{0}（针对上次的数据，未用本次数据核对）"
"“{}” is left out.": "“{0}”被略去。"
"“{}” gives whole passages instead of facts.": "“{0}”给出整段原文，而非提炼的事实。"
"The report's wording is left out, since it was about the old data.": "原报告的措辞针对的是旧数据，已略去。"
"Rows changed: {#}.": "有变化的行：{0}。"
"Rows only in the first: {#}.": "仅运行 A 有的行：{0}。"
"Rows only in the second: {#}.": "仅运行 B 有的行：{0}。"
"answered “{}”: {}": "回答了“{0:label}”：{1}"
"got no result from “{}”: {}": "未能从“{0}”得到结果：{1:message}"
"stored the result of {} (1 row)": "保存了{0}的结果（1 行）"
"accepted the result of “{}”: {}": "接受了“{0}”的结果：{1}"
"rejected the result of “{}”: {}": "驳回了“{0}”的结果：{1:message}"
"overrode a check on “{}”: {}: {}": "放行了“{0}”的一项检查：{1:label}：{2}"
"proposed a change: {}": "建议了一项修改：{0}"
"chose {}: {}": "选择了{0:known}：{1}"
"The model {}.": "模型{0:known}。"
"Deliberate research": "深入研究"
"Web brief": "网络简报"
"Where did growth come from in the last 12 months?": "过去 12 个月的增长来自哪里？"
"Which region sold most last quarter?": "上季度哪个地区销售额最高？"
"Today's news on shipping, energy and currencies": "今日航运、能源和汇率新闻"
"Rebalance a 1.5 million portfolio for a recession": "为应对衰退调整 150 万的投资组合"
"Asked “{}” in an earlier task, the answer was: {}": "在此前的任务中问到“{0}”，回答是：{1}"
