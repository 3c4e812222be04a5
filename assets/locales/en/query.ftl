filter-bad-number = “{ $term }” needs a number right after it, such as 100 or 19.99.
filter-lone-or = OR needs a term on each side. Put it in quotes to search for it.
filter-open-bracket = This bracket is never closed.
filter-stray-bracket = This bracket closes nothing.
filter-empty-brackets = These brackets hold no term.
filter-too-deep = Brackets can be nested at most { $limit } deep.
filter-key-order = the shop's own order id
filter-key-amount = in major units; also <, <= and >=
filter-key-currency = a code such as USD
filter-key-header = a header, as header:X-Id=7
filter-key-query = a query parameter, as query:page=2
hint-or = Only OR in capitals joins alternatives. This is searched for as text.
hint-and = A space already means “and”. This is searched for as text.
hint-spaces = An operator takes no spaces around it.
hint-colon = A field takes = before its value, not a colon.
hint-key = The filter for this is “{ $key }:”.
hint-not-equal = There is no !=. A leading - negates a term.
hint-no-field = No recent capture has the field { $field }.
hint-no-amount = No recent capture has an amount from its provider's file.
hint-value = Recent captures write this value differently.
fact-order = Order
fact-amount = Amount
fact-amount-minor = { $place } in minor units
fact-amount-hundredths = { $place } in hundredths
fact-amount-currency = { $amount }; currency: { $currency }
