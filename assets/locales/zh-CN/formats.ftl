## Reading files

format-http = 原始 HTTP
format-pasted = 请求头和请求体
format-empty = 其中没有请求。
format-too-large = 需要一次读取的内容超过 { $limit }。请拆分文件，或改用条目较小的 HAR 或 JSON Lines。
format-at-line = 第 { $line } 行：{ $cause }
format-at-entry = 第 { $entry } 条：{ $cause }
format-file-not-allowed = 请求引用了文件“{ $name }”，未经你允许不会读取。
format-file-unreadable = 请求引用了文件“{ $name }”，但无法读取：{ $cause }。
format-json-cut = JSON 不完整。请重新复制或导出。
format-json-broken = 无法解析 JSON：{ $cause }。
format-not-a-request = 这不是 Hookloupe 支持的任何格式的请求。
format-no-field = 缺少字段“{ $name }”。
format-bad-headers = 请求头或字段不是“名称加文本值”的形式。
format-bad-time = “{ $time }”不是有效的时间。请写成 2026-09-30T11:37:48Z 的形式。
format-bad-base64 = 内容应为 base64，但实际不是。
format-newer = 此内容由更新版本的 Hookloupe 写入。请升级 Hookloupe 后再读取。
format-not-http = 这是一条“{ $kind }”类型的记录，不是 HTTP 请求。
format-stray-line = “{ $line }”夹在请求头中，但不是请求头。请写成 Name: value 的形式，或将其删除。
format-many-headers = 请求头超过 { $limit } 个。
format-unset-variable = “{ $text }”使用了文件中未定义的变量。请在它上方添加一行 @name = value。
format-endless-variable = 文件中的变量存在循环引用。
format-open-quote = cURL 命令中有引号未闭合。请重新复制完整的命令。
format-curl-no-url = cURL 命令中没有 URL。
format-curl-no-value = cURL 选项 { $option } 缺少值。
format-curl-no-input = 此 cURL 命令从标准输入读取请求体，而文本中不含这部分内容。
format-curl-piped = 请求体来自“{ $program }”，而导入不会执行任何命令。请把请求体放在 --data-raw 中。
format-curl-multipart = 使用 --form 时，cURL 每次运行都会生成新的请求体，没有可导入的字节。
format-curl-config = 使用 --config 时，选项在另一个文件中。请把它们直接写在命令里。

## Tunnels

tunnel-bad-file = { $file } 不是有效的隧道配置：{ $cause }
tunnel-no-command = 命令为空。
tunnel-open-quote = 命令中有引号未闭合。
tunnel-no-tls = { $name } 转发的是明文 HTTP，而接收器启用了 TLS。请关闭接收器的 TLS，隧道自带 TLS。
tunnel-not-installed = { $name } 未安装，或不在 PATH 中。下载地址：{ $url }
tunnel-not-found = PATH 中没有名为 { $name } 的程序。
tunnel-cannot-start = 无法启动 { $name }：{ $cause }。
tunnel-ended = { $name } 已退出（{ $status }）。
public-not-https = 公网 URL 不是 https。
public-private-host = 公网 URL 的主机是本机、内网或保留地址。
public-refused = { $problem }{ $providers } 等服务商只向公网 https 地址投递。
tunnel-unknown = 没有名为“{ $name }”的隧道。可选值：{ $known }。
tunnel-ready = 公网 URL：{ $url }
tunnel-changed = 公网 URL 已变为 { $url }（原为 { $previous }）。请到各服务商处更新。
tunnel-dropped = { $cause }将在 { $pause }后重新启动。

## The public URL in the window

public-get = 获取公网 URL…
public-title = 公网 URL
public-intro = 本机的隧道（内网穿透）程序会把公网请求转给接收器。运行期间，任何知道该 URL 的人都能向它发送请求。
public-installed = 已安装
public-missing = 未安装
public-own = 自定义命令
public-typed = 我自己运行的隧道
public-install = 请安装 { $name } 并确保它在 PATH 中，然后重新检测。
public-check-again = 重新检测
public-command = 命令
public-command-hint = {"{"}port{"}"}、{"{"}host{"}"} 和 {"{"}url{"}"} 会替换为接收器的对应值。命令不经过 shell 执行。
public-url = URL
public-url-optional = 如果命令会输出 URL，此处可留空。
public-url-hint = 请将隧道指向 { $local }。URL 参与签名的方案将按此处填写的 URL 验签。
public-start = 启动隧道
public-use = 使用此 URL
public-stop = 停止隧道
public-forget = 停用此 URL
public-close = 关闭
public-no-receiver = 接收器未在监听。
public-busy = 上一个隧道还在停止中。
public-starting = 正在连接…
public-reconnecting = 正在重连…
public-failed = 隧道出错
public-ready = 公网
public-register = 请在服务商处填写此 URL：
public-register-several = 请在各服务商处填写对应端点的 URL：
public-copy = 复制公网 URL
public-copy-endpoint = 复制 { $name } 的 URL
public-log = 日志
public-log-empty = 程序还没有任何输出。
public-see-log = { $cause }原因可能记录在它的日志中。

## Import

import-unreadable = 无法读取：{ $cause }。
import-added = { $format }：{ $count ->
        [0] 没有新增请求
       *[other] 新增 { $count } 个请求
    }
import-known = { $count } 个此前已导入
import-broken = { $count } 个无法读取
import-more-problems = …另有 { $count } 个。
import-inexact = 来源可能未保留 { $count } 个请求的原始字节。如果验签失败，诊断会尝试找出还原方法。
import-untimed = { $count } 个请求没有记录到达时间，无法判断是否过期。
import-title = 导入请求
import-text = 要导入的文本
import-text-hint = 在此粘贴请求
import-long-text = 已粘贴 { $size } 文本
import-clear = 清除
import-file = 要导入的文件
import-or-file = 也可以选择文件，或把文件拖到窗口中
import-pasted = 粘贴的文本
import-now = 导入
import-nothing = 请粘贴请求或选择文件。
import-running = 正在导入…
import-progress = 正在导入…（MiB）
import-cancelled = 导入已取消。再次导入该文件即可补上剩余部分。
import-no-room = 无法在数据目录中保存导入用的临时副本：{ $cause }。
import-done = 完成
import-drop = 松开即可导入
import-ask-files = 此请求的内容取自本机文件。请仅在信任其来源时才读取。
import-read-files = 读取这些文件并导入

## Export

export-stripped = 已去除 { $count } 个请求中的凭据。
export-passed-over = { $count } 条记录不是 HTTP 请求，只有 JSON Lines 能保存。
export-cancelled = 导出已取消。
export-no-provider = 它没有服务商，无法签名。
export-title = 导出请求
export-count = { $count ->
        [0] 没有匹配的请求。
       *[other] { $count } 个请求
    }
export-what = 请求
export-format = 格式
export-about-jsonl = 无损，含时间和备注。适合发给同事或用作测试数据。
export-about-har = 供浏览器和代理工具使用，含响应。
export-about-curl = 逐字节原样发送请求的 Bash 命令。
export-about-http = 与网络传输时一致，报文依次排列。
export-signature = 签名
export-as-captured = 保持原样
export-afresh = 重新签名
export-afresh-hint = 按当前时间签名，在服务商的时间容差内有效。导出内容不含密钥。
export-to = 发往
export-to-hint = 默认为原地址，也可填 URL 或目标名称
export-credentials = 包含凭据请求头和密钥
export-file = 文件
export-file-name = 要写入的文件
export-save = 保存
export-replace = 替换
export-exists = 文件已存在。
export-no-file = 请选择文件。
export-copy = 复制
export-too-long = 内容超过 { $limit }，无法放入剪贴板。请保存到文件。
export-not-text = 有请求体不是文本，经过剪贴板会被改动。请保存到文件，或复制为 cURL。
export-running = 正在导出…
export-saved = 已将 { $count } 个请求保存到 { $path }。
export-copied = 已复制 { $count } 个请求，格式为 { $format }。
