## Places in a request

place-header = 请求头 { $name }
place-query = 查询参数 { $name }
place-field = 请求体字段 { $name }
algorithm-token = 共享令牌

## Mistakes in a provider file

file-problem = { $file } 第 { $line } 行：{ $message }
file-bad-word = “{ $word }”无效。可选值：{ $known }。
file-bad-part = 没有“{ $part }”这个占位符。可选 { $known }、form-pairs、param:NAME，或 header:X-Id 这样的位置。
file-unbalanced = “{ $text }”中有括号未配对。要表示括号本身，请连写两次。
file-bad-status = “{ $status }”不是有效的状态码。请写成 200、2xx 或 200-302 的形式。
file-lacks-key = 此表缺少键“{ $key }”。
file-signs-nothing = 签名原文中没有占位符，所有请求的签名都会相同。请用花括号写入占位符，如 {"{"}body{"}"}。
file-hash-without-secret = 使用普通哈希时，签名原文必须包含 {"{"}secret{"}"}，否则任何人都能算出签名。
file-no-timestamp = 签名原文包含 {"{"}timestamp{"}"}，但签名方案未指明时间戳的位置。
file-timestamp-unsigned = 时间戳不在签名原文中，证明不了任何事。请让它参与签名，或将其去掉。
file-signs-itself = 位于请求体内的签名无法覆盖整个请求体。请对字段或规范化形式签名。
file-each-not-items = “each”必须指向数组的元素，如 json:events[]。
file-reply-leaks = 任何人都能获取握手响应，因此其中不能包含密钥或参数。

## Why a signature was not compared

trouble-no-secret = 没有可用于验签的密钥。
trouble-key-not-base64 = 该服务商的密钥应为 base64，而此密钥不是。请重新完整复制。
trouble-key-not-hex = 该服务商的密钥应为偶数位的十六进制字符，而此密钥不是。请重新完整复制。
trouble-key-empty = 密钥只有前缀，没有内容。请重新完整复制。
trouble-key-is-pem = 这是 PEM 格式的密钥，而该服务商使用共享密钥签名。
trouble-not-public-key = 此密钥不是 { $algorithm } 公钥。请提供服务商的公钥或证书，格式可为 PEM、base64 或十六进制。
trouble-not-private-key = 此密钥不是 { $algorithm } 私钥。真正的私钥只有服务商持有：请生成测试密钥对（在“服务商”中，或运行“hookloupe providers keys”），并把公钥配置给你的处理程序。
trouble-in-secret = 密钥 { $number }：{ $cause }
trouble-no-param = 该服务商还需要参数 { $name }。
trouble-no-url = 该服务商会对 URL 签名，但从请求中无法得知原 URL。请提供公网 URL。
trouble-no-timestamp = 请求带有签名，却缺少参与签名的时间戳。
trouble-absent = 请求缺少参与签名的{ $place }。
trouble-ambiguous = 签名只覆盖{ $place } 的一个值，但请求中它以不同的值重复出现，或者是数组或对象。
trouble-refused = 服务商自己的代码会拒绝{ $place } 中的值。
trouble-not-json = 该服务商按 JSON 对请求体签名，但此请求体不是 JSON。
trouble-too-large = 该服务商对排序或重新序列化后的请求体签名，这种处理只支持不超过 { $limit } 的请求体。
trouble-body-hash = 签名匹配，但请求体的 SHA-256 与{ $place } 中的值不一致。

## What a valid signature says about the body

covers-every-byte = 签名覆盖请求体的每个字节。
covers-values = 签名覆盖请求体中的值，但不覆盖其格式。
covers-checksum = 签名只覆盖请求体的 CRC-32，而不同的请求体可能有相同的校验值。
covers-fields = 签名只覆盖这些字段：{ $names }。请求体的其余部分可被篡改。
covers-nothing = 签名不覆盖请求体，请求体可被篡改。

## Signing

sign-no-secret = 没有可用于签名的密钥。
sign-no-time = 此请求没有可保留的时间戳。请用当前时间签名。
sign-no-room = 请求体的结构无法容纳{ $place }。
sign-unsupported = { $algorithm } 签名只能验证，不能生成。
event-no-id = { $provider } 的事件没有 ID。要得到另一个事件，请修改请求体中的字段。
event-no-type = { $provider } 的事件没有类型。
sample-unknown = { $provider } 没有示例“{ $kind }”。可选值：{ $known }。
sample-bad-name = 服务商文件的示例中有未知的占位符“{ $name }”。
cipher-bad-key = 参数 { $name } 的长度必须为 32 个字符。
cipher-failed = 无法用 { $name } 解密内容。可能是密钥不对，或内容被改动过。

## Choosing a provider

picker-name = 服务商
picker-detect = 按请求自动识别
picker-search = 按名称或请求头搜索
picker-none = 没有匹配的服务商。

## Looking a provider up

command-providers = 服务商…
catalogue-title = 服务商
catalogue-close = 关闭
catalogue-edit = 编辑文件
catalogue-override = 复制文件并修改
catalogue-remove = 它的文件会被删除。请求会保留，并在没有该文件的情况下重新验证。
catalogue-problem = 此文件未生效
catalogue-fix = 修正文件
fact-secret = 密钥
fact-algorithm = 算法
fact-signed = 签名原文
fact-signature = 签名
fact-timestamp = 时间戳
fact-covers = 请求体
fact-variant = 变体
fact-id = 事件 ID
fact-id-signed = { $place }（参与签名）
fact-id-unsigned = { $place }（不参与签名）
fact-success = 成功条件
fact-success-empty = { $statuses }，且响应体为空
fact-success-body = { $statuses }，且响应体为“{ $body }”
fact-timeout = 超时
fact-retries = 重试间隔
fact-samples = 示例
fact-note = 备注
fact-docs = 官方文档

## Test key pairs

pair-title = 测试密钥对
pair-about = 私钥只有 { $name } 持有。要编辑并重发它的事件，需要在目标中保存一个测试私钥，并让该处的应用用对应的公钥替换真实公钥。
pair-add-target = 先添加目标…
pair-target = 保存私钥的目标
pair-generate = 生成密钥对
pair-copy = 复制公钥
pair-not-used = { $name } 使用共享密钥签名，不需要密钥对。

## Describing one's own provider

own-title = 自定义服务商
own-file = 服务商文件
own-as-file = 以文件方式编辑
own-line = 第 { $line } 行：{ $message }
own-no-capture = 未选择请求
own-no-capture-hint = 先选择该服务商的一个请求，这里就会随输入实时显示验证结果。提供密钥后，还可以自动推断签名方案。
own-tried-on = 用请求 #{ $id } 试验
own-secret-hint = 为它签名的密钥
own-needs-secret = 请先粘贴密钥。
own-search = 推断签名方案
own-searching = 正在尝试各种拼接方式…
own-found = 按此拼接方式可以得到请求的签名。事件 ID 和类型是推测的，请核对。
own-adopt = 将此服务商和密钥用于：{ $path }
own-headers = 它的请求头
own-saved = 服务商已保存。
own-no-name = 请填写服务商名称。
own-bad-id = “{ $id }”不能用作服务商 ID。请使用小写字母、数字和连字符。
own-id-taken = 服务商“{ $id }”已存在。请换一个名称。
own-is-built-in = { $name } 是内置服务商，没有可删除的文件。
own-in-use = 端点“{ $endpoint }”正在使用 { $id }。请先为它更换服务商。
own-self-test = 示例“{ $kind }”签名后未能通过验证。
form-no-signature = 请指明签名的位置。
form-no-separator = 时间戳位于签名列表中时，需要填写列表的分隔符。
form-bad-tolerance = 容差请填写秒数。
form-written-as = 签名格式
form-written-as-hint = 以 t=1700000000,v1=5f3a… 为例，前缀是 v1=，分隔符是英文逗号。
form-encoding = 编码
form-prefix = 前缀
form-separator = 分隔符
form-key = 密钥用法
form-key-text = 直接使用密钥文本
form-key-base64 = 按 base64 解码
form-key-hex = 按十六进制解码
form-key-sha256 = 取密钥的 SHA-256
form-key-html = 解码 HTML 实体
form-key-prefix = 要去掉的前缀
form-signed-hint = 普通文本和占位符：{ $parts }
form-none = 无
form-tolerance = 容差（秒）
form-time-format = 格式
form-type = 事件类型
form-place-of = 位置：{ $what }
form-place-header = 请求头
form-place-json = JSON 字段
form-place-form = 表单字段
form-place-query = 查询参数
form-place-entry = 签名中的一项
trial-received = 收到的值
trial-computed = 计算结果
trial-time-fresh = 有效
trial-time-stale = 已过期
trial-time-future = 超前
trial-time-malformed = 不符合此格式
sample-too-large = 示例最大为 { $limit }。
sample-too-deep = 对象 { $name } 包含其自身，或嵌套超过 { $limit } 层。
