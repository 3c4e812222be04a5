## Reading what people paste

paste-format-record = 请求记录
paste-format-body = 仅请求体
paste-intro = 支持原始 HTTP、cURL、HAR、其他工具的 JSON 或 YAML 记录、日志或页面中的请求头和请求体，或单独的请求体。格式根据内容自动识别，不会执行任何命令。
paste-unknown = 无法识别此格式：未找到请求头或请求体。请按“名称: 值”逐行粘贴请求头，空一行后粘贴请求体。也可以使用原始 HTTP、cURL、HAR 或单独的请求体。
paste-too-long = 开头没有找到请求，而日志或单独的请求体最多读取 { $limit }。请只粘贴该请求，并在请求体上方按“名称: 值”逐行写出请求头。
paste-tangled = 文本中与请求无关的括号过多。请只粘贴请求头和请求体。
paste-broken-value = 打印出的值不完整、过大或嵌套过深。请重新完整复制，或在原始请求体上方按“名称: 值”逐行粘贴请求头。
paste-body-cut = 输出省略了部分请求体（出现“[Object]”或“… more characters”）。请将原始请求体作为一个字符串写入日志后再粘贴。
paste-headers-cut = 输出省略了部分请求头。请以 JSON 写入日志后再粘贴。
paste-no-body = 找到了请求头，但没有请求体。如果请求带有请求体，请空一行后粘贴在下方。
paste-body-alone = 这只是请求体，没有请求头，也不含签名。可以对其签名并发送。如需验签，请在上方粘贴请求头。
paste-unnamed-signature = 文本未注明签名所在的请求头。请选择服务商，或在签名前写上请求头名称。
paste-unwrapped = 请求取自所粘贴内容的字段。如果整段内容就是 Webhook 的请求体，请在上方加上请求头或一行“Body:”。
paste-rebuilt = 来源只有解析后的字段，请求体是重新生成的，可能与发送的字节不同。
paste-decoded-form = 该表单似乎已经过 URL 解码（日志中常见）。如果重新编码后验签通过，则采用重新编码的结果。
paste-several-bodies = 有多段文本可能是请求体。将保留验签通过的一段，否则保留最可能的一段。
paste-passed-over = 有些行未被识别为请求头或请求体。第一行以“{ $start }”开头。
paste-powershell = 不支持 PowerShell 命令，因此未取得请求头和请求体。请使用“Copy as cURL (bash)”，或在请求体上方按“名称: 值”逐行粘贴请求头。
paste-access-log = 访问日志不含请求头名称。请按“名称: 值”粘贴签名，并在下方粘贴日志中带引号的请求体。
