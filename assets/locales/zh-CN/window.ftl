## Controls

widget-browse = 浏览…
widget-cancel = 取消
widget-close = 关闭
widget-close-dialog = 关闭对话框
widget-copied = 已复制
widget-hide-secret = 隐藏密钥
widget-path-hint = 输入路径，或点击浏览
widget-progress = { $done } / { $total }
widget-save = 保存
widget-show-secret = 显示密钥

## Remembered state

memory-unreadable = 无法读取上次的窗口状态（{ $cause }）。原文件已保留为 { $path }。
memory-unwritable = 无法将窗口状态保存到 { $path }：{ $cause }。

## Verdicts in a word

verdict-valid = 有效
verdict-invalid = 无效
verdict-missing = 无签名
verdict-unchecked = 未验证
verdict-refused = 已拒绝
verdict-under-a-second = <1 秒
verdict-future = 超前
verdict-malformed = 格式错误
verdict-unknown = 未知
verdict-retry = 重试 { $delivery }
verdict-identical = 完全相同
verdict-conflict = 冲突
verdict-first = 首次 1/{ $of }
verdict-not-http = 非 HTTP

flag-live = 生产
flag-live-about = 服务商将此事件标记为生产事件：涉及真实资金或生产数据。
flag-id-mismatch = ID 不一致
flag-id-mismatch-about = 请求头中未签名的 ID 与已签名的 ID 不同。请以已签名的为准。
flag-out-of-order = 乱序
flag-out-of-order-about = 同一对象的较新事件已先于它到达。
flag-missed-about = 应用没有响应，可能未收到此请求。
flag-pinned = 已固定
flag-pinned-about = 清理时会保留已固定的请求。
flag-imported = 已导入

## Commands

command-edit = 编辑并重发
command-resend = 重发
command-replay = 按选项重发…
command-retry = 按服务商的策略重试
command-audit-with = 用此请求审计处理程序…
command-copy-curl = 复制为 cURL
command-copy-fresh-curl = 复制为 cURL（重新签名）
command-copy-body = 复制请求体
command-export-selected = 导出所选请求…
command-compare = 对比
command-first-delivery = 转到首次投递
command-pin = 固定
command-unpin = 取消固定
command-note = 写备注
command-delete = 删除…
command-new-event = 新建事件
command-send-sample = 发送带签名的示例
command-catch-up = 补发
command-replay-all = 重发列表…
command-audit = 审计处理程序…
command-filter = 筛选列表
command-select-all = 全选
command-import = 导入…
command-export = 导出列表…
command-prune = 清理旧请求…
command-clear = 清空历史记录…
command-copy-url = 复制 URL
command-public-url = 获取公网 URL…
command-start-listening = 开始监听
command-stop-listening = 停止监听
command-edit-endpoint = 端点设置…
command-add-endpoint = 添加端点…
command-add-target = 添加目标…
command-new-provider = 自定义服务商…
command-find = 在请求体中查找
command-request-tab = 查看请求
command-signature-tab = 查看签名
command-timeline-tab = 查看时间线
command-toggle-sidebar = 显示或隐藏侧边栏
command-toggle-plot = 显示或隐藏图表
command-toggle-theme = 切换深色/浅色主题
command-zoom-in = 放大
command-zoom-out = 缩小
command-zoom-reset = 重置缩放
command-palette = 所有命令…
command-settings = 设置…
command-about = 关于 Hookloupe
command-quit = 退出

command-needs-selection = 请先选择请求。
command-needs-one = 请只选择一个请求。
command-needs-two = 请选择两个请求，或一个重复请求。
command-needs-repeat = 此请求不是重复请求。
command-needs-requests = 列表为空。
command-needs-history = 历史记录为空。
command-needs-listening = 接收器未在监听。
command-needs-missed = 没有未送达的事件。
command-needs-no-editor = 编辑器已打开。请使用其中的“发送”，或退出编辑器以重发未修改的请求。

menu-main = 菜单
menu-selection = 所选请求
menu-send = 发送
menu-history = 历史记录
menu-receiver = 接收器
menu-view = 视图
palette-search = 输入命令

## The header and the filter

bar-listening = 监听中
bar-not-listening = 未监听
bar-filter = 筛选
bar-filter-clear = 清除筛选
bar-key-is = 验证结果或标记
bar-key-provider = 发送请求的服务商
bar-key-endpoint = 端点名称
bar-key-type = 事件类型，* 匹配任意文本
bar-key-id = 事件 ID 或请求编号
bar-key-object = 账单、会话或提现
bar-key-path = 请求路径
bar-key-status = 响应状态码，如 500 或 5xx
bar-key-since = 起始时间：10m、2h 或日期
bar-key-until = 截止时间，写法同 since

## The sidebar

side-requests = 请求
side-endpoints = 端点
side-targets = 目标
side-any-path = 任意路径
side-other-paths = 其他路径
side-endpoint-settings = 设置：{ $name }
view-all = 全部
view-bad-signature = 签名异常
view-bad-timestamp = 时间戳异常
view-duplicates = 重复
view-sent = 已发送
view-pinned = 已固定
view-live = 生产事件
pane-resize-sidebar = 侧边栏宽度
pane-resize-list = 列表宽度

## The list and the plot

list-time = 时间
list-provider = 服务商
list-event = 事件
list-signature = 签名
list-reply = 响应
list-newest-first = 最新在前
list-show-new = { $count } 个新请求
list-no-match = 没有匹配的请求
list-show-all = 显示全部请求
plot-name = 请求量趋势
plot-step = 每 { $step }的请求数
plot-good = 有效且未过期：{ $count }
plot-bad = 签名或时间异常：{ $count }
plot-unchecked = 未验证：{ $count }
plot-hint = 点击或拖动可筛选列表。

## The status bar

status-requests = { $count } 个请求
status-matching = 显示 { $count } 个，共 { $total } 个
status-searching = 正在搜索…
status-rechecking = 正在重新验证 { $done } / { $total }…
status-reply-rules = { $path }：已启用响应规则
status-commands = { $keys }  命令

## Banners and toasts

notice-port-busy = 端口 { $port } 已被其他程序占用，无法接收请求。
notice-use-port = 改用端口 { $port }
notice-try-again = 重试
notice-not-storing = 当前无法保存请求，发送方会收到 503。{ $cause }
notice-read-again = 重新读取
notice-set-aside = 备份该文件并重新开始
notice-kept-as = 旧文件已保留为 { $path }。
notice-provider-file =
    { $others ->
        [0] 有一个服务商文件未生效。{ $cause }
       *[other] 有多个服务商文件未生效。第一个：{ $cause }
    }
notice-no-chinese-font = No installed font has Chinese characters, so they show as boxes. Install Noto Sans CJK (fonts-noto-cjk on Debian and Ubuntu), then start Hookloupe again.
opening-failed = Hookloupe 无法打开数据
opening-afresh = 备份并新建历史记录
opening-afresh-hint = 备份只是重命名该文件，不会删除任何内容。端点、目标和密钥都会保留。
toast-dismiss = 忽略
toast-copied-url = 已复制 { $url }
toast-copied-body = 已复制请求体。
toast-body-not-copied = 只有不超过 { $limit } 的文本才能原样复制。请改为保存到文件。
toast-resent = 已将 #{ $id } 发送到 { $to }：{ $status }，耗时 { $time }。

catch-up-show = 查看
catch-up-dismiss = 忽略…
catch-up-dismiss-question = 不再等待补发端点“{ $endpoint }”的 { $count } 个请求？
catch-up-dismiss-consequence = 不会向应用发送任何内容，补发也会跳过它们。之后仍可重发，但清理时可能会被删除。
dismiss-doubtful-question = 忽略这 { $count } 个未通过端点密钥校验的请求？
timeline-schedule-part = 显示第 { $first } 至 { $last } 次尝试。全部间隔：{ $gaps }。
timeline-other-id = 事件 ID 为 { $id }
banner-more-owed = 另有 { $count } 个端点的请求尚未被你的应用接受：{ $names }
banner-show-all-owed = 显示全部
editor-question-title = 发送此草稿？
replay-will-send = 将发送 { $count } 个请求。
forecast-events = 将发送 { $count } 个事件。
forecast-owed = 有 { $count } 个请求待补发给应用。

## The empty window

welcome-title = 等待接收 Webhook
welcome-what = 每个请求都会逐字节保存，并自动验签、检测重复。
welcome-url = 让发送方请求此 URL
welcome-public = 路径和方法不限。SnapEX Pay、IronixPay 等线上服务商需要公网 HTTPS URL。
welcome-secret = 选择服务商，粘贴签名密钥
welcome-try = 试一试
welcome-sample = Hookloupe 会用该密钥为示例事件签名，并发送到自己的端口。
welcome-needs-secret = 请先为端点设置密钥。
welcome-make-up = 还没有密钥？生成一个
welcome-save = 仅保存
welcome-saved = 已保存
welcome-elsewhere = 已在别处抓到请求？可以粘贴 cURL 命令、把文件拖到这里，或者
welcome-import = 导入请求。

## The detail pane

detail-more = 更多命令
detail-continue-editing = 继续编辑
detail-resend = 重发…
detail-resend-to = 重发到 { $to }
detail-selected = 已选择 { $count } 个请求
detail-selected-hint = 按住 Shift 连续选择，按住 { $key } 加选或取消一行。
detail-note = 备注
detail-note-hint = 为此请求写备注，筛选时也能搜到。
detail-tab-request = 请求
detail-tab-signature = 签名
detail-tab-timeline = 时间线
detail-head = 请求行和请求头
detail-copy-head = 复制请求行和请求头
detail-head-raw = 显示原始头部
detail-head-table = 以表格显示头部
detail-all-headers = 显示全部 { $count } 个头部字段
detail-decrypted = 显示解密后的内容
detail-rule-not-known = 尚不清楚 { $provider } 将哪些响应视为投递成功。
detail-no-reply-imported = 此请求是导入的，没有在这里响应过。
detail-no-reply-yet = 请求已转发，应用尚未响应。
detail-delivered = { $provider } 视为投递成功
detail-undelivered = { $provider } 视为投递失败

remark-matches = 匹配
remark-differs = 不匹配
remark-signature = 签名
remark-seen = 出现过
remark-new = 事件 ID
remark-other-id = 与已签名的 ID 不同

card-refused = 已拒绝，返回 { $status }
card-no-provider = 未识别服务商
card-no-provider-reason = 没有任何已知服务商的特征
card-valid = 签名有效
card-valid-reason = { $provider }，使用你的密钥
card-valid-older = { $provider }，使用密钥 { $number }
card-invalid = 签名无效
card-invalid-reason = 与你的 { $provider } 密钥不匹配
card-missing = 无签名
card-missing-reason = 未携带 { $provider } 签名
card-no-secret = 未设置密钥
card-no-secret-reason = { $provider }，未验证
card-unchecked = 未验证
card-unchecked-reason = 上次验证时尚未设置密钥
card-see-why = 查看原因
card-no-time = 无时间戳
card-no-time-reason = 没有已签名的时间来防重放
card-no-time-sent = 签名方案要求时间戳，但此请求没有
card-fresh = 时间戳有效
card-stale = 时间戳已过期
card-future = 时间戳超前
card-old = 到达时已过 { $age }，上限 { $limit }
card-ahead = 到达时超前 { $age }，上限 { $limit }
card-malformed = 时间戳格式错误
card-malformed-reason = 无法解析为时间
card-unknown-age = 时间差未知
card-unknown-age-reason = 导入的数据没有到达时间
card-no-id = 无事件 ID
card-no-id-reason = 无法识别重复投递
card-first = 首次投递
card-first-reason = { $id } 首次出现
card-repeated = 之后又收到 { $count } 次
card-see-deliveries = 查看投递记录
card-retry = #{ $first } 的重试
card-retry-reason = ID 和请求体相同，间隔 { $gap }
card-identical = #{ $first } 的副本
card-identical-reason = 请求体和签名相同，间隔 { $gap }
card-conflict = 与 #{ $first } 冲突
card-conflict-reason = ID 相同但请求体不同，间隔 { $gap }
card-go-to-first = 转到 #{ $first }

remedy-paste-secret = 粘贴你的 { $provider } 密钥以验证此请求
remedy-verify = 保存并验证
remedy-saved-for = 端点：{ $path }
remedy-other-provider = 此请求像是来自 { $provider }
remedy-switch = 改用 { $provider }（{ $path }）
remedy-work-out = 推断签名方案…
remedy-inexact = 导入来源无法保留原始字节，签名原本可能是正确的。
remedy-next-step = 已返回 { $status }。{ $next }

## Dialogs

dialog-working = 正在处理…
dialog-name = 名称
dialog-optional = 可选
dialog-bad-size = “{ $text }”不是有效的大小。请写成 32 MiB 或 10 GiB 的形式。
dialog-remove-ask = 移除…
dialog-remove-question = 移除“{ $name }”？
dialog-remove = 移除

delete-question =
    { $count ->
        [1] 删除请求 #{ $id }？
       *[other] 删除 { $count } 个请求？
    }
delete-consequence = 所选请求的发送记录会一并删除。此操作无法撤销。
delete-action = 删除
clear-question = 清空历史记录？
clear-consequence = 将删除所有请求（当前 { $count } 个，包括已固定的）及全部发送记录。端点、目标和密钥会保留。此操作无法撤销。
clear-action = 全部删除
prune-title = 清理旧请求
prune-keep = 保留约
prune-spared = 已固定的请求和仍待补发给应用的事件会保留。
prune-action = 清理

keys-secret = 密钥
keys-secret-hint = 粘贴签名密钥或公钥
keys-other = 密钥 { $number }
keys-other-hint = 轮换期间同样接受此密钥
keys-add = 添加轮换密钥
keys-remove = 移除密钥 { $number }
headers-title = 头部
headers-add = 添加头部字段
headers-name = 第 { $number } 个头部字段的名称
headers-name-hint = 名称
headers-value = 第 { $number } 个头部字段的值
headers-value-hint = 值
headers-remove = 移除第 { $number } 个头部字段

endpoint-add-title = 添加端点
endpoint-title = 端点 { $path }
endpoint-default-title = 默认端点
endpoint-default-about = 接收路径不属于其他端点的所有请求。
endpoint-page-verifying = 验签
endpoint-page-forwarding = 转发
endpoint-page-replying = 响应规则
endpoint-path = 路径
endpoint-takes = 接收 { $url } 及其子路径的请求。
endpoint-needs-path = 请填写端点路径，如 /snapex。
endpoint-provider = 服务商
endpoint-public-url = 公网 URL
endpoint-public-url-hint = 你在服务商处填写的 URL。仅当 URL 参与签名时才需要。
endpoint-name-hint = 在筛选和命令行中用此名称指代端点。
endpoint-forward-about = 每个请求先保存，再逐字节原样转发，发送方收到的是你的应用的响应。应用不可用时，请求会在此等待补发。
endpoint-forward-to = 转发到
endpoint-forward-hint = URL 或目标名称，留空则不转发
endpoint-resign = 用目标的密钥重新签名
endpoint-resign-hint = 只对签名有效且未过期的请求重新签名，其余原样转发。
endpoint-remove-consequence = 它的密钥会被删除。请求会保留，并由接管其路径的端点重新验证。

reply-rules-about = 未设置规则时，返回服务商视为成功的响应。
reply-refuse = 拒绝
reply-strict = 未通过签名或时间戳验证的请求，与真实处理程序一致
reply-fail-first = 每个事件的前
reply-fail-first-hint = 次投递返回 500，用于观察重试
reply-status = 状态码
reply-status-hint = 替代该服务商的默认状态码
reply-delay = 延迟
reply-delay-hint = 如 500ms 或 20s，用于观察超时
reply-body = 响应体
reply-body-hint = 该服务商的默认响应体
reply-bad-count = “{ $text }”不是有效的投递次数。请填写整数，如 2。
reply-bad-status = “{ $text }”不是有效的状态码。请写成 200 或 503 的形式。
reply-bad-delay = “{ $text }”不是有效的延迟。请写成 500ms 或 20s 的形式。

target-add-title = 添加目标
target-title = 目标 { $name }
target-name-hint = 本地应用、预发环境
target-url = URL
target-url-hint = 不带路径时，各请求沿用自己的路径。
target-secret-hint = 该处应用验签所用的密钥。留空则用端点的密钥签名。
target-headers-hint = 附加到每个请求，并像密钥一样保管。
target-ca = CA 证书
target-ca-hint = 目标的 TLS 证书由私有 CA 签发时，请提供 PEM 文件。
target-remove-consequence = 它的密钥和请求头会被删除。发往它的记录仍保留在历史记录中。

preferences-title = 设置
preferences-appearance = 外观
preferences-theme = 主题
preferences-system = 跟随系统
preferences-light = 浅色
preferences-dark = 深色
preferences-zoom = 缩放
preferences-language = 语言
preferences-receiver = 接收器
preferences-listen-on = 监听地址
preferences-address = 地址
preferences-port = 端口
preferences-exposed = 网络中的其他计算机可以向此地址发送请求。
preferences-tls = 使用自己的证书启用 TLS
preferences-certificate = 证书（PEM）
preferences-key = 私钥（PEM）
preferences-max-body = 请求体上限
preferences-max-body-hint = 超出则返回 413。
preferences-max-history = 历史记录上限
preferences-max-history-hint = 超出后返回 503，不会删除任何内容。
preferences-tls-incomplete = 启用 TLS 需要同时提供证书及其私钥。
preferences-bad-address = “{ $text }”不是有效的 IP 地址。仅本机访问请填 127.0.0.1，允许网络访问请填 0.0.0.0。
preferences-bad-port = “{ $text }”不是有效的端口。请填写不超过 65535 的数字。

about-title = 关于
about-what = 离线可用、无需账号的 Webhook 调试工具。
about-data-folder = 数据目录
about-copy-folder = 复制数据目录路径
about-secrets = 密钥
flag-undelivered = 未送达
view-undelivered = 未送达
flag-failed-about = 你的应用作出了响应，但不是成功响应。
flag-held-about = 该生产事件已在此确认，但没有应用可转发。服务商不会再次发送。
command-deliveries-tab = 查看投递记录
detail-tab-deliveries = 投递
