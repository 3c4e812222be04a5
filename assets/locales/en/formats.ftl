## Reading files

format-http = Raw HTTP
format-pasted = Headers and body
format-empty = There is no request in it.
format-unknown = The format is not one that Hookloupe reads: raw HTTP, a .http file, headers above a body, a cURL command, HAR, JSON from ngrok, webhook.site or Svix Play, an AWS Lambda, API Gateway or ALB event, or Hookloupe’s JSON Lines.
format-unknown-json = This JSON holds no request. If it is a webhook’s body, put the headers and an empty line above it. Hookloupe reads raw HTTP, .http files, headers above a body, cURL commands, HAR, JSON from ngrok, webhook.site and Svix Play, AWS Lambda, API Gateway and ALB events, and its own JSON Lines.
format-too-large = More than { $limit } would have to be read at once. Split the file, or use HAR or JSON Lines with smaller entries.
format-at-line = Line { $line }: { $cause }
format-at-entry = Entry { $entry }: { $cause }
format-file-not-allowed = The request names the file “{ $name }”, which is not read without your leave.
format-file-unreadable = The request names the file “{ $name }”, which cannot be read: { $cause }.
format-json-cut = The JSON ends too early. Copy or export it again.
format-json-broken = The JSON cannot be read: { $cause }.
format-not-a-request = This is not a request in any format that Hookloupe reads.
format-no-field = The field “{ $name }” is missing.
format-bad-headers = The headers or fields are not names with text values.
format-bad-time = “{ $time }” is not a time. Write it as 2026-09-30T11:37:48Z.
format-bad-base64 = The content should be base64, but is not.
format-newer = A newer Hookloupe wrote this. Update Hookloupe to read it.
format-not-http = This is a record of the kind “{ $kind }”, not an HTTP request.
format-stray-line = “{ $line }” stands among the headers but is not one. Write it as Name: value, or remove it.
format-many-headers = The request has more than { $limit } headers.
format-unset-variable = “{ $text }” uses a variable that the file does not set. Add a line @name = value above it.
format-endless-variable = The file’s variables are defined by each other without end.
format-open-quote = A quote in the cURL command is never closed. Copy the whole command again.
format-curl-no-url = The cURL command has no URL.
format-curl-no-value = The cURL option { $option } has no value.
format-curl-no-input = The cURL command takes its body from standard input, which is not part of the text.
format-curl-piped = The body comes from “{ $program }”, and commands are never run. Put the body in --data-raw.
format-curl-multipart = With --form, cURL makes up a new body on each run, so there are no bytes to import.
format-curl-config = With --config, the options are in another file. Put them in the command.

## Tunnels

tunnel-bad-file = { $file } does not describe a tunnel: { $cause }
tunnel-no-command = The command is empty.
tunnel-open-quote = A quote in the command is never closed.
tunnel-no-tls = { $name } passes on plain HTTP, and the receiver serves TLS. Turn the receiver’s TLS off: the tunnel brings its own.
tunnel-not-installed = { $name } is not installed, or not on the PATH. Get it from { $url }
tunnel-not-found = No program named { $name } is on the PATH.
tunnel-cannot-start = { $name } cannot be started: { $cause }.
tunnel-ended = { $name } ended ({ $status }).
public-not-https = This URL is not https.
public-private-host = This URL’s host is local, private or reserved.
