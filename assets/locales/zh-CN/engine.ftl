## History

store-newer = { $path } 由更新版本的 Hookloupe 写入，未对其做任何改动。请升级 Hookloupe，或改用其他数据目录。
store-damaged = 历史记录 { $path } 已损坏（{ $cause }），未对其做任何改动。将它移走即可新建历史记录；sqlite3 的 .recover 命令通常能恢复其中的数据。
store-foreign = 这是其他程序的数据库
store-disk-full = { $path } 所在的磁盘已满。请释放空间，或删除旧请求。
store-at-limit = 历史记录已达到 { $limit } 的上限。请清理旧请求，或在设置中调高上限。
store-unusable = 无法使用历史记录 { $path }：{ $cause }。请确认它存在且你有写入权限。
store-stopped = 写入线程已停止
store-no-capture = 请求 #{ $id } 不存在。
store-no-attempt = 发送记录 { $id } 不存在。

## Settings and secrets

config-no-home = 找不到用于存放数据的主目录。请用 --data-dir 指定目录。
config-no-folder = 无法创建目录 { $path }
config-unwritable = 无法写入 { $path }
settings-line = 第 { $line } 行：{ $cause }
settings-newer = 它由更新版本的 Hookloupe 写入
settings-body-limit = 请求体上限必须在 1 B 到 { $limit } 之间。
settings-bad-name = “{ $name }”不能用作名称。请用简短的词语，如“预发环境”。
secrets-line = 第 { $line } 行有误
secrets-in-keychain = 密钥保存在系统钥匙串中。
secrets-in-file = 密钥未加密地保存在 { $path } 中。
endpoint-name-taken = 已存在名为“{ $name }”的端点。
endpoint-path-taken = 路径 { $path } 已被其他端点使用。
endpoint-bad-path = “{ $path }”不能用作端点路径。请写成 /webhooks/shop 的形式，不带查询参数。
endpoint-default-path = 默认端点接收其他端点之外的所有路径，因此不能将其路径设为 { $path }。
endpoint-default-stays = 默认端点不能移除或重命名。
endpoint-bad-status = { $status } 不能用作响应状态码。取值范围为 200 到 599。
endpoint-unknown = 没有名为“{ $name }”的端点。现有端点：{ $known }。
target-name-taken = 已存在名为“{ $name }”的目标。
target-unknown = “{ $name }”既不是已保存的目标，也不是 URL。URL 须以 http:// 或 https:// 开头。
target-not-saved = 没有名为“{ $name }”的已保存目标。
target-none = 请选择要发往的 URL 或已保存的目标。
target-in-use = 端点“{ $endpoint }”正转发到“{ $name }”。请先修改其转发设置。
provider-unknown = 服务商“{ $id }”不存在。
provider-unknown-near = 服务商“{ $id }”不存在。你要找的是 { $meant } 吗？

## Receiving

listen-busy = 端口 { $port } 已被占用，可能是另一个 Hookloupe。请停止该程序，或改用端口 { $free }。
listen-failed = Hookloupe 无法监听 { $address }：{ $cause }。请使用本机地址和不小于 1024 的端口。
next-retry = { $provider } 将在约 { $gap }后重试。
next-gives-up = 此次尝试后，{ $provider } 不再重试。

## Sending

send-no-secret = 没有可用于签名的密钥。请提供密钥，或将其保存到端点或目标。
send-public-key = 端点的密钥只能验签，不能签名。请提供私钥，或生成测试密钥对。
send-no-provider = 此请求的服务商未知，无法签名或更换 ID。请选择服务商。
send-not-http = 这条记录不是完整的 HTTP 请求，无法发送。
send-bad-time = 时间超出范围。
send-capture = 请求 #{ $id }
forward-no-secret = 重新签名需要应用的密钥。请转发到已设置密钥的目标。
batch-empty = 没有可发送的内容。
batch-bad-number = 每个请求至少发送一次，并发数须在 1 到 { $limit } 之间。
batch-bad-speed = 速率或倍速不能小于 0.001。
retry-no-schedule = 此请求的服务商没有已知的重试策略。
store-share-full = 未通过端点密钥校验的请求已占满其历史配额（{ $limit }），后续此类请求将收到 503。有效请求仍会保存。请检查密钥或清理历史。
