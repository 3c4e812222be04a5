## Reading what people paste

paste-format-record = Recorded request
paste-format-body = Body alone
paste-intro = Raw HTTP, cURL, HAR, a tool’s JSON or YAML record, headers and a body from a log or a page, or a body alone. The format is recognised from the content, and commands are never run.
paste-unknown = The format is not one that Hookloupe reads: it found neither headers nor a body. Paste the headers as Name: value lines, then an empty line and the body. Raw HTTP, cURL, HAR and a body alone work too.
paste-too-long = No request was found at its start, and a log or a body alone is read only up to { $limit }. Paste just the request, with its headers as Name: value lines above the body.
paste-tangled = The text has too many brackets that lead to no request. Paste only the headers and the body.
paste-broken-value = A printed value breaks off, or is too large or too deeply nested to read. Copy all of it again, or paste the headers as Name: value lines above the raw body.
paste-body-cut = The print leaves out a part of the body, as “[Object]” or “… more characters” shows. Log the raw body as one string, and paste that.
paste-headers-cut = The print leaves out a part of the headers. Log them as JSON, and paste that.
paste-no-body = Headers were found, but no body. If the request had one, paste it below them, after an empty line.
paste-body-alone = This is only a body, with no headers and no signature of its own. It can be signed and sent. To verify it, paste its headers above it.
paste-unnamed-signature = The text does not name the signature’s header. Choose the provider, or write the header’s name before the signature.
paste-unwrapped = The request was taken from fields of the pasted value. If all of that value is the webhook’s body, put its headers or a line “Body:” above it.
paste-rebuilt = The source has the body only as parsed fields, so its bytes were rebuilt and may differ from those sent.
paste-decoded-form = The form looks URL-decoded, as logs show it. It is encoded again if its signature then verifies.
paste-several-bodies = More than one text could be the body. The one that verifies is kept, or else the likeliest.
paste-passed-over = Some lines were not read as headers or as the body. The first starts “{ $start }”.
paste-powershell = PowerShell commands are not read, so the headers and the body are missing. Use “Copy as cURL (bash)”, or paste the headers as Name: value lines above the body.
paste-access-log = An access log does not name its headers. Paste the signature as a Name: value line, and below it the logged body in its quotes.
