audit-pass = 通过
audit-fail = 未通过
audit-undetermined = 无法判定
audit-skipped = 已跳过
audit-tally-pass = { $count } 项通过
audit-tally-fail = { $count } 项未通过
audit-tally-undetermined = { $count } 项无法判定
audit-tally-skipped = { $count } 项已跳过
audit-columns = | 检查项 | 结果 | 详情 |
audit-quote-cut = （另有 { $size }）
audit-report-title = { $provider } 处理程序（{ $url }）

## The checks: what the handler must do, why it matters, and the fix

check-accepts-valid = 接受正确的事件
check-accepts-valid-why = 处理程序每拒绝一个事件，商户就会漏掉一笔付款。
check-accepts-valid-fix = 请检查 URL、事件字段和签名。提供你的代码算出的摘要，Hookloupe 可以指出差异所在。
check-accepts-raw-bytes = 按原样校验收到的内容
check-accepts-raw-bytes-why = 若校验的是被裁剪、转码或重新序列化的请求体，遇到第一个含空格、斜杠或非拉丁名称的订单就会失败。
check-accepts-raw-bytes-fix = 先按字节收齐整个请求体，并在任何中间件、解析器或字符集改动它之前验签。
check-accepts-header-case = 读取请求头时不区分大小写
check-accepts-header-case-why = HTTP/2、隧道和负载均衡器会把请求头名称转成小写。
check-accepts-header-case-fix = 通过框架提供的方法读取请求头，不要在 map 中按键精确查找。
check-rejects-unsigned = 拒绝无签名的事件
check-rejects-unsigned-why = 任何知道 URL 的人都能发送这样的事件。
check-rejects-unsigned-fix = 缺少签名时直接返回 400 或 401，不做任何其他处理。
check-rejects-wrong-secret = 拒绝其他密钥的签名
check-rejects-wrong-secret-why = 如果什么签名都能通过，任何人都能把订单标记为已支付。
check-rejects-wrong-secret-fix = 将签名与自己算出的值做常量时间比较，不一致就返回 400 或 401 并终止处理。
check-rejects-tampered = 拒绝被篡改的请求体
check-rejects-tampered-why = 只要见过一个真实事件，就能改掉其中的金额或订单再发过来。
check-rejects-tampered-fix = 对每个请求的完整请求体验签，并且只处理验证过的字节。
check-rejects-malformed = 妥善拒绝格式错误的签名
check-rejects-malformed-why = 如果部分签名也能通过比较，签名就能被猜出；如果比较会抛异常，任何人都能刷满日志或让进程退出。
check-rejects-malformed-fix = 先把两个签名都转成字节，长度不同就返回 400，相同再做比较。
check-rejects-stale = 拒绝过期的时间戳
check-rejects-stale-why = 没有时限的话，从日志泄露的请求将永久有效。
check-rejects-stale-fix = 时间戳超出时限时返回 400，不要抛异常。
check-rejects-future = 拒绝超前的时间戳
check-rejects-future-why = 时间戳超前的请求，在那个时间过去之前可以一直被重放。
check-rejects-future-fix = 取时间戳与本地时钟之差的绝对值，再与时限比较。
check-rejects-bad-timestamp = 拒绝不是时间的时间戳
check-rejects-bad-timestamp-why = 与 NaN 比较的结果总是 false，这样的请求永远不会被判为过期。
check-rejects-bad-timestamp-fix = 严格解析时间戳，只有时间差在时限内才继续处理。
check-acknowledges-duplicate = 对重复事件返回成功
check-acknowledges-duplicate-why = 服务商会把其他任何响应视为失败，并不断重试。
check-acknowledges-duplicate-fix = 事件 ID 已存在时返回成功。
check-acknowledges-unknown-type = 对未知类型返回成功
check-acknowledges-unknown-type-why = 服务商会新增事件类型；端点若拒绝，就会被反复重试或停用。
check-acknowledges-unknown-type-fix = 对不需要处理的类型，直接返回成功，不做任何操作。
check-processes-once = 重试时只处理一次
check-processes-once-why = 服务商保证至少投递一次，响应一旦丢失，同一笔付款就会重复入账。
check-processes-once-fix = 在执行业务操作的同一事务中保存事件 ID，并跳过已存在的 ID。
check-processes-once-concurrently = 并发重复时只处理一次
check-processes-once-concurrently-why = 两个副本可能都在 ID 写入之前通过了查重。
check-processes-once-concurrently-fix = 先借助唯一约束插入事件 ID，插入成功才继续处理。
check-ignores-unsigned-id = 按已签名的 ID 去重
check-ignores-unsigned-id-why = 只要见过一个真实事件，就能换个请求头反复发送，每次都会入账。
check-ignores-unsigned-id-fix = 从已签名的请求体中取事件 ID，不要从请求头中取。
check-answers-in-time = 及时响应
check-answers-in-time-why = 服务商超时后会重发事件，而此时第一份可能还在处理中。
check-answers-in-time-fix = 先保存事件并响应，耗时操作放到队列中执行。
check-no-redirect = 直接在此 URL 响应
check-no-redirect-why = 服务商不会跟随重定向，事件永远无法送达。
check-no-redirect-fix = 填写最终的 URL（注意协议和末尾的斜杠），并让它不受登录和语言重定向的影响。

## The requests

probe-valid = 正确的事件
probe-raw-bytes = 含不规则空格、非 ASCII 文本、转义斜杠和 1.0 的请求体
probe-header-case = 请求头名称为小写的请求
probe-unsigned = 不带签名的请求
probe-time-alone = 只含时间戳的签名请求头
probe-wrong-secret = 用其他密钥生成的签名
probe-tampered = 签名后改动了 { $field } 的请求体
probe-tampered-byte = 签名后多加了一个字节的请求体
probe-short = 正确签名的前半段
probe-empty-digest = 摘要为空的签名
probe-empty = 空签名
probe-multi-byte = 含多字节字符的签名
probe-not-digest = 长度正确但无法解码的签名
probe-bare-word = 充当签名的一个单词
probe-stale = 时间在 { $offset }前的正确签名
probe-future = 时间超前 { $offset }的正确签名
probe-bad-timestamp = 时间戳为“{ $value }”的正确签名
probe-retry = 重新签名的同一事件
probe-copy = 同时发出的 { $count } 个副本之一
probe-other-id = 更换了 { $header } 的同一请求
probe-unknown-type = 类型为“{ $kind }”的事件

## What was seen

seen-answer = 对于{ $probe }，返回了 { $answer }。
seen-no-answer = 对于{ $probe }，没有响应。{ $cause }
seen-all-refused = { $count } 个请求全部被拒绝，返回 { $answers }。
seen-accepted = 返回了 { $answer }，即接受了{ $probe }。
seen-crashed = 本应拒绝{ $probe }，却发生异常，返回了 { $answer }。
seen-limited = 对于{ $probe }，返回了 { $answer }；受限流影响，看不出实际行为。
seen-acted-anyway = 对于{ $probe }，返回了 { $answer }，但计数变了，说明拒绝之前已经做了处理。
seen-first-refused = 首次投递未被接受，无法判断第二次的行为。
seen-acted-once = 计数变化了 { $moved }，与处理一个事件相符。
seen-acted-again = 计数变化了 { $moved }，而一个事件只会让它变化 { $unit }。
seen-losers = 部分副本得到 { $answers }，服务商会重发这些副本。
seen-no-count = 仅凭响应看不出应用是否做了处理。请提供计数命令。
seen-count-still = 发送正确的事件后，计数在 { $limit }内没有变化。请使用应用会处理的事件；若应用只为自己的订单入账，请提供下单命令；或延长等待时间。
seen-slowest = 最慢的响应耗时 { $elapsed }，上限为 { $limit }。
seen-redirect = 返回了 { $answer }，指向 { $location }。
seen-no-redirect = 正确的事件均未被重定向。
seen-skew-ahead = 处理程序的时钟比本机快 { $offset }。
seen-skew-behind = 处理程序的时钟比本机慢 { $offset }。
seen-reply-text = 响应内容：“{ $text }”
count-no-number = 计数命令没有输出整数：“{ $output }”

## Why a correct event may have been refused

refused-redirect = 服务商不会跟随此重定向。
refused-signature = 这种响应通常与签名或登录有关：密钥不同，或计算哈希的内容不是原始请求体。
refused-forbidden = 处理程序前面可能有 CSRF 校验、登录或 IP 白名单；否则就是它用了别的密钥。
refused-not-found = 请检查 URL 的路径；也可能是处理程序找不到此事件的订单。
refused-method = 该路由不接受此请求方法。
refused-content = 处理程序不接受此事件的类型或字段；请换用你自己的事件试试。
refused-limited = 处理程序前面有限流。
refused-crash = 处理程序发生异常，原因请查看它的日志。
refused-reply = { $provider } 不会把此响应视为投递成功。

## Why a check was skipped

skip-not-accepted = 处理程序未接受正确的事件。
skip-cancelled = 审计已取消。
skip-body-unsigned = { $provider } 不对请求体签名。
skip-body-shape = 请求体既不是 JSON 对象，也不是表单。
skip-no-header = { $provider } 的签名不在请求头中。
skip-no-time = { $provider } 不对时间签名。
skip-no-type = 该事件没有可修改的类型。
skip-no-unsigned-id = { $provider } 不发送未签名的 ID 请求头。

## Before an audit

audit-notice = 将向 { $url } 发送 { $requests } 个请求。其中有 { $events } 个正确的事件，可能会在应用中实际生效。
audit-notice-scenario = 将向 { $url } 发送 { $requests } 个正确的事件，会在应用中实际生效。
audit-live = 这是生产事件，应用可能会对真实订单多次入账。
audit-order-live = 下单命令生成的是正式环境事件，因此未发送。请将应用切换到测试模式。
audit-no-provider = 审计需要以某个服务商的身份签名。请选择服务商，或选择已设置服务商的端点。

## Scenarios

scenario-no-steps = 场景至少需要一个 [[step]]。
scenario-unknown = 场景“{ $name }”不存在。请从 { $known } 中选择，或提供文件路径。
scenario-other-provider = 场景 { $name } 适用于服务商 { $provider }。
scenario-report-title = { $scenario }：{ $provider } 处理程序（{ $url }）
scenario-step-why = 事件未得到成功响应，服务商就会重试，即使商户用不到该事件。
scenario-step-fix = 对每个通过验签的事件都返回成功，并确认应用中存在此订单。
scenario-end = 商户侧的最终状态
scenario-end-why = 在错误的事件上发货等于白送商品，始终不发货则会让已付款的客户空等。
scenario-end-fix = 根据事件类型和已保存的订单状态做判断。运行场景时，计数命令只能统计已发货的订单。
scenario-look = 请在应用中核对。
scenario-no-count = 请在应用中核对，或提供统计已发货订单数的命令。
scenario-as-expected = 计数符合预期。
scenario-released = { $kind } 之后计数变了，但此时不应再发货。
scenario-not-released = 收到 { $kind } 后计数没有变化。

## The dialog

audit-title = 审计处理程序
audit-kind-checks = 检查项
audit-kind-scenario = 场景
audit-about-checks = 发送正确、伪造、过期和重复的事件，检验处理程序会不会为不该入账的付款入账。
audit-about-scenario = 按服务商的发送方式，依次发送同一订单的各个事件。
audit-handler = 处理程序
audit-secret = 密钥
audit-secret-hint = 默认用目标的密钥，没有则用端点的
audit-event = 事件
audit-event-capture = 请求 #{ $id }
audit-event-sample = 示例
audit-which-scenario = 选择场景
audit-choose-scenario = 请选择场景。
audit-copy-scenario = 复制场景文件
audit-own-scenarios = 自定义文件请放在 { $folder }
audit-order = 你的订单号
audit-order-hint = 留空则自动生成
audit-edits = 修改字段
audit-count = 计数命令
audit-count-checks = 可选。一条 shell 命令，输出应用已处理的次数；三项幂等检查需要它。
audit-count-scenario = 可选。一条 shell 命令，输出应用已发货的订单数。
audit-wait = 最多等待
audit-bad-wait = 等待时间请写成 3s 或 500ms 的形式。
audit-run = 运行
audit-run-live = 用生产事件运行
audit-run-again = 重新运行
audit-run-check = 重新运行此项
audit-running = 审计正在运行。
audit-progress = { $done } / { $total } 个请求
audit-stop = 停止
audit-back = 返回
audit-copy = 复制为 Markdown
audit-save = 保存报告…
audit-why = 影响：{ $why }
audit-fix = 修复方法：{ $fix }
audit-which-request = 选择请求
audit-request = 请求
audit-reply = 响应
audit-warn = 警告
audit-tally-warn = { $count } 项警告
probe-padded = 两端带空格的值
probe-empty-value = 空值
probe-nested = 键未排序的嵌套值
probe-escaped = 含引号、斜杠和非 ASCII 文本的值
probe-split = 在字符中间被分成两段的请求体
probe-control = 另一订单的 { $kind }
seen-all-accepted = 全部接受：{ $probes }。
seen-as-library = { $provider } 自己的库也是如此。
seen-no-limit-asked = { $provider } 是否要求时限未知。时限可以阻止重放，但也可能拒绝沿用原时间戳的重试。
seen-slowest-quick = 最慢的响应耗时 { $elapsed }。{ $provider } 的等待时长未知，但已知的服务商都不少于 { $limit }。
seen-restless = 命令每次的输出都不同，无法据此判断事件的效果。审计期间不应有其他因素改动应用。
seen-no-race = 最多只有一个副本到达处理程序，没有发生竞争。
command-not-run = { $name }：无法运行：{ $cause }。
command-timeout = { $name }：未在 { $limit }内结束。
command-failed = { $name }：执行失败（{ $status }）：“{ $output }”
state-empty = 状态命令对订单“{ $order }”没有任何输出。
refused-unknown = 仅凭该响应看不出被拒绝的是签名还是事件字段，可查看处理程序的日志。
refused-past-signature = 它对错误签名的响应不同，说明此签名已通过，被拒绝的是事件本身。请改用你自己的事件，或补上它需要的字段和订单。
refused-body = 只有响应体恰好是“{ $wanted }”时，{ $provider } 才视为投递成功，而实际是“{ $text }”。
skip-no-free-text = { $provider } 只对部分字段签名，而此事件中没有可改写的已签名字段。
skip-asked = 已按要求跳过。
scenario-not-whole = 并非所有事件都被接受，其余结果不能说明问题。
scenario-no-control = 支付另一个订单也没有让计数变化，因此计数不变不能说明问题。若应用只为自己的订单入账，请提供下单命令。
scenario-never-moved = 若应用较慢，请延长等待时间。若它只为自己的订单入账，请提供下单命令；若它会先向服务商查询，还需为模拟 API 指定端口。
scenario-no-state = 计数看不出迟到或重复的事件是否改变了订单。请提供输出订单状态的命令。
scenario-state-changed = 收到{ $kind }后，订单状态从“{ $before }”变成了“{ $after }”。
scenario-state-kept = 收到{ $kind }后，订单状态仍为“{ $state }”。
scenario-state-still = 第一个事件之前状态就已是“{ $state }”，看不出该命令是否跟随此订单。
api-none = { $provider } 的文件中没有描述模拟 API。
api-no-port = 模拟 API 无法监听端口 { $port }
api-unused = 应用从未调用模拟 API。请检查其设置中的 API 地址。
api-missed = 模拟 API 无法应答：{ $calls }
api-full = 最多只能保存 { $limit } 个对象。
api-no-object = 示例 { $kind } 中没有带 ID 的对象。
file-bad-route = 请把“{ $route }”写成方法加路径，例如 GET /invoices。
audit-endpoint = 端点
audit-last-report = 上次的报告
audit-remembered = 这是之前的报告。请返回并重新运行审计。
audit-more = 订单、字段和请求头
audit-headers = 设置请求头
audit-headers-hint = 名称: 值，每行一条。凭据不会被记住，请保存在目标中。
audit-bad-header = 请把每个请求头写成“名称: 值”。
audit-bad-port = 端口应为 1 到 65535 之间的数字。
audit-order-command = 下单命令
audit-order-command-hint = 适用于只为自己的订单入账的应用：一条创建订单的 shell 命令。它输出的每行 PATH=TEXT 都会写入事件。
audit-state-command = 状态命令
audit-state-hint = 可选。一条 shell 命令，输出 HOOKLOUPE_ORDER 所指订单的状态。迟到或重复的事件不得改变它。
audit-api-port = 模拟 API 端口
audit-api-hint = 适用于会向服务商回查订单的应用。请把它的 API 地址指向 127.0.0.1 上的此端口。
audit-checks-chosen = { $chosen } / { $all }
audit-fail-on-warn = 把警告视为未通过
probe-about-paid = { $probe }（针对已支付的订单）
scenario-late = 计数在等待结束后才变化，无法对应到某个事件。请延长等待时间，并只统计已发货的订单。
