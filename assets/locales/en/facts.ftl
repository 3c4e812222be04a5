## What is known of a provider, and what is Hookloupe's own choice

fact-not-known = Not known
fact-never-retries = It never retries
fact-success-not-known = Not known; Hookloupe takes any 2xx
fact-success-typed = { $rule }, with a Content-Type
fact-timeout-not-known = Not known; Hookloupe waits { $limit }
fact-tolerance-assumed = { $rule } (Hookloupe's own limit; the provider's is not known)
fact-id-with = { $id }, together with { $others }
retry-never = { $provider } never retries a delivery.
next-retries-not-known = { $provider } counts this as a failed delivery. Its retry schedule is not known.
next-not-known = Hookloupe counts this as a failed delivery. What { $provider } does next is not known.
timeout-not-known = That limit is Hookloupe's own; how long { $provider } waits is not known.
tolerance-not-known = That limit is Hookloupe's own; none is known for { $provider }.
card-old-assumed = { $age } old on arrival, Hookloupe's own limit { $limit }
card-ahead-assumed = { $age } ahead on arrival, Hookloupe's own limit { $limit }
card-probe = Signature probe
card-probe-reason = { $provider } signs these wrongly on purpose
explain-probe = This is marked as a probe, which { $provider } signs wrongly on purpose to see that it is refused. It says nothing about your key.
seen-slowest-no-limit = The slowest answer took { $elapsed }. How long { $provider } waits is not known.
refused-no-content-type = { $provider } does not count a reply with no Content-Type as a delivery.
file-place-if = A place with “if” cannot be signed, or hold a signature or a timestamp. Use a variant.
