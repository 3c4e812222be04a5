## What happened. $how is one of the how- clauses below.

found-request = 如果{ $how }，签名就能匹配。
found-request-too = 连同另一处改动，如果{ $how }，签名就能匹配。
found-computed = 如果{ $how }，就会得到你的代码算出的摘要。
found-computed-too = 连同另一处改动，如果{ $how }，就会得到你的代码算出的摘要。
found-provider = 按 { $provider } 的方案验证，此请求有效。
found-right = 你的代码算出的摘要与发送方的签名一致。
found-as-sent = 你的代码算出的摘要与请求中的签名一致，但用 Hookloupe 的密钥算不出它。
found-time-changed = 签名所用的时间是 { $value }，与请求的时间戳不同。
found-time-lost = 签名所用的时间是 { $value }，但请求没有时间戳。
found-nothing-request = 已尝试密钥、请求体、时间、URL 和签名方案的 { $count } 种变体，都得不到此签名。
found-nothing-computed = 已尝试密钥、请求体、时间、URL 和签名方案的 { $count } 种变体，都得不到你的代码算出的摘要。
found-not-digest = 这段文本中没有十六进制或 base64 摘要。
found-no-digests = 该服务商的签名方案（{ $algorithm }）没有可供你的代码计算的摘要。
found-same-digest = 你的代码算出的摘要与 Hookloupe 相同，它拒绝此请求是正确的。
found-api-key = 密钥以 { $prefix } 开头，像是 API 密钥。
found-other-prefix = { $provider } 的密钥以 { $prefix } 开头，而此密钥不是。
found-masked = 密钥中含有星号或圆点，像是后台脱敏显示的内容。
found-truncated = 正确的签名共 { $whole } 个字符，此签名只有前 { $length } 个。
found-short = 签名应有 { $whole } 个字符，实际只有 { $length } 个。
found-time-milliseconds = 时间戳 { $value } 是以毫秒表示的到达时间，而 { $provider } 以秒为单位。
found-time-seconds = 时间戳 { $value } 是以秒表示的到达时间，而 { $provider } 以毫秒为单位。
found-time-offset = 时间戳偏差 { $hours } 小时，正好是两个时区的时差。
found-time-clock = 最近 { $count } 个请求都偏差约 { $offset }。
found-time-old = 签名时间比到达时间早 { $offset }，上限为 { $limit }。
found-time-ahead = 签名时间比到达时间晚 { $offset }，上限为 { $limit }。
found-time-unreadable = 时间戳“{ $value }”不符合 { $provider } 的时间格式。

## Clauses that follow "when"

how-newline-removed = 去掉请求体末尾的换行符
how-newline-added = 在请求体末尾加上换行符
how-crlf-added = 在请求体末尾加上 CR 和 LF
how-empty-line-added = 在请求体末尾加上一个空行
how-trimmed = 去掉请求体首尾的空白
how-lines-lf = 请求体使用 LF 换行
how-lines-crlf = 请求体使用 CRLF 换行
how-lines-joined = 把请求体各行连成一行
how-lines-spaced = 把请求体各行用空格连成一行
how-lines-restored = 恢复请求体的换行符
how-base64-decoded = 对请求体做 base64 解码
how-base64-encoded = 对请求体做 base64 编码
how-unpacked = 对请求体做 gzip 解压
how-empty = 请求体为空
how-as-text = 用文本 { $value } 代替请求体
how-unquoted = 把请求体从包裹它的 JSON 字符串中取出
how-bom-removed = 去掉请求体的 BOM
how-bom-added = 在请求体开头加上 BOM
how-as-ascii = 把请求体编码为 ASCII（其他字符替换为 ?）
how-ascii-only = 丢弃请求体中的非 ASCII 字符
how-as-latin1 = 把请求体编码为 Latin-1
how-as-1252 = 把请求体编码为 Windows-1252
how-as-1251 = 把请求体编码为 Windows-1251
how-as-gbk = 把请求体编码为 GBK
how-as-utf16 = 把请求体编码为 UTF-16
how-read-as-ascii = 按 ASCII 读取请求体
how-read-as-utf8 = 替换掉请求体中不符合 UTF-8 的字节
how-read-as-latin1 = 按 Latin-1 读取请求体再编码为 UTF-8
how-read-as-1252 = 按 Windows-1252 读取请求体再编码为 UTF-8
how-read-as-1251 = 按 Windows-1251 读取请求体再编码为 UTF-8
how-read-as-gbk = 按 GBK 读取请求体再编码为 UTF-8
how-printed-by = 解析 JSON 后按 { $value } 的方式重新序列化
how-printed-with = 重新序列化 JSON（{ $value }）
how-zeros-restored = 重新输出 JSON，并补回解析时丢失的内容（如 1.0 中的零）
style-after-colon = 冒号后加空格
style-compact = 不含空格
style-spaced = 冒号和逗号后加空格
style-tabs = 用制表符缩进
style-indent = 缩进 { $count } 格
style-integer-keys = 整数键在前
style-sorted = 按键排序
style-unescaped = 不做多余转义
style-slashes = 转义斜杠
style-non-ascii = 转义非 ASCII 字符
style-html = 转义 HTML 字符
style-numbers = 改写数字
style-arrays = 空对象写成数组
how-not-canonical = 对原始请求体签名，而不是对服务商规定的形式签名
how-form-by = 解码表单后按 { $value } 的方式重新构建
how-form-spaces = 把表单中的空格写成 { $value }
how-form-other = 用另一种百分号编码重新构建表单
how-form-decoded = 对表单做百分号解码
how-form-value = 用表单唯一字段的值代替请求体
how-form-as-json = 把表单字段序列化为 JSON
how-secret-ends = 密钥末尾带有 { $value }
how-secret-starts = 密钥开头带有 { $value }
how-secret-padded = 密钥首尾都带有空白
how-secret-cleaned = 去掉密钥中的空白和不可见字符
how-secret-quoted = 密钥两侧带有引号 { $value }
how-secret-unquoted = 去掉密钥两侧的引号
how-prefix-dropped = 去掉密钥开头的 { $value }
how-prefix-added = 在密钥前加上 { $value }
how-prefix-decoded = 把密钥连同前缀一起做 base64 解码
how-name-dropped = 去掉密钥开头的变量名
how-start-dropped = 去掉密钥开头到下划线为止的部分
how-key-as-string = 把解码后的 key 转成字符串
how-key-text = 直接用未解码的密钥文本作为 key
how-key-tail = 直接用前缀之后未解码的密钥文本作为 key
how-key-base64 = 把密钥按 base64 解码后作为 key
how-key-hex = 把密钥按十六进制解码后作为 key
how-key-in-base64 = 把密钥按 base64 编码后作为 key
how-key-in-hex = 把密钥按十六进制编码后作为 key
how-key-hashed = 用密钥的 SHA-256 作为 key
how-key-hashed-hex = 用密钥的 SHA-256 十六进制文本作为 key
how-secret-endpoint = 使用端点“{ $value }”的密钥
how-secret-target = 使用目标“{ $value }”的密钥
how-time-dropped = 签名原文中不含时间戳
how-body-alone = 不带时间戳、只对请求体签名
how-time-empty = 签名原文中的时间戳为空
how-time-word = 用“{ $value }”代替时间戳参与签名
how-time-milliseconds = 用毫秒时间戳 { $value } 参与签名
how-time-seconds = 用秒级时间戳 { $value } 参与签名
how-time-as = 把时间写成 { $value } 参与签名
how-time-own = 用时钟时间 { $value } 代替请求的时间戳参与签名
how-url = 使用 URL { $value }
how-scheme = 使用 { $value } 的签名方案
how-layout = 签名原文为 { $value }
how-hmac = 使用 HMAC-{ $value }
how-plain-hash = 不用 HMAC key，直接对原文计算 { $value }
how-key-before = 不用 HMAC，直接对“密钥 + 原文”计算 { $value }
how-key-after = 不用 HMAC，直接对“原文 + 密钥”计算 { $value }
how-swapped = 对调 HMAC-{ $value } 的 key 和原文
how-in-hex = 摘要用十六进制表示
how-in-capital-hex = 摘要用大写十六进制表示
how-in-base64 = 摘要用 base64 表示
how-in-base64url = 摘要用 URL 安全的 base64 表示
how-in-base64-of-hex = 对摘要的十六进制文本再做 base64 编码
how-other-padding = 摘要的 base64 使用另一种填充方式
how-other-framing = 忽略摘要前后的文本

## Each cause in a few words, and its fix

cause-body-reserialized = { $side ->
    [request] 请求体在签名后被重新格式化
   *[computed] 你的代码对重新格式化的 JSON 计算签名
}
cause-body-reserialized-fix = { $side ->
    [request] 传输途中有环节解析并重写了 JSON；请让它透传原始字节。
   *[computed] 请在任何 JSON 解析之前，对请求体的原始字节计算哈希。
}
cause-body-line-endings = { $side ->
    [request] 请求体的换行符在签名后被改动
   *[computed] 你的代码改动了请求体的换行符
}
cause-body-line-endings-fix = { $side ->
    [request] 这是编辑器、粘贴或中转造成的；请以二进制文件的形式传递请求体。
   *[computed] 请按字节一次性读取请求体，不要逐行读取，也不要用文本模式。
}
cause-body-trailing-newline = { $side ->
    [request] 请求体末尾在签名后被改动
   *[computed] 你的代码改动了请求体末尾
}
cause-body-trailing-newline-fix = { $side ->
    [request] 编辑器和 echo 会在末尾加换行，shell 则会去掉它；请发送原始字节，如使用 curl --data-binary。
   *[computed] 请对收到的请求体原样计算哈希，不要裁剪或追加任何内容。
}
cause-body-charset = { $side ->
    [request] 请求体签名时使用了其他字符集
   *[computed] 你的代码用其他字符集对请求体计算哈希
}
cause-body-charset-fix = { $side ->
    [request] 请让发送方和每个中转环节都保持请求体的 UTF-8 字节不变。
   *[computed] 请直接对请求体的字节计算哈希，不要转成字符串；或在编码和解码时都指定 UTF-8。
}
cause-body-empty = { $side ->
    [request] 发送方对空请求体做了签名
   *[computed] 你的代码对空请求体计算哈希
}
cause-body-empty-fix = { $side ->
    [request] 请让发送方写入请求体之后再签名。
   *[computed] 请求流已被解析器读完；请在解析器运行前获取原始请求体，或让它保留一份副本。
}
cause-body-not-raw = { $side ->
    [request] 发送方签名的内容不是请求体的字节
   *[computed] 你的代码计算哈希的内容不是请求体的字节
}
cause-body-not-raw-fix = { $side ->
    [request] 请让发送方对实际发送的字节签名。
   *[computed] 请把原始字节传给哈希函数，而不是解析后的对象或其字符串形式。
}
cause-body-base64 = { $side ->
    [request] 网关改变了请求体的 base64 封装
   *[computed] 你的代码计算哈希时，请求体的 base64 封装不同
}
cause-body-base64-fix = 当且仅当网关表明做过封装时才解码请求体，如 AWS 的 isBase64Encoded。
cause-form-reencoded = { $side ->
    [request] 表单在签名后被重新构建
   *[computed] 你的代码对重新构建的表单计算签名
}
cause-form-reencoded-fix = { $side ->
    [request] 传输途中有环节解码并重新编码了表单；请让它透传原始字节。
   *[computed] 请在任何表单解析之前，对请求体的原始字节计算哈希。
}
cause-secret-whitespace = { $side ->
    [request] 两边的密钥差在空白字符
   *[computed] 你的代码所用的密钥差在空白字符
}
cause-secret-whitespace-fix = 请从带空白的那份密钥中去掉空白；echo 和编辑器会给文件和变量加上换行符。
cause-secret-quoted = { $side ->
    [request] 两边的密钥差在引号
   *[computed] 你的代码所用的密钥差在引号
}
cause-secret-quoted-fix = 请从带引号的那份密钥中去掉引号；docker --env-file 和 Windows 的 set 会把引号当作值的一部分。
cause-secret-prefix = { $side ->
    [request] 两边的密钥差在前缀
   *[computed] 你的代码对密钥前缀的处理不同
}
cause-secret-prefix-fix = { $side ->
    [request] 请在两边都使用完整的密钥，与服务商显示的完全一致。
   *[computed] 请让代码使用完整的密钥，仅在服务商要求时才去掉前缀。
}
cause-secret-decoding = { $side ->
    [request] 发送方由密钥生成 key 的方式不同
   *[computed] 你的代码由密钥生成 key 的方式不同
}
cause-secret-decoding-fix = 有的服务商直接使用密钥文本，有的要先解码；请按该服务商的方式生成 key。
cause-secret-other = { $side ->
    [request] 签名用的是你的另一个密钥
   *[computed] 你的代码用的是你的另一个密钥
}
cause-secret-other-fix = { $side ->
    [request] 请为此端点设置那个密钥，或让发送方请求拥有该密钥的端点。
   *[computed] 请让代码使用此端点的密钥；测试密钥和生产密钥很容易弄混。
}
cause-timestamp-omitted = { $side ->
    [request] 发送方漏掉了时间戳
   *[computed] 你的代码漏掉了时间戳
}
cause-timestamp-omitted-fix = 请把请求的时间戳拼入签名原文，并检查读取它时所用的名称。
cause-timestamp-unit = { $side ->
    [request] 时间单位不一致
   *[computed] 你的代码转换了时间戳
}
cause-timestamp-unit-fix = { $side ->
    [request] 请让发送方按服务商的单位写时间，并对同一文本签名。
   *[computed] 请直接用请求中的时间戳文本计算签名，不要解析。
}
cause-timestamp-current = 你的代码用本地时钟的时间计算签名
cause-timestamp-current-fix = 请用请求携带的时间戳计算签名，时钟只用于判断是否过期。
cause-algorithm = { $side ->
    [request] 发送方使用了其他算法
   *[computed] 你的代码使用了其他算法
}
cause-algorithm-fix = 请使用服务商的算法，并以密钥作为 key。
cause-digest-encoding = { $side ->
    [request] 签名的编码方式不同
   *[computed] 你的代码对摘要的编码方式不同
}
cause-digest-encoding-fix = { $side ->
    [request] 处理程序按文本比较签名，请让发送方的写法与服务商完全一致。
   *[computed] 请按服务商的方式编码摘要，或将两边都解码后比较字节。
}
cause-other-scheme = { $side ->
    [request] 签名用的是其他方案
   *[computed] 你的代码用的是其他签名方案
}
cause-other-scheme-fix = { $side ->
    [request] 请选择实际发送此请求的服务商，或修正发送方。
   *[computed] 请按该服务商的方式构造签名原文和 key；即使请求头名称相同，为其他服务商编写的库也不适用。
}
cause-url-mismatch = { $side ->
    [request] 签名针对的是另一个 URL
   *[computed] 你的代码用另一个 URL 计算签名
}
cause-url-mismatch-fix = { $side ->
    [request] 请将端点的公网 URL（或 --url）设为与服务商处填写的 URL 完全一致。
   *[computed] 请用服务商处填写的 URL 原样计算签名，而不是应用在代理后面看到的 URL。
}
cause-comparison = 你的摘要正确，问题出在比较环节
cause-comparison-fix = 请检查请求头的名称和大小写、两边是否都带（或都不带）前缀、是否同为文本或同为字节，然后再检查时间校验。
cause-no-match = 未找到原因
cause-no-digest = 没有可比较的内容
cause-no-digest-fix = 请提供密钥，并粘贴你的代码用来与签名比较的值。
cause-secret-wrong-kind = 这可能不是签名密钥
cause-secret-wrong-kind-fix = 请从服务商的 Webhook 设置中复制完整的签名密钥。
cause-signature-truncated = 签名被截断
cause-signature-truncated-fix = 请重新完整复制；日志和控制台会截断过长的值。
cause-same-digest = 你的代码与 Hookloupe 结果一致
cause-same-digest-fix = 请排查请求本身，或两边共用的密钥。
cause-canonical = 签名前没有把请求体转换成服务商规定的形式
cause-timestamp-changed = 时间戳在签名后被改动或丢失
cause-timestamp-changed-fix = 请拒绝此请求；可能是中转环节改写了时间戳，也可能有人在重放旧请求。
cause-timestamp-offset = 本地时间被当成了 UTC
cause-timestamp-offset-fix = 请检查本机和发送方的时区；Unix 时间与时区无关。
cause-timestamp-clock = 有一方的时钟不准
cause-timestamp-clock-fix = 请通过网络同步本机时钟；虚拟机和 WSL 的时钟在休眠期间会漂移。
cause-timestamp-late = 时间戳超出容差
cause-timestamp-late-fix = 保存过的请求需要更新时间戳和签名后才能再次发送；如果这是新请求，请检查两边的时钟。
cause-timestamp-unreadable = 无法解析时间戳
cause-timestamp-unreadable-fix = 请让发送方按服务商的格式写时间戳；处理程序应当拒绝此请求。

## The Signature tab

signature-missing = { $provider } 的签名应位于{ $place }，但此请求中没有。
signature-no-provider = 未识别出服务商
signature-no-provider-hint = 为此端点选择或自定义一个服务商，即可查看签名内容。
signature-searching = 正在查找原因…
signature-signed-text = 签名原文
signature-copy-text = 复制签名原文
signature-method = 算法
signature-key = 密钥
signature-received = 收到的值
signature-computed = 计算结果
signature-key-whole = 完整密钥，{ $bytes } 字节
signature-key-text = 按文本使用，{ $bytes } 字节
signature-key-base64 = 经 base64 解码，{ $bytes } 字节
signature-key-hex = 经十六进制解码，{ $bytes } 字节
signature-key-hashed = 取其 SHA-256，{ $bytes } 字节
signature-key-public = 服务商的公钥
signature-key-of = { $key }（第 { $number } 个密钥，共 { $count } 个）
signature-show-difference = 显示差异
signature-hide-difference = 隐藏差异
signature-as-it-is = 当前内容
signature-as-it-matches = 能匹配的内容
signature-fix-secret = 修正已保存的密钥
signature-add-secret = 添加到此端点
signature-fix-provider = 此端点改用 { $provider }
signature-fix-url = 设为端点的公网 URL
signature-own-code = 你的代码算出的结果不一样？
signature-own-code-hint = 粘贴它为此请求算出的摘要，找出是哪一步不同。
signature-own-digest = 你的代码算出的摘要
signature-own-digest-hint = 摘要，十六进制或 base64
found-right-other = 你的代码算出的摘要是正确的：它就是 { $header } 中的签名。
found-rarer-left-out = 为缩短查找时间，已跳过较少见的变体。
found-key-right = 签名确由此公钥对应的私钥生成，但签的是另一段文本。密钥是对的，所以是文本变了。
found-key-wrong = 无论文本是什么，此签名都与该公钥不符。它由另一把密钥生成，或者已损坏、被伪造。
found-serial-named = { $header } 指定的密钥是 { $named }。
found-serial-same = 但 { $header } 指定的正是此证书。
found-serial-differs = 序列号也不同：{ $header } 指定的是 { $named }，而这里的证书是 { $saved }。
found-secret-works = 同一密钥能验证此端点的请求 { $id }。
found-replaced-characters = 请求体含有 U+FFFD，字符被分块截断或按错误的字符集读取时，解码器会留下它。
found-url-signed = 该服务商会对 URL 签名，验证时使用的是 { $url }。
found-inner-host = 该服务商会对 URL 签名，验证时使用的是 { $url }。此主机无法从互联网访问。
found-body-lost = 该服务商会对请求体签名，而请求体为空。
found-body-redirected = 该服务商会对请求体签名，而这是没有请求体的 GET；POST 经过 301 或 302 重定向后就会变成这样。
found-other-signature = 请求带有 { $other }（{ $algorithm }），但判定需要 { $wanted }。
found-other-matches = 现有的这个签名是匹配的。
how-values-unescaped = 解码字段值中的 &quot; 等 HTML 实体
how-values-escaped = 对字段值做 HTML 转义
how-values-decoded = 对字段值再做一次 URL 解码
how-values-undecoded = 按原样取字段值，不做 URL 解码
how-values-plus = 把字段值中的空格写成 +
how-values-slashed = 像 WordPress 那样给字段值中的引号加上反斜杠
how-values-unslashed = 去掉字段值中引号前的反斜杠
how-values-lf = 字段值中的行以 LF 结尾
how-values-crlf = 字段值中的行以 CRLF 结尾
how-values-as-gbk = 把字段值从 UTF-8 转为 GBK
how-values-from-gbk = 把字段值从 GBK 转为 UTF-8
how-values-as-1251 = 把字段值从 UTF-8 转为 Windows-1251
how-values-from-1251 = 把字段值从 Windows-1251 转为 UTF-8
how-values-as-latin1 = 把字段值从 UTF-8 转为 Latin-1
how-values-from-latin1 = 把字段值从 Latin-1 转为 UTF-8
how-values-trimmed = 去掉每个字段值两端的空白
how-values-laravel = 像 Laravel 那样去掉字符串两端的空白并把空字符串变为 null
how-values-null = 把空值写成 null 之类的单词
how-values-python = 把 true、false 和 null 写成 True、False 和 None
how-values-php = 像 PHP 那样把 true 写成 1、把 false 写成空
how-values-nested = 把嵌套的值写成 [object Object] 或 Array
how-value-padded = 补回字段 { $value } 中被去掉的空格
how-values-unencoded = 签名原文中的字段值不做 URL 编码
how-values-encoded = 不按服务商的规则对字段值做 URL 编码
how-query-merged = 把查询字符串的字段并入请求体的字段
how-empty-dropped = 略去空字段
how-empty-kept = 空字段也参与签名
how-fields-unsorted = 字段保持收到时的顺序
how-fields-by-name = 字段按名称排序且大写在前
how-fields-any-case = 字段按名称排序且不区分大小写
how-nested-kept = 嵌套的值也以 JSON 形式参与签名
how-body-as-fields = 把解析后的请求体当作表单来签名
how-chunk-split = 逐块解码请求体，且某一块在第 { $value } 字节处截断了字符
how-secret-empty = 密钥为空
how-secret-word = 密钥是单词“{ $value }”
how-secret-cut = 密钥在 { $value } 处丢失一部分
how-in-parted-hex = 像 BitConverter.ToString 那样用带连字符或冒号的十六进制表示摘要
how-in-short-hex = 像 BigInteger.toString(16) 或 Integer.toHexString 那样，十六进制摘要没有按每字节两位书写
how-plus-as-space = 把摘要 base64 中的空格读作 +
how-rsa-hash = RSA 搭配 { $value } 使用
style-batch = 每个事件之后及末尾加 CRLF
style-hash-map = 键按 Java HashMap 的顺序排列
style-no-nulls = 略去 null 字段
style-dates = 按 .NET 的方式改写日期
cause-fields-changed = { $side ->
    [request] 字段与签名时不同
   *[computed] 你的代码在验证前改动了字段
}
cause-fields-changed-fix = { $side ->
    [request] 请在框架、过滤器或日志处理字段之前取得请求。
   *[computed] 请在中间件裁剪或转义之前从原始请求读取字段，并严格按签名原文拼接。
}
cause-query-merged = { $side ->
    [request] 查询字段与请求体字段一起被签名
   *[computed] 你的代码混合了查询字段和请求体字段
}
cause-query-merged-fix = 只使用请求体的字段，例如用 $request->post() 代替 $request->all()，用 $_POST 代替 $_REQUEST。
cause-secret-unset = { $side ->
    [request] 签名时没有使用密钥
   *[computed] 你的代码没有拿到密钥
}
cause-secret-unset-fix = 请检查变量名，确认它在读取前已加载，缺少时应拒绝启动；在此之前任何人都能伪造请求。
cause-secret-cut = { $side ->
    [request] 发送方只有密钥的一部分
   *[computed] 你的代码只有密钥的一部分
}
cause-secret-cut-fix = 环境文件、Compose 和 shell 会把 # 当作注释、把 $ 当作变量；请用单引号包住密钥，或换一个不含这些字符的密钥。
cause-text-changed = 密钥正确，但文本不是被签名的那份
cause-text-changed-fix = 无需更换密钥。请验证收到时的原始字节，而不是日志或解析后的副本；如果这已是原始字节，说明请求被改动过，应予拒绝。
cause-key-mismatch = 签名并非出自此密钥
cause-key-mismatch-fix = 请使用服务商当前的公钥或证书，而不是你自己应用的；生产请求不要用沙箱的密钥。
cause-body-lost = 请求体丢失
cause-body-lost-fix = 请向服务商提供最终的 URL（协议、www 和末尾斜杠都要正确），以免发生重定向；如果请求是复制来的，请连同请求体一起复制。
cause-host-rewritten = 代理可能改写了 Host
cause-host-rewritten-fix = 请把端点的公网 URL 或 --url 设为服务商处登记的 URL，或让代理发送 X-Forwarded-Host 和 X-Forwarded-Proto。
cause-signature-other = 只有服务商的另一个签名
cause-signature-other-fix = 请连同全部请求头重新复制请求，并确认代理没有丢弃请求头。
advice-no-match = { $side ->
    [request] 仅凭一个签名无法区分密钥错误、请求体被改动还是伪造。请让服务商直接向这里发送一个新请求：如果仍然失败，再重新复制密钥。
   *[computed] 请记录你的代码计算哈希所用的文本和密钥长度，与这里的签名原文和密钥比较；并确认摘要来自同一次投递。
}
advice-inexact = 这份副本可能不是被签名的原始字节。改动任何设置之前，请先在这里捕获请求，或把原始请求体存成文件再验证。
advice-secret-works = 请比较这两个请求：此请求在途中被改动、来自其他发送方或模式，或者是伪造的。
advice-key-works = 如果服务商启用了新密钥，请把它一并添加；否则此请求来自其他发送方或模式，或者是伪造的。
advice-not-genuine = 伪造者也能得到同样的匹配，因此这不能证明请求是真实的。如果发送方是你自己的，请让它按服务商的方式签名；否则请拒绝此请求。
advice-decoded-twice = 它被多做了一次 URL 解码；请使用收到时的原始请求，而不是日志或工具显示的内容，并且只解码一次。
advice-chunk-split = 请按字节收集各块，先拼接再解码，如 Buffer.concat。
advice-canonical = 该服务商把请求体中的值按自己的方式输出后再签名；请构造与 Hookloupe 所示完全一致的签名原文。
advice-rsa-hash = 密钥和文本都正确；请让发送方使用服务商规定的哈希算法，或选择使用此算法的服务商。
how-own-query = 略去查询字符串开头的字段
cause-own-query = 通知 URL 自带查询参数，而这些参数未被签名
cause-own-query-fix = 给网关一个不带查询参数的通知 URL，或在校验时排除你自己的参数。
