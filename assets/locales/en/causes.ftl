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
