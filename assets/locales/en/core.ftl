unit-milliseconds = { $count } ms
unit-seconds = { $count } s
unit-minutes = { $count } min
unit-hours = { $count } h
unit-days = { $count } d
unit-years = { $count } y

## Requests

head-unreadable = This is not an HTTP/1 request: { $cause }.
head-incomplete = The request ends before the empty line that closes its headers.
head-line-break = { $name } holds a line break, which would start another header.
head-bad-name = “{ $name }” cannot be a header name. Use letters, digits and hyphens.

## Body fields

path-unreadable = “{ $path }” is not a field path. Write it as data.amount or items[0].id.
edit-unreadable = “{ $edit }” is not an edit. Write PATH=TEXT or PATH:=JSON.
edit-bad-json = The value for { $path } is not JSON: { $cause }.
edit-no-field = The body has no field { $path }.

## URLs

url-not-web = “{ $url }” is not a URL. Start it with http:// or https://.
url-unreadable = “{ $url }” is not a URL: { $cause }.
url-credentials = The URL holds a login. Leave it out, and give the target an Authorization header.

## Requests that were turned away

refusal-body-size = The body is larger than the limit of { $limit }, so it was not kept. The limit is a setting.
refusal-head-size = The headers are too long or too many.
refusal-malformed = The request is not valid HTTP/1: { $cause }.
refusal-tls = The sender started TLS on a plain HTTP port. Use http:// in its URL, or give the receiver a certificate.
refusal-tls-failed = TLS with the sender failed: { $cause }. It may not trust the certificate, or its URL may start with http://.
refusal-stalled = The sender stopped in the middle of the request.
refusal-cut-short = The sender closed the connection before the request was complete.
refusal-busy = Too many large bodies were arriving at once.

## Sending

failure-name = The name { $host } was not found. Check its spelling and your network.
failure-refused = { $server } refused the connection. Check that the app is running on that port.
failure-connect = { $server } could not be reached: { $cause }.
failure-connect-timeout = { $server } did not accept the connection within { $limit }.
failure-proxy = The proxy { $proxy } did not pass the request on: { $cause }. NO_PROXY lists hosts to reach directly.
failure-proxy-kind = only http:// proxies are supported
failure-untrusted = The TLS certificate of { $server } is not from an authority that this computer trusts. For a private authority, give its CA certificate.
failure-certificate = The TLS certificate of { $server } was refused: { $cause }.
failure-tls = TLS with { $server } failed: { $cause }. If the app speaks plain HTTP, use http://.
failure-timeout = The request timed out: no complete reply came within { $limit }.
failure-closed = The app closed the connection before it finished its reply.
failure-not-http = The reply is not HTTP/1: { $cause }. If the app speaks TLS, use https://.
failure-endless = The app answered { $status }, but its reply ran past the limit of { $limit } and was dropped.
failure-loop = Forwarding leads back to this receiver, so the request was not passed on again.
failure-interrupted = Hookloupe stopped before the reply came. The app may have received the request.
failure-cancelled = Cancelled before the reply came. The app may have received the request.

## Certificates

tls-no-certificate = { $path } gives no certificate in PEM form
tls-no-key = { $path } cannot be read, or holds no unencrypted private key in PEM form.
tls-key-mismatch = The key does not go with the certificate

## Filters

filter-too-long = A filter can be at most { $limit } bytes long.
filter-open-quote = This quote is never closed.
filter-near-key = There is no filter “{ $key }:”. Write “{ $meant }:”, or put the word in quotes to search for it.
filter-no-value = “{ $key }:” needs a value right after the colon.
filter-bad-is = There is no “is:{ $value }”. Choose from { $known }.
filter-bad-status = “{ $value }” is not a status. Write it as 500 or 5xx.
filter-bad-time = “{ $value }” is not a time. Write it as 10m, 2h, 2027-01-31 or 2027-01-31T14:30.
refusal-method = Webhooks do not come as { $method }, so it was not forwarded. Forwarding everything is an option of the endpoint.
refusal-browser = It came from a web page and has no valid signature, so it was not forwarded. Forwarding everything is an option of the endpoint.
refusal-unsigned = The endpoint has a secret and the request has no signature of a known provider, so it was not forwarded. Forwarding everything is an option of the endpoint.
refusal-dot-path = The path has a “..” in it, which could reach other parts of the app, so it was not forwarded.
edit-no-room = The field { $path } cannot be added: what would hold it is not an object, or the index leaves a gap.
