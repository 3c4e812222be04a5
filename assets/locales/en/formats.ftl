## Reading files

format-http = Raw HTTP
format-pasted = Headers and body
format-empty = There is no request in it.
format-too-large = More than { $limit } would have to be read at once. Split the file, or use HAR or JSON Lines with smaller entries.
format-at-line = Line { $line }: { $cause }
format-at-entry = Entry { $entry }: { $cause }
format-file-not-allowed = The request names the file “{ $name }”, which is not read without your permission.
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
public-not-https = The public URL is not https.
public-private-host = The public URL’s host is local, private or reserved.
public-refused = { $problem } Providers such as { $providers } deliver only to public https addresses.
tunnel-unknown = No tunnel is named “{ $name }”. These are known: { $known }.
tunnel-ready = Public URL: { $url }
tunnel-changed = The public URL changed to { $url } (it was { $previous }). Update it with your providers.
tunnel-dropped = { $cause } Starting it again in { $pause }.

## The public URL in the window

public-get = Get public URL…
public-title = Public URL
public-intro = A tunnel program on this computer passes requests from the internet to the receiver. While it runs, anyone who knows the URL can send to it.
public-installed = Installed
public-missing = Not installed
public-own = My own command
public-typed = A tunnel that I run myself
public-install = Install { $name } so that it is on the PATH, then check again.
public-check-again = Check again
public-command = Command
public-command-hint = {"{"}port{"}"}, {"{"}host{"}"} and {"{"}url{"}"} stand for the receiver’s. No shell runs the command.
public-url = URL
public-url-optional = Leave it empty if the command prints its URL.
public-url-hint = Point the tunnel at { $local }. Schemes that sign the URL are then checked against this one.
public-start = Start tunnel
public-use = Use this URL
public-stop = Stop tunnel
public-forget = Stop using this URL
public-close = Close
public-no-receiver = The receiver is not listening.
public-busy = The last tunnel is still stopping.
public-starting = Connecting…
public-reconnecting = Reconnecting…
public-failed = Tunnel failed
public-ready = Public
public-register = Give this URL to the provider:
public-register-several = Give each provider the URL of its endpoint:
public-copy = Copy public URL
public-copy-endpoint = Copy the URL of { $name }
public-log = Log
public-log-empty = The program has printed nothing yet.
public-see-log = { $cause } Its log may say why.

## Import

import-unreadable = It cannot be read: { $cause }.
import-added = { $format }: { $count ->
        [0] nothing added
        [one] 1 capture added
       *[other] { $count } captures added
    }
import-known = { $count } imported before
import-broken = { $count } unreadable
import-more-problems = … and { $count } more.
import-inexact = { $count ->
        [one] The source may not hold this request’s exact bytes.
       *[other] The source may not hold the exact bytes of { $count } requests.
    } If a signature fails, its diagnosis looks for the repair.
import-untimed = { $count ->
        [one] No time of arrival is on record, so freshness is unknown.
       *[other] { $count } requests have no time of arrival on record, so their freshness is unknown.
    }
import-title = Import requests
import-text = Text to import
import-text-hint = Paste a request here
import-long-text = { $size } of pasted text
import-clear = Clear
import-file = File to import
import-or-file = Or choose a file, or drop files on the window
import-pasted = Pasted text
import-now = Import
import-nothing = Paste a request or choose a file.
import-running = Importing…
import-progress = Importing… (MiB)
import-cancelled = The import was cancelled. Importing the file again adds the rest.
import-no-room = The import’s working copy cannot be kept in the data folder: { $cause }.
import-done = Done
import-drop = Drop to import
import-ask-files = The request takes its content from files on this computer. Read them only if you trust where it came from.
import-read-files = Read these files and import

## Export

export-stripped = Credentials were left out of { $count ->
        [one] 1 request
       *[other] { $count } requests
    }.
export-passed-over = { $count ->
        [one] 1 capture is
       *[other] { $count } captures are
    } not HTTP; only JSON Lines can hold that.
export-cancelled = The export was cancelled.
export-no-provider = It has no provider, so it cannot be signed.
export-title = Export captures
export-count = { $count ->
        [0] No capture matches.
        [one] 1 capture
       *[other] { $count } captures
    }
export-what = Captures
export-format = Format
export-about-jsonl = Lossless, with times and notes. For a teammate or a test fixture.
export-about-har = For browsers and proxies, with the replies.
export-about-curl = Bash commands that send the exact bytes.
export-about-http = As on the wire, one message after another.
export-signature = Signature
export-as-captured = As captured
export-afresh = Signed afresh
export-afresh-hint = Signed now, so it stays fresh for as long as the provider’s tolerance. The secret is not in the export.
export-to = Addressed to
export-to-hint = Where it came to, or a URL or a target’s name
export-credentials = Include credential headers and secrets
export-file = File
export-file-name = File to write
export-save = Save
export-replace = Replace
export-exists = That file exists.
export-no-file = Choose a file.
export-copy = Copy
export-too-long = More than { $limit } is too much for the clipboard. Save it to a file.
export-not-text = A body is not text, so the clipboard would change it. Save it to a file, or copy it as cURL.
export-running = Exporting…
export-saved = Saved { $count ->
        [one] 1 capture
       *[other] { $count } captures
    } to { $path }.
export-copied = Copied { $count ->
        [one] 1 capture
       *[other] { $count } captures
    } as { $format }.
