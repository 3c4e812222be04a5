## What happened. $how is one of the how- clauses below.

found-request = The signature matches when { $how }.
found-request-too = With the other change, the signature matches when { $how }.
found-computed = Your code's digest comes out when { $how }.
found-computed-too = With the other change, your code's digest comes out when { $how }.
found-provider = The request is valid as one from { $provider }.
found-right = Your code's digest is the one that the sender signed with.
found-as-sent = Your code's digest is the one in the request, but Hookloupe's secret does not give it.
found-time-changed = The signature was made with the time { $value }, which is not the request's timestamp.
found-time-lost = The signature was made with the time { $value }, and the request has no timestamp.
found-nothing-request = None of { $count } variations of the secret, body, time, URL and scheme gives this signature.
found-nothing-computed = None of { $count } variations of the secret, body, time, URL and scheme gives your code's digest.
found-not-digest = This text holds no digest in hex or base64.
found-no-digests = This provider's scheme, { $algorithm }, has no digest that your code could compute.
found-same-digest = Your code computed the same digest as Hookloupe, so it is right to refuse this request.
found-api-key = The secret starts with { $prefix }, as an API key does.
found-other-prefix = Secrets of { $provider } start with { $prefix }, and this one does not.
found-masked = The secret holds asterisks or dots, as when a dashboard hides it.
found-truncated = The signature is only the first { $length } of the right one's { $whole } characters.
found-short = The signature has { $length } characters where { $whole } are expected.
found-time-milliseconds = The timestamp { $value } is the time of arrival in milliseconds, and { $provider } counts seconds.
found-time-seconds = The timestamp { $value } is the time of arrival in seconds, and { $provider } counts milliseconds.
found-time-offset = The timestamp is off by { $hours } h, which is the distance between two time zones.
found-time-clock = The last { $count } requests were all off by about { $offset }.
found-time-old = The request was signed { $offset } before it arrived, and the limit is { $limit }.
found-time-ahead = The request was signed { $offset } after it arrived, and the limit is { $limit }.
found-time-unreadable = The timestamp “{ $value }” is not a time as { $provider } writes it.

## Clauses that follow "when"

how-newline-removed = the body's final line break is removed
how-newline-added = a line break is added to the end of the body
how-crlf-added = CR and LF are added to the end of the body
how-empty-line-added = an empty line is added to the end of the body
how-trimmed = the white space around the body is removed
how-lines-lf = the body's lines end with LF
how-lines-crlf = the body's lines end with CRLF
how-lines-joined = the body's lines are joined
how-lines-spaced = the body's lines are joined with spaces
how-lines-restored = the body's line breaks are put back
how-base64-decoded = the body is decoded from base64
how-base64-encoded = the body is wrapped in base64
how-unpacked = the body is unpacked from gzip
how-empty = the body is empty
how-as-text = the text { $value } stands in for the body
how-unquoted = the body is taken out of the JSON string that holds it
how-bom-removed = the byte order mark is removed from the body
how-bom-added = a byte order mark comes before the body
how-as-ascii = the body is encoded as ASCII, with ? for other characters
how-ascii-only = all but ASCII is dropped from the body
how-as-latin1 = the body is encoded as Latin-1
how-as-1252 = the body is encoded as Windows-1252
how-as-1251 = the body is encoded as Windows-1251
how-as-gbk = the body is encoded as GBK
how-as-utf16 = the body is encoded as UTF-16
how-read-as-ascii = the body is read as ASCII
how-read-as-utf8 = the bytes of the body that are not UTF-8 are replaced
how-read-as-latin1 = the body is read as Latin-1 and encoded again as UTF-8
how-read-as-1252 = the body is read as Windows-1252 and encoded again as UTF-8
how-read-as-1251 = the body is read as Windows-1251 and encoded again as UTF-8
how-read-as-gbk = the body is read as GBK and encoded again as UTF-8
how-printed-by = the JSON is parsed and printed as by { $value }
how-printed-with = the JSON is printed again with { $value }
how-zeros-restored = the JSON is printed again with what a parser loses, such as the zero of 1.0
style-after-colon = a space after each colon
style-compact = no spaces
style-spaced = a space after each colon and comma
style-tabs = tabs for indents
style-indent = an indent of { $count }
style-integer-keys = integer keys first
style-sorted = keys sorted
style-unescaped = no needless escapes
style-slashes = slashes escaped
style-non-ascii = non-ASCII text escaped
style-html = HTML characters escaped
style-numbers = numbers rewritten
style-arrays = empty objects as arrays
how-not-canonical = the raw body is signed in place of the provider's own form of it
how-form-by = the form is decoded and built again as by { $value }
how-form-spaces = the form's spaces are written as { $value }
how-form-other = the form is built again with other percent-encoding
how-form-decoded = the form is percent-decoded
how-form-value = the value of the form's one field stands in for the body
how-form-as-json = the form's fields are printed as JSON
how-secret-ends = the secret ends with { $value }
how-secret-starts = the secret starts with { $value }
how-secret-padded = the secret has white space on each side
how-secret-cleaned = the white space and invisible characters are taken out of the secret
how-secret-quoted = the secret is wrapped in { $value }
how-secret-unquoted = the quotes around the secret are removed
how-prefix-dropped = { $value } is dropped from the start of the secret
how-prefix-added = { $value } is put before the secret
how-prefix-decoded = the secret is decoded from base64 with its prefix still on
how-name-dropped = the variable's name is dropped from the start of the secret
how-start-dropped = the start of the secret is dropped, through an underscore
how-key-as-string = the decoded key is turned into a string
how-key-text = the key is the secret's text, not decoded
how-key-tail = the key is the secret's text after its prefix, not decoded
how-key-base64 = the key is decoded from the secret as base64
how-key-hex = the key is decoded from the secret as hex
how-key-in-base64 = the key is the secret encoded as base64
how-key-in-hex = the key is the secret encoded as hex
how-key-hashed = the key is the SHA-256 of the secret
how-key-hashed-hex = the key is the SHA-256 of the secret, as hex text
how-secret-endpoint = the secret of the endpoint “{ $value }” is used
how-secret-target = the secret of the target “{ $value }” is used
how-time-dropped = the timestamp is left out of the signed text
how-body-alone = the body alone is signed, without the timestamp
how-time-empty = the timestamp in the signed text is empty
how-time-word = “{ $value }” is signed in place of the timestamp
how-time-milliseconds = the time is signed in milliseconds, as { $value }
how-time-seconds = the time is signed in seconds, as { $value }
how-time-as = the time is signed as { $value }
how-time-own = a clock's time, { $value }, is signed in place of the request's timestamp
how-url = the URL is { $value }
how-scheme = the scheme of { $value } is used
how-layout = the signed text is { $value }
how-hmac = HMAC-{ $value } is used
how-plain-hash = the text is hashed with plain { $value }, with no HMAC key
how-key-before = the secret and then the text are hashed with plain { $value }, not with HMAC
how-key-after = the text and then the secret are hashed with plain { $value }, not with HMAC
how-swapped = the key and the text change places in HMAC-{ $value }
how-in-hex = the digest is written in hex
how-in-capital-hex = the digest is written in hex with capital letters
how-in-base64 = the digest is written in base64
how-in-base64url = the digest is written in base64 for URLs
how-in-base64-of-hex = the digest's hex text is encoded as base64
how-other-padding = the digest's base64 is padded differently
how-other-framing = the text around the digest is ignored

## Each cause in a few words, and its fix

cause-body-reserialized = { $side ->
    [request] The body was reformatted after it was signed
   *[computed] Your code signs reformatted JSON
}
cause-body-reserialized-fix = { $side ->
    [request] Something between the sender and here parses the JSON and writes it again; have it pass the raw bytes on.
   *[computed] Hash the raw bytes of the body, before any JSON parser sees them.
}
cause-body-line-endings = { $side ->
    [request] The body's line endings changed after it was signed
   *[computed] Your code changes the body's line endings
}
cause-body-line-endings-fix = { $side ->
    [request] An editor, a paste or a relay did this; move the body as a file of bytes.
   *[computed] Read the body as bytes in one piece, not line by line or in text mode.
}
cause-body-trailing-newline = { $side ->
    [request] The end of the body changed after it was signed
   *[computed] Your code changes the end of the body
}
cause-body-trailing-newline-fix = { $side ->
    [request] Editors and echo add a final line break and shells drop it; send the exact bytes, as curl --data-binary does.
   *[computed] Hash the body as it came, with nothing trimmed or appended.
}
cause-body-charset = { $side ->
    [request] The body was signed in another character set
   *[computed] Your code hashes the body in another character set
}
cause-body-charset-fix = { $side ->
    [request] Have the sender and every relay keep the body as UTF-8 bytes.
   *[computed] Hash the body's bytes without turning them into a string, or name UTF-8 in both directions.
}
cause-body-empty = { $side ->
    [request] The sender signed an empty body
   *[computed] Your code hashes an empty body
}
cause-body-empty-fix = { $side ->
    [request] Have the sender sign after it has written the body.
   *[computed] A parser has already read the stream; take the raw body before it runs, or have it keep a copy.
}
cause-body-not-raw = { $side ->
    [request] The sender signed something other than the body's bytes
   *[computed] Your code hashes something other than the body's bytes
}
cause-body-not-raw-fix = { $side ->
    [request] Have the sender sign exactly the bytes that it sends.
   *[computed] Pass the raw bytes to the hash, not a parsed object or its string form.
}
cause-body-base64 = { $side ->
    [request] A gateway changed the body's base64 wrapping
   *[computed] Your code hashes the body with other base64 wrapping
}
cause-body-base64-fix = Decode the body exactly when the gateway says that it wrapped it, as isBase64Encoded does on AWS.
cause-form-reencoded = { $side ->
    [request] The form was rebuilt after it was signed
   *[computed] Your code signs a rebuilt form
}
cause-form-reencoded-fix = { $side ->
    [request] Something between the sender and here decodes the form and encodes it again; have it pass the raw bytes on.
   *[computed] Hash the raw bytes of the body, before any form parser sees them.
}
cause-secret-whitespace = { $side ->
    [request] The secrets differ by white space
   *[computed] Your code's secret differs by white space
}
cause-secret-whitespace-fix = Remove it from the copy of the secret that has it; echo and editors add a line break to files and variables.
cause-secret-quoted = { $side ->
    [request] The secrets differ by quotes
   *[computed] Your code's secret differs by quotes
}
cause-secret-quoted-fix = Remove them from the copy of the secret that has them; docker --env-file and Windows set keep quotes as part of the value.
cause-secret-prefix = { $side ->
    [request] The secrets differ by a prefix
   *[computed] Your code treats the secret's prefix differently
}
cause-secret-prefix-fix = { $side ->
    [request] Use the whole secret on both sides, exactly as the provider shows it.
   *[computed] Give your code the whole secret, and drop its prefix only where the provider says so.
}
cause-secret-decoding = { $side ->
    [request] The sender makes its key from the secret in another way
   *[computed] Your code makes its key from the secret in another way
}
cause-secret-decoding-fix = Some providers use the secret as text and others decode it; make the key as this provider does.
cause-secret-other = { $side ->
    [request] It was signed with another of your secrets
   *[computed] Your code uses another of your secrets
}
cause-secret-other-fix = { $side ->
    [request] Give this endpoint that secret, or point the sender at the endpoint that has it.
   *[computed] Give your code the secret of this endpoint; test and live secrets are easily swapped.
}
cause-timestamp-omitted = { $side ->
    [request] The sender left the timestamp out
   *[computed] Your code leaves the timestamp out
}
cause-timestamp-omitted-fix = Put the request's timestamp in the signed text, and check the name that it is read under.
cause-timestamp-unit = { $side ->
    [request] The time is in another unit
   *[computed] Your code converts the timestamp
}
cause-timestamp-unit-fix = { $side ->
    [request] Have the sender write the time in the provider's unit, and sign that same text.
   *[computed] Sign the timestamp as the text that came in the request, without parsing it.
}
cause-timestamp-current = Your code signs its own clock
cause-timestamp-current-fix = Sign the timestamp that came in the request, and use the clock only to judge its age.
cause-algorithm = { $side ->
    [request] The sender used another algorithm
   *[computed] Your code uses another algorithm
}
cause-algorithm-fix = Use the provider's algorithm, with the secret as its key.
cause-digest-encoding = { $side ->
    [request] The signature is written in another way
   *[computed] Your code writes the digest in another way
}
cause-digest-encoding-fix = { $side ->
    [request] Have the sender write it exactly as the provider does, since handlers compare it as text.
   *[computed] Encode the digest as the provider does, or decode both and compare the bytes.
}
cause-other-scheme = { $side ->
    [request] It was signed by another scheme
   *[computed] Your code follows another scheme
}
cause-other-scheme-fix = { $side ->
    [request] Choose the provider that really sends it, or correct the sender.
   *[computed] Build the signed text and the key as this provider does; a library made for another will not fit, even with the same header names.
}
cause-url-mismatch = { $side ->
    [request] It was signed for another URL
   *[computed] Your code signs another URL
}
cause-url-mismatch-fix = { $side ->
    [request] Set the endpoint's public URL, or --url, to exactly the URL that the provider has.
   *[computed] Sign the URL exactly as the provider has it, not the one that your app sees behind its proxy.
}
cause-comparison = Your digest is right, so the comparison is wrong
cause-comparison-fix = Check the header's name and its case, that both sides have or lack the prefix, that both are text or both bytes, and then the check of the time.
cause-no-match = No cause found
cause-no-digest = Nothing to compare
cause-no-digest-fix = Give the secret, and paste the value that your code compares with the signature.
cause-secret-wrong-kind = This may not be the signing secret
cause-secret-wrong-kind-fix = Copy the whole signing secret from the provider's webhook settings.
cause-signature-truncated = The signature is cut short
cause-signature-truncated-fix = Copy it again in full; logs and consoles shorten long values.
cause-same-digest = Your code agrees with Hookloupe
cause-same-digest-fix = Look for the fault in the request or in the secret that both of you use.
cause-canonical = The body is not put in the provider's form before it is signed
cause-timestamp-changed = The timestamp was changed or lost after signing
cause-timestamp-changed-fix = Refuse this request; a relay may have rewritten it, or someone is replaying an old one.
cause-timestamp-offset = Local time was taken for UTC
cause-timestamp-offset-fix = Check the time zone of this computer and of the sender; Unix time has none.
cause-timestamp-clock = A clock is wrong
cause-timestamp-clock-fix = Set this computer's clock from the network; virtual machines and WSL drift during sleep.
cause-timestamp-late = The timestamp is outside the limit
cause-timestamp-late-fix = A saved request needs a new timestamp and signature before it is sent again; if this one is new, check both clocks.
cause-timestamp-unreadable = The timestamp cannot be read
cause-timestamp-unreadable-fix = Have the sender write it as the provider does; a handler should refuse this request.

## The Signature tab

signature-missing = { $provider } puts its signature in { $place }, and this request has none.
signature-no-provider = No provider was recognised
signature-no-provider-hint = Choose one for this endpoint, or describe your own, to see what is signed.
signature-searching = Looking for the cause…
signature-signed-text = Signed text
signature-copy-text = Copy the signed text
signature-method = Method
signature-key = Key
signature-received = Received
signature-computed = Computed
signature-key-whole = the whole secret, { $bytes } bytes
signature-key-text = as text, { $bytes } bytes
signature-key-base64 = decoded from base64, { $bytes } bytes
signature-key-hex = decoded from hex, { $bytes } bytes
signature-key-hashed = its SHA-256, { $bytes } bytes
signature-key-public = the provider's public key
signature-key-of = { $key } (secret { $number } of { $count })
signature-show-difference = Show the difference
signature-hide-difference = Hide the difference
signature-as-it-is = As it is here
signature-as-it-matches = As it matches
signature-fix-secret = Correct the saved secret
signature-add-secret = Add it to this endpoint
signature-fix-provider = Use { $provider } for this endpoint
signature-fix-url = Make it the endpoint's public URL
signature-own-code = Does your own code disagree?
signature-own-code-hint = Paste the digest that it computed for this request, to find what it did differently.
signature-own-digest = Your code's digest
signature-own-digest-hint = Digest, hex or base64
found-right-other = Your code's digest is right: it is the signature in { $header }.
found-rarer-left-out = The rarer ones were left out, to keep the search short.
found-key-right = The signature was made with this public key's private half, but over another text. The key is right, so the text changed.
found-key-wrong = The signature does not open under this public key, whatever the text. It was made with another key, or was damaged or made up.
found-serial-named = { $header } names the key { $named }.
found-serial-same = { $header } does name this certificate.
found-serial-differs = The serial number differs too: { $header } names { $named }, and the certificate here is { $saved }.
found-secret-works = The same secret verifies request { $id } of this endpoint.
found-replaced-characters = The body holds U+FFFD, which a decoder leaves for a character that was split between chunks or read in the wrong character set.
found-url-signed = This provider signs the URL, which was taken to be { $url }.
found-inner-host = This provider signs the URL, which was taken to be { $url }. That host cannot be reached from the internet.
found-body-lost = This provider signs the body, and the body is empty.
found-body-redirected = This provider signs the body, and this is a GET with no body, as a POST is after a 301 or 302 redirect.
found-other-signature = The request has { $other } ({ $algorithm }), but the verdict needs { $wanted }.
found-other-matches = The one that it has matches.
how-values-unescaped = HTML entities such as &quot; are decoded in the fields' values
how-values-escaped = the fields' values are escaped for HTML
how-values-decoded = the fields' values are URL-decoded once more
how-values-undecoded = the fields' values are taken as they are written, without URL-decoding
how-values-plus = the spaces in the fields' values are written as +
how-values-slashed = the quotes in the fields' values get backslashes, as in WordPress
how-values-unslashed = the backslashes before quotes are taken out of the fields' values
how-values-lf = the lines in the fields' values end with LF
how-values-crlf = the lines in the fields' values end with CRLF
how-values-as-gbk = the fields' values are turned from UTF-8 into GBK
how-values-from-gbk = the fields' values are turned from GBK into UTF-8
how-values-as-1251 = the fields' values are turned from UTF-8 into Windows-1251
how-values-from-1251 = the fields' values are turned from Windows-1251 into UTF-8
how-values-as-latin1 = the fields' values are turned from UTF-8 into Latin-1
how-values-from-latin1 = the fields' values are turned from Latin-1 into UTF-8
how-values-trimmed = the white space around each field's value is removed
how-values-laravel = each string is trimmed and empty ones become null, as in Laravel
how-values-null = an empty value is written as a word such as null
how-values-python = true, false and null are written as True, False and None
how-values-php = true is written as 1, and false as nothing, as in PHP
how-values-nested = a nested value is written as [object Object] or Array
how-value-padded = a space that was trimmed is put back in the field { $value }
how-values-unencoded = the fields' values are not URL-encoded in the signed text
how-values-encoded = the fields' values are URL-encoded by another rule than the provider's
how-query-merged = the query's fields are added to the body's
how-empty-dropped = empty fields are left out
how-empty-kept = empty fields are signed too
how-fields-unsorted = the fields keep the order in which they came
how-fields-by-name = the fields are sorted by name, capitals first
how-fields-any-case = the fields are sorted by name, whatever its case
how-nested-kept = nested values are signed too, as JSON
how-body-as-fields = the parsed body is signed as if it were a form
how-chunk-split = the body is decoded chunk by chunk, and a chunk ends inside a character, at byte { $value }
how-secret-empty = the secret is empty
how-secret-word = the secret is the word “{ $value }”
how-secret-cut = the secret loses a part at { $value }
how-in-parted-hex = the digest is written in hex with dashes or colons, as by BitConverter.ToString
how-in-short-hex = the digest is written in hex without two digits for each byte, as by BigInteger.toString(16) or Integer.toHexString
how-plus-as-space = the spaces in the digest's base64 are read as +
how-rsa-hash = RSA is used with { $value }
style-batch = CRLF after each event and at the end
style-hash-map = keys in the order of a Java HashMap
style-no-nulls = nulls left out
style-dates = dates rewritten as in .NET
cause-fields-changed = { $side ->
    [request] The fields are not as they were signed
   *[computed] Your code changes the fields before it checks them
}
cause-fields-changed-fix = { $side ->
    [request] Take the request from before any framework, filter or log has handled its fields.
   *[computed] Read the fields from the raw request, before any middleware trims or escapes them, and join them exactly as in the signed text.
}
cause-query-merged = { $side ->
    [request] The query's fields were signed with the body's
   *[computed] Your code mixes the query's fields with the body's
}
cause-query-merged-fix = Use only the body's fields, such as $request->post() in place of $request->all(), or $_POST in place of $_REQUEST.
cause-secret-unset = { $side ->
    [request] It was signed without a secret
   *[computed] Your code has no secret
}
cause-secret-unset-fix = Check the variable's name and that it is loaded before it is read, and refuse to start without it; until then anyone can forge a request.
cause-secret-cut = { $side ->
    [request] The sender has only a part of the secret
   *[computed] Your code has only a part of the secret
}
cause-secret-cut-fix = Environment files, Compose and shells take # for a comment and $ for a variable; put the secret in single quotes, or choose one without them.
cause-text-changed = The key is right, but the text is not the signed one
cause-text-changed-fix = Keep the key. Check the bytes as they arrived, not a log or a parsed copy; if these are they, the request was altered, so refuse it.
cause-key-mismatch = The signature is not from this key
cause-key-mismatch-fix = Use the provider's current public key or certificate, not your own application's, and not the sandbox's for live requests.
cause-body-lost = The body is missing
cause-body-lost-fix = Give the provider the final URL, with the right scheme, www and last slash, so that nothing redirects it; if you copied this request, copy its body too.
cause-host-rewritten = A proxy may have rewritten Host
cause-host-rewritten-fix = Set the endpoint's public URL, or --url, to the URL that the provider has, or have the proxy send X-Forwarded-Host and X-Forwarded-Proto.
cause-signature-other = Only the provider's other signature is here
cause-signature-other-fix = Copy the request again with all its headers, and check that no proxy drops one.
advice-no-match = { $side ->
    [request] One signature cannot tell a wrong secret from a changed body or a forgery. Have the provider send a new request straight here: if that fails too, copy the secret again.
   *[computed] Log the text that your code hashes and its secret's length, and compare them with the signed text and the key here; check too that the digest is from this very delivery.
}
advice-inexact = This copy may not have the bytes that were signed. Capture the request here, or save its raw body to a file, and check that before you change any setting.
advice-secret-works = Compare the two requests: this one was changed on the way, comes from another sender or mode, or is forged.
advice-key-works = If the provider has a new key, add it beside this one; else the request is from another sender or mode, or is forged.
advice-not-genuine = A forger could get the same match, so it does not show that the request is genuine. If the sender is yours, have it sign as the provider does; else refuse the request.
advice-decoded-twice = It was URL-decoded once too often; take the request as it arrived, not as a log or a tool shows it, and decode it once.
advice-chunk-split = Collect the chunks as bytes and join them before any decoding, as Buffer.concat does.
advice-canonical = This provider signs the body's values, printed in its own way; build exactly the signed text that Hookloupe shows.
advice-rsa-hash = The key and the text are right; have the sender use the provider's hash, or choose the provider that signs with this one.
how-own-query = the query's first fields are left out
cause-own-query = The notify URL has a query of its own, which is not signed
cause-own-query-fix = Give the gateway a notify URL with no query, or leave your own parameters out of the check.
