## Reading a body

view-unpacked = gzip 解压后为 { $size }。“原始”和“十六进制”显示的是收到的原始字节。
view-unpacked-in-part = 此 gzip 内容解压后超过 { $size }，超出部分不显示。
view-bad-gzip = gzip 内容已损坏：{ $cause }。
view-bad-json = 不是有效的 JSON：{ $cause }。
rows-scroll-bar = 滚动条
body-name = 正文
body-pretty = 格式化
body-raw = 原始
body-hex = 十六进制
body-empty = 正文为空。
body-preparing = 正在读取正文…
body-fold = 折叠
body-unfold = 展开
body-copy = 复制原始正文
body-copy-hex = 以十六进制复制正文
body-copy-selection = 复制
body-copy-as-shown = 按显示格式复制全部
body-find = 在正文中查找
body-find-text = 查找内容
body-find-next = 下一个匹配项
body-find-previous = 上一个匹配项
body-find-close = 关闭查找
body-found = { $place } / { $count }
body-found-many = { $place } / 前 { $count } 项
body-found-none = 无匹配项
body-save = 将正文保存到文件
body-save-path = 保存正文的文件
body-save-now = 保存
body-save-replace = 替换
body-save-close = 关闭保存栏
body-save-no-path = 请先指定文件。
body-save-exists = 文件已存在。请替换它，或换一个名称。
body-save-failed = 无法写入文件：{ $cause }。
body-saved = 已原样保存 { $size }

## Where and how a request is sent

send-to = 发往
send-target = 目标
send-to-url = URL
send-to-ourselves = 本接收器
send-add-target = 添加目标…
send-url = 要发往的 URL
send-nowhere = 请先选择目标或输入 URL。
send-sign = 签名
send-sign-target = { $name } 的密钥
send-sign-endpoint = 端点 { $name } 的密钥
send-sign-default = 默认端点的密钥
send-sign-own = 各端点自己的密钥
send-sign-below = 使用下方的密钥
send-sign-typed = 其他密钥
send-sign-keep = 保留原签名
send-secret = 用于签名的密钥
send-secret-hint = 粘贴用于签名的密钥，不会保存。
send-secret-missing = 请粘贴用于签名的密钥。
send-time = 时间
send-time-now = 当前时间
send-time-original = 原始时间
send-time-shifted = 偏移
send-shift = 相对当前时间的偏移，如 -301 或 +5m
send-bad-shift = 偏移请填写秒数或带上单位，如 -301、+5m 或 -2h。
send-id = ID
send-id-keep = 保留
send-id-new = 新生成
send-id-typed = 指定
send-typed-id = 要发送的事件 ID
send-id-missing = 请输入要发送的事件 ID。
send-credentials = 同时发送捕获到的凭据，如 Authorization 和 Cookie

## The editor

editor-new-title = 新建事件
editor-from = 基于 #{ $id } 的草稿，原请求保持不变
editor-live = 此事件涉及真实资金，收到它的应用可能会实际处理。
editor-back = 返回请求
editor-send = 发送
editor-sending = 正在发送…
editor-sent-unseen = 已发送到 { $place }：{ $status }
editor-reset = 重置
editor-undo-reset = 撤销重置
editor-loading = 正在读取请求…
editor-unsigned = 此请求的服务商未知，发送时不会重新签名。
editor-sample = 示例
editor-event-type = 事件类型
editor-tab-body = 请求体
editor-tab-head = 请求头
editor-tab-changes = { $count ->
    [0] 改动
   *[other] 改动（{ $count }）
}
editor-tab-exact = 实际请求
editor-json = JSON
editor-bad-json-hint = 不是有效的 JSON：{ $cause }。仍可发送。
editor-unchanged = 没有改动
editor-unchanged-hint = 只更新上方选定的内容，其余字节原样发送。
editor-not-ready = 选好发送目标且请求无误后，会显示在这里。
editor-exact-hint = 时间、新 ID 和签名会在发送时重新生成。密钥已脱敏。
editor-head-hint = Host、长度、时间和签名会自动更新。你编辑过的行按所写内容发送。
editor-head-text = 请求行和请求头
editor-bad-request-line = 第一行必须是方法和路径，如 POST /webhook。
editor-bad-header = 请求头第 { $line } 行必须写成 Name: value 的形式。
editor-header-unsaved = 请重新输入 { $name } 的值，或删除该行。凭据不会随草稿保存。
editor-body-text = 要发送的请求体
editor-way-text = 文本
editor-way-fields = 按字段
editor-way-file = 从文件
editor-layout = 格式
editor-indented = 编辑时缩进，按原格式发送
editor-as-written = 按原文编辑
editor-ends-original = 换行符：保持原样
editor-ends-lf = 换行符：LF
editor-ends-crlf = 换行符：CRLF
editor-fields = 要修改的字段，每行一条
editor-too-large = 超过 { $limit } 的请求体只能按字段编辑，或用文件替换。
editor-not-text = 此请求体不是 UTF-8 文本，只能按字段编辑，或用文件替换。
editor-paste-too-large = 内容过大，无法按文本编辑。请保存到文件，再选择“从文件”。
editor-file = 作为请求体发送的文件
editor-no-file = 请选择要作为请求体发送的文件。
editor-file-unreadable = 无法读取 { $path }：{ $cause }。
editor-file-too-large = 无法发送超过 { $limit } 的文件。
editor-show-attempts = 查看完整响应
editor-hide-attempts = 返回草稿

## Retrying as the provider does

retry-how = 尝试
retry-once = 仅一次
retry-as = 按 { $provider } 的策略
retry-speed = 倍速
retry-factor = { $factor }×
retry-schedule = 最多尝试 { $count } 次，按此倍速最多需要 { $total }。服务商的重试间隔为 { $gaps }。
retry-waiting = { $time }后进行第 { $number } 次尝试
retry-delivered = 第 { $count } 次尝试投递成功。
retry-stopped = 已在第 { $count } 次尝试后停止。
retry-gave-up = 已按服务商的策略，在第 { $count } 次尝试后放弃。

## Attempts

attempt-name = 发送记录 a{ $id }
attempt-delivered = { $provider } 会视为投递成功
attempt-undelivered = { $provider } 会视为投递失败
attempt-accepted = 已接受
attempt-not-accepted = 未接受
attempt-no-reply = 无响应
attempt-nothing-came = 未收到响应，没有可显示的内容。
attempt-forwarded = 转发
attempt-new-event = 新事件
attempt-unchanged = 未改动
attempt-fields-edited = 改动了 { $names }
attempt-body-edited = 改动了请求体
attempt-reply = 响应
attempt-request = 请求
attempt-reply-body = 响应体
attempt-compare = 与 { $other } 对比
attempt-cut = 仅列出最近 { $count } 条发送记录。

## Batches

replay-title = 重发 { $count } 个请求
replay-ids-hint = 重复的请求共用同一个新 ID。
replay-order = 顺序
replay-received = 接收顺序
replay-reversed = 倒序
replay-shuffled = 随机
replay-seed = 随机种子
replay-seed-unit = 种子相同，顺序就相同。
replay-pace = 节奏
replay-no-wait = 不等待
replay-gaps = 原始间隔
replay-steady = 固定速率
replay-speed-up = 倍速
replay-speed-up-unit = 倍速
replay-rate = 速率
replay-rate-unit = 个请求/秒
replay-repeat = 每个请求发送
replay-times = 每个请求的发送次数
replay-times-unit = 次，并发
replay-concurrency = 并发数
replay-concurrency-unit = 个
replay-fields = 统一修改
replay-bad-number = { $name }：“{ $text }”不是此处可用的数值。
replay-start = 重发
replay-checking = 正在检查所有请求…
replay-back = 返回
replay-sending = 正在发送到 { $to }
replay-summary = 投递成功 { $delivered } 个，共 { $planned } 个
replay-took = 已发送到 { $to }，耗时 { $time }
replay-unsent = 未发送：{ $count } 个。
replay-tally = { $count } × { $status }
replay-changed = { $count } 个响应与上次发送时不同
replay-line-changed = 有变化
replay-log-hint = 失败和有变化的排在前面。点击有变化的响应可对比，点击其他响应可转到对应请求。
replay-log-cut = 此处列出 { $count } 条。每条发送记录都保存在对应的请求下。
replay-done = 完成
replay-again = 再次发送…

## Timelines

timeline-none = 没有时间线
timeline-none-hint = 此请求未指明事件或对象，无法关联其他请求。
timeline-cut = 仅显示最近 { $count } 条。
timeline-deliveries = 投递 { $count } 次的事件
timeline-events = 同一对象的事件
timeline-schedule = { $provider } 最多尝试 { $count } 次。线上方是计划间隔，下方是实际间隔。
timeline-stop = 请求 #{ $id }
timeline-answered = 返回 { $status }
timeline-unanswered = 无响应记录
timeline-gap = { $gap }后
timeline-on-schedule = { $gap }后，符合计划
timeline-early = { $gap }后，早于计划的 { $planned }
timeline-late = { $gap }后，晚于计划的 { $planned }
timeline-after-success = { $gap }后，但此前已投递成功
timeline-after-giving-up = { $gap }后，已超出计划的尝试次数
timeline-unproven = 不计入：签名未通过验证
timeline-live = 生产
timeline-out-of-order = 乱序
timeline-order-hint = 有旧事件晚于新事件到达。处理程序不能让它覆盖较新的状态。
timeline-happened = 发生于 { $time }
timeline-happened-before = 发生于 { $time }，{ $delay }后到达

## Comparing

compare-title = 对比
compare-old = 旧的一侧
compare-new = 新的一侧
compare-names = 可在上方输入任意请求（#12）或发送记录（a3）。
compare-unreadable = “{ $name }”不是可对比的对象。请求写成 12 或 #12，发送记录写成 a3。
compare-working = 正在对比…
compare-swap = 交换两侧
compare-close = 关闭
compare-tab-body = 请求体（{ $count }）
compare-tab-headers = 请求头（{ $count }）
compare-tab-reply = 响应（{ $count }）
compare-body = 正文
compare-head = 头部
compare-request-line = 请求行
compare-status = 状态码
compare-same-headers = 头部相同。
compare-same-body = 正文逐字节相同。
compare-same-body-short = 正文相同
compare-same-unpacked = 正文解压后相同，只是压缩方式不同。
compare-same-fields = 所有字段都相同，但字节在空白、顺序或写法上有差异，这会改变签名。
compare-no-fields = 正文不同。两者并非同为 JSON 或同为表单，因此只对比字节。
compare-cut = 仅列出前 { $count } 个有变化的字段。
compare-more = 显示更多（还有 { $count } 项）
compare-no-reply = 其中一方没有响应。
compare-old-body = 旧正文
compare-new-body = 新正文
compare-place = 第 { $place } 处差异，共 { $count } 处
compare-previous = 上一处差异
compare-next = 下一处差异
