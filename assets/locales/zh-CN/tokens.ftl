algorithm-none = 无签名
card-unsigned = 不带签名
trouble-unsigned = 该服务商不做任何签名，任何人都可能发出此请求。处理之前请先向服务商的 API 核实。
form-key-sha1 = 取密钥的 SHA-1
form-key-nfkd = 转为 Unicode NFKD 形式
key-form-base64-pem = base64 编码的 PEM
signature-key-sha1 = 取其 SHA-1，20 字节
