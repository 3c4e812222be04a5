tls-bad-authority = 无法加载受信任的证书：{ $cause }。
send-type-assumed = 请求体未指明事件类型，因此 { $header } 将以“{ $kind }”发送。请用 --type 选择类型。
send-other-action = 类型“{ $kind }”与请求体不符，请求体中的动作是“{ $action }”。请给出不带动作的类型，或修改请求体。
export-about-powershell = 适用于 PowerShell 的 cURL 命令，按原样发送字节。
command-value-not-text = cmd 会把 { $name } 的值当作命令的一部分。请改为在脚本中读取该变量

## Why TLS failed. Each follows a colon.

tls-not-tls = 对方发送的不是 TLS 数据
tls-incompatible = 双方没有共同的 TLS 版本或加密套件
tls-protocol = 对方违反了 TLS 协议
tls-alert = 对方以 TLS 警报 { $number } 终止了连接
tls-certificate-refused = 对方拒绝了证书
tls-expired = 证书已过期
tls-not-yet-valid = 证书尚未生效
tls-other-host = 证书的 subjectAltName 中没有此主机
tls-other-purpose = 证书不适用于服务器
tls-revoked = 证书已被吊销
tls-malformed = 证书格式有误
tls-bad-signature = 证书上的签名或用其私钥生成的签名有误
tls-algorithm = 不支持证书的签名算法
tls-unfit = 证书或其证书链不符合服务器证书的规则
