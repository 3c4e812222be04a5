filter-bad-number = “{ $term }”后必须紧跟一个数字，如 100 或 19.99。
filter-lone-or = OR 的两侧都需要条件。如需搜索这个词，请加上引号。
filter-open-bracket = 括号未闭合。
filter-stray-bracket = 这个括号没有对应的左括号。
filter-empty-brackets = 括号内没有条件。
filter-too-deep = 括号最多嵌套 { $limit } 层。
filter-key-order = 商户的订单号
filter-key-amount = 以主单位计的金额，也可用 <、<= 和 >=
filter-key-currency = 币种代码，如 USD
filter-key-header = 请求头，如 header:X-Id=7
filter-key-query = 查询参数，如 query:page=2
hint-or = 只有大写的 OR 表示“或”。这个词会按文本搜索。
hint-and = 空格已表示“且”。这个词会按文本搜索。
hint-spaces = 运算符两侧不能有空格。
hint-colon = 字段与值之间应使用 =，而不是冒号。
hint-key = 对应的筛选项是“{ $key }:”。
hint-not-equal = 不支持 !=。在条件前加 - 表示取反。
hint-no-field = 最近的请求中没有字段 { $field }。
hint-no-amount = 最近的请求都没有由服务商文件给出的金额。
hint-value = 最近的请求中，这个值的写法不同。
fact-order = 订单
fact-amount = 金额
fact-amount-minor = { $place }（最小货币单位）
fact-amount-hundredths = { $place }（以百分之一计）
fact-amount-currency = { $amount }；币种：{ $currency }
