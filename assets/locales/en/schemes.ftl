## Places in a request

place-header = the header { $name }
place-query = the query parameter { $name }
place-field = the body field { $name }
algorithm-token = Shared token

## Mistakes in a provider file

file-problem = { $file }, line { $line }: { $message }
file-bad-word = “{ $word }” is not one of { $known }.
file-bad-part = There is no part “{ $part }”. Choose from { $known }, form-pairs, param:NAME, or a place such as header:X-Id.
file-unbalanced = A bracket in “{ $text }” has no partner. Write a bracket twice to mean the character itself.
file-bad-status = “{ $status }” is not a status. Write it as 200, 2xx or 200-302.
file-lacks-key = This table needs the key “{ $key }”.
file-signs-nothing = The signed text has no part, so every request would have the same signature. Write a part in braces, as in {"{"}body{"}"}.
file-hash-without-secret = A plain hash needs {"{"}secret{"}"} in the signed text, or anyone could make it.
file-no-timestamp = The signed text has {"{"}timestamp{"}"}, but the scheme does not say where the timestamp is.
file-timestamp-unsigned = The timestamp is not in the signed text, so it would prove nothing. Sign it or leave it out.
file-signs-itself = A signature inside the body cannot cover the whole body. Sign fields, or a canonical form.
file-each-not-items = “each” must name the items of an array, as in json:events[].
file-reply-leaks = A handshake’s reply goes to anyone who asks, so it cannot hold a secret or a parameter.

## Why a signature was not compared

trouble-no-secret = There is no secret to check the signature with.
trouble-key-not-base64 = The secret is not base64, as this provider’s secrets are. Copy it again, whole.
trouble-key-not-hex = The secret is not an even number of hex digits, as this provider’s keys are. Copy it again, whole.
trouble-key-empty = The secret has nothing after its prefix. Copy it again, whole.
trouble-key-is-pem = The secret is a key in PEM, and this provider signs with a shared secret.
trouble-not-public-key = The secret is not a public key for { $algorithm }. Give the provider’s public key or certificate, in PEM, base64 or hex.
trouble-not-private-key = The secret is not a private key for { $algorithm }. Only the provider has the real one: generate a test key pair (under Providers, or with “hookloupe providers keys”), and give your handler its public key.
trouble-in-secret = Secret { $number }: { $cause }
trouble-no-param = This provider also needs the parameter { $name }.
trouble-no-url = This provider signs the URL, and the request does not say what it was. Give the public URL.
trouble-no-timestamp = The signature comes without the timestamp that it covers.
trouble-absent = The request lacks { $place }, which the signature covers.
trouble-ambiguous = The signature covers one value of { $place }, but the request repeats it with another, or has an array or an object there.
trouble-refused = The provider’s own code refuses what the request has in { $place }.
trouble-not-json = The body is not JSON, and this provider signs it as JSON.
trouble-too-large = This provider signs the body in a sorted or reprinted form, which is made only for bodies up to { $limit }.
trouble-body-hash = The signature matches, but the body’s SHA-256 is not the one in { $place }.

## What a valid signature says about the body

covers-every-byte = The signature covers every byte of the body.
covers-values = The signature covers the body’s values, but not their layout.
covers-checksum = The signature covers only a CRC-32 of the body, which another body can share.
covers-fields = The signature covers only these fields: { $names }. The rest of the body could be changed.
covers-nothing = The signature says nothing about the body, which could be changed.

## Signing

sign-no-secret = There is no secret to sign with.
sign-no-time = The request has no timestamp to keep. Sign it with the current time.
sign-no-room = The body is not of a shape that can hold { $place }.
sign-unsupported = { $algorithm } signatures can be checked, but not made.
event-no-id = { $provider } events have no id. To make another event, change a field of the body.
event-no-type = { $provider } events have no type.
sample-unknown = { $provider } has no sample “{ $kind }”. Choose from { $known }.
sample-bad-name = A sample in the provider file has the unknown placeholder “{ $name }”.
cipher-bad-key = The parameter { $name } must be 32 characters long.
cipher-failed = The payload does not decrypt under { $name }. The key is another, or the payload was changed.

## Choosing a provider

picker-name = Provider
picker-detect = Detect from each request
picker-search = Search by name or header
picker-none = No provider matches.

## Looking a provider up

command-providers = Providers…
catalogue-title = Providers
catalogue-close = Close
catalogue-edit = Edit its file
catalogue-override = Change a copy of its file
catalogue-remove = Its file is deleted. The captures stay, and are judged again without it.
catalogue-problem = This file is not in use
catalogue-fix = Correct the file
fact-secret = Secret
fact-algorithm = Algorithm
fact-signed = Signed text
fact-signature = Signature
fact-timestamp = Timestamp
fact-covers = Body
fact-variant = Variant
fact-id = Event id
fact-id-signed = { $place } (signed)
fact-id-unsigned = { $place } (not signed)
fact-success = Success
fact-success-empty = { $statuses }, with an empty body
fact-success-body = { $statuses }, with the body “{ $body }”
fact-timeout = Timeout
fact-retries = Retries after
fact-samples = Samples
fact-note = Note
fact-docs = Its guide

## Test key pairs

pair-title = Test key pair
pair-about = Only { $name } has its private key. To edit and resend its events, a target keeps a test key, and the app there gets the public key in place of the real one.
pair-add-target = Add a target first…
pair-target = Target that keeps the key
pair-generate = Generate a key pair
pair-copy = Copy the public key
pair-not-used = { $name } signs with a shared secret, so it needs no key pair.

## Describing one's own provider

own-title = Describe your own provider
own-file = Provider file
own-as-file = Edit as a file
own-line = Line { $line }: { $message }
own-no-capture = No request is selected
own-no-capture-hint = Select one of the provider’s requests first, and its verdict shows here as you type. With its secret, the scheme can also be worked out for you.
own-tried-on = Tried on request #{ $id }
own-secret-hint = The secret that signed it
own-needs-secret = Paste the secret first.
own-search = Work out the scheme
own-searching = Trying layouts…
own-found = This layout gives the request’s signature. The event id and type are guesses: check them.
own-adopt = Use this provider and secret for: { $path }
own-headers = Its headers
own-saved = The provider is saved.
own-no-name = Give the provider a name.
own-bad-id = “{ $id }” cannot be a provider’s id. Use small letters, digits and hyphens.
own-id-taken = There is a provider “{ $id }” already. Choose another name.
own-is-built-in = { $name } is built in, so there is no file to delete.
own-in-use = The endpoint “{ $endpoint }” uses { $id }. Give it another provider first.
own-self-test = The sample “{ $kind }” does not verify after it is signed.
form-no-signature = Say where the signature is.
form-no-separator = A timestamp inside the signature’s list needs the list’s separator.
form-bad-tolerance = Write the tolerance as a number of seconds.
form-written-as = Written as
form-written-as-hint = For t=1700000000,v1=5f3a… the prefix is v1= and the separator is a comma.
form-encoding = Encoding
form-prefix = Prefix
form-separator = Separator
form-key = Key
form-key-text = The secret as text
form-key-base64 = Decoded from base64
form-key-hex = Decoded from hex
form-key-sha256 = SHA-256 of the secret
form-key-html = With HTML entities decoded
form-key-prefix = Prefix to drop
form-signed-hint = Plain text and parts: { $parts }
form-none = None
form-tolerance = Tolerance, s
form-time-format = Format
form-type = Event type
form-place-of = Place of: { $what }
form-place-header = Header
form-place-json = JSON field
form-place-form = Form field
form-place-query = Query parameter
form-place-entry = Signature’s entry
trial-received = Received
trial-computed = Computed
trial-time-fresh = Fresh
trial-time-stale = Too old
trial-time-future = In the future
trial-time-malformed = Not in this format
sample-too-large = A sample may be { $limit } at most.
sample-too-deep = The object { $name } holds itself, or lies more than { $limit } objects deep.
