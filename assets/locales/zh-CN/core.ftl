unit-milliseconds = { $count } 毫秒
unit-seconds = { $count } 秒
unit-minutes = { $count } 分钟
unit-hours = { $count } 小时
unit-days = { $count } 天
unit-years = { $count } 年

## Requests

head-unreadable = 这不是 HTTP/1 请求：{ $cause }。
head-incomplete = 请求不完整，缺少请求头末尾的空行。
head-line-break = { $name } 含有换行符，会被当成另一个头部字段的开始。
head-bad-name = “{ $name }”不能用作头部字段名。请使用字母、数字和连字符。

## Body fields

path-unreadable = “{ $path }”不是有效的字段路径。请写成 data.amount 或 items[0].id 的形式。
edit-unreadable = “{ $edit }”不是有效的修改。请写成 PATH=TEXT 或 PATH:=JSON 的形式。
edit-bad-json = { $path } 的值不是 JSON：{ $cause }。
edit-no-field = 请求体中没有字段 { $path }。

## URLs

url-not-web = “{ $url }”不是有效的 URL。请以 http:// 或 https:// 开头。
url-unreadable = “{ $url }”不是有效的 URL：{ $cause }。
url-credentials = URL 中含有登录凭据。请将其去掉，改为给目标添加 Authorization 请求头。

## Requests that were turned away

refusal-body-size = 请求体超过 { $limit } 的上限，未予保存。上限可在设置中修改。
refusal-head-size = 请求头过长或过多。
refusal-malformed = 请求不符合 HTTP/1 规范：{ $cause }。
refusal-tls = 发送方向明文 HTTP 端口发起了 TLS 连接。请将它的 URL 改为 http://，或为接收器配置证书。
refusal-tls-failed = 与发送方的 TLS 连接失败：{ $cause }。可能是它不信任该证书，或它的 URL 以 http:// 开头。
refusal-stalled = 发送方在请求中途停止了发送。
refusal-cut-short = 请求尚未发完，发送方就关闭了连接。
refusal-busy = 同时到达的大请求体过多。

## Sending

failure-name = 无法解析主机名 { $host }。请检查拼写和网络。
failure-refused = { $server } 拒绝了连接。请确认应用正在该端口上运行。
failure-connect = 无法连接 { $server }：{ $cause }。
failure-connect-timeout = { $server } 未在 { $limit }内接受连接。
failure-proxy = 代理 { $proxy } 未转发请求：{ $cause }。可在 NO_PROXY 中列出需要直连的主机。
failure-proxy-kind = 仅支持 http:// 代理
failure-untrusted = { $server } 的 TLS 证书不是由本机信任的 CA 签发的。如果是私有 CA，请提供其 CA 证书。
failure-certificate = { $server } 的 TLS 证书被拒绝：{ $cause }。
failure-tls = 与 { $server } 的 TLS 连接失败：{ $cause }。如果应用使用明文 HTTP，请改用 http://。
failure-timeout = 请求超时：{ $limit }内未收到完整响应。
failure-closed = 响应尚未发完，应用就关闭了连接。
failure-not-http = 响应不是 HTTP/1：{ $cause }。如果应用使用 TLS，请改用 https://。
failure-endless = 应用返回了 { $status }，但响应超过 { $limit } 的上限，已被丢弃。
failure-loop = 转发又回到了本接收器，因此不再继续转发。
failure-interrupted = Hookloupe 在收到响应前已停止。应用可能已收到该请求。
failure-cancelled = 已在收到响应前取消。应用可能已经收到请求。

## Certificates

tls-no-certificate = 无法从 { $path } 读取 PEM 格式的证书
tls-no-key = { $path } 无法读取，或其中没有未加密的 PEM 格式私钥。
tls-key-mismatch = 私钥与证书不匹配

## Filters

filter-too-long = 筛选条件不能超过 { $limit } 字节。
filter-open-quote = 引号未闭合。
filter-near-key = 没有“{ $key }:”这个筛选项。请改为“{ $meant }:”，或加上引号按文本搜索。
filter-no-value = “{ $key }:”的冒号后必须紧跟一个值。
filter-bad-is = 不支持“is:{ $value }”。可选值：{ $known }。
filter-bad-status = “{ $value }”不是有效的状态码。请写成 500 或 5xx 的形式。
filter-bad-time = “{ $value }”不是有效的时间。请写成 10m、2h、2027-01-31 或 2027-01-31T14:30 的形式。
refusal-method = Webhook 不会使用 { $method } 方法，因此未转发。可在端点设置中选择转发全部请求。
refusal-browser = 该请求来自网页且没有有效签名，因此未转发。可在端点设置中选择转发全部请求。
refusal-unsigned = 端点设有密钥，而该请求没有已知服务商的签名，因此未转发。可在端点设置中选择转发全部请求。
refusal-dot-path = 路径中含有“..”，可能访问到应用的其他部分，因此未转发。
edit-no-room = 无法添加字段 { $path }：应包含它的值不是对象，或索引不连续。
