## What is known of a provider, and what is Hookloupe's own choice

fact-not-known = 未知
fact-never-retries = 从不重试
fact-success-not-known = 未知；Hookloupe 接受任意 2xx
fact-success-typed = { $rule }，且带有 Content-Type
fact-timeout-not-known = 未知；Hookloupe 等待 { $limit }
fact-tolerance-assumed = { $rule }（Hookloupe 自定的上限；服务商的上限未知）
fact-id-with = { $id }，连同 { $others }
retry-never = { $provider } 从不重试投递。
next-retries-not-known = { $provider } 会将其视为投递失败。其重试策略未知。
next-not-known = Hookloupe 将其视为投递失败。{ $provider } 接下来如何处理未知。
timeout-not-known = 该上限由 Hookloupe 自定；{ $provider } 的等待时长未知。
tolerance-not-known = 该上限由 Hookloupe 自定；{ $provider } 的上限未知。
card-old-assumed = 到达时已过 { $age }，Hookloupe 自定上限 { $limit }
card-ahead-assumed = 到达时超前 { $age }，Hookloupe 自定上限 { $limit }
card-probe = 签名探测
card-probe-reason = { $provider } 故意使用错误的签名
explain-probe = 此请求被标记为探测请求：{ $provider } 故意使用错误的签名，以确认它会被拒绝。这与你的密钥无关。
seen-slowest-no-limit = 最慢的响应耗时 { $elapsed }。{ $provider } 的等待时长未知。
refused-no-content-type = { $provider } 不会把没有 Content-Type 的响应视为投递成功。
file-place-if = 带“if”的位置不能参与签名，也不能存放签名或时间戳。请改用变体。
