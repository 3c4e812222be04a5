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
   *[computed] 请在中间件修剪或转义之前从原始请求读取字段，并严格按签名原文拼接。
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
cause-key-mismatch-fix = 请使用服务商当前的公钥或证书，而不是你自己应用的；正式请求不要用沙箱的密钥。
cause-body-lost = 请求体丢失
cause-body-lost-fix = 请向服务商提供最终的 URL（协议、www 和末尾斜杠都要正确），以免发生重定向；如果请求是复制来的，请连同请求体一起复制。
cause-host-rewritten = 代理可能改写了 Host
cause-host-rewritten-fix = 请把端点的公网 URL 或 --url 设为服务商处登记的 URL，或让代理发送 X-Forwarded-Host 和 X-Forwarded-Proto。
cause-signature-other = 只有服务商的另一个签名
cause-signature-other-fix = 请连同全部请求头重新复制请求，并确认代理没有丢弃请求头。
advice-no-match = { $side ->
    [request] 仅凭一个签名无法区分密钥错误、请求体被改动还是伪造。请让服务商直接向这里发送一个新请求：如果仍然失败，再重新复制密钥。
   *[computed] 请记录你的代码所哈希的文本和密钥长度，与这里的签名原文和密钥比较；并确认摘要来自同一次投递。
}
advice-inexact = 这份副本可能不是被签名的原始字节。改动任何设置之前，请先在这里捕获请求，或把原始请求体存成文件再验证。
advice-secret-works = 请比较这两个请求：此请求在途中被改动、来自其他发送方或模式，或者是伪造的。
advice-key-works = 如果服务商启用了新密钥，请把它一并添加；否则此请求来自其他发送方或模式，或者是伪造的。
advice-not-genuine = 伪造者也能得到同样的匹配，因此这不能证明请求是真实的。如果发送方是你自己的，请让它按服务商的方式签名；否则请拒绝此请求。
advice-decoded-twice = 它被多做了一次 URL 解码；请使用收到时的原始请求，而不是日志或工具显示的内容，并且只解码一次。
advice-chunk-split = 请按字节收集各块，先拼接再解码，如 Buffer.concat。
advice-canonical = 该服务商把请求体中的值按自己的方式输出后再签名；请构造与 Hookloupe 所示完全一致的签名原文。
advice-rsa-hash = 密钥和文本都正确；请让发送方使用服务商规定的哈希算法，或选择使用此算法的服务商。
