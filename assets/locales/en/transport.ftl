tls-bad-authority = The trusted certificates cannot be loaded: { $cause }.
send-type-assumed = The body does not say its event type, so it goes out as “{ $kind }” in { $header }. Choose the type with --type.
send-other-action = The type “{ $kind }” does not fit the body, whose action is “{ $action }”. Give the type without an action, or change the body.
export-about-powershell = cURL commands for PowerShell that send the exact bytes.
command-value-not-text = cmd would read the value of { $name } as part of the command. Read the variable inside a script instead

## Why TLS failed. Each follows a colon.

tls-not-tls = what the other side sent is not TLS
tls-incompatible = the two sides share no TLS version or cipher
tls-protocol = the other side broke the TLS protocol
tls-alert = the other side ended the connection with TLS alert { $number }
tls-certificate-refused = the other side refused the certificate
tls-expired = it has expired
tls-not-yet-valid = it is not valid yet
tls-other-host = it does not list this host in a subjectAltName
tls-other-purpose = it is not meant for a server
tls-revoked = it has been revoked
tls-malformed = a certificate is malformed
tls-bad-signature = a signature on it, or made with its key, is wrong
tls-algorithm = its signature algorithm is not supported
tls-unfit = it or its chain breaks a rule for server certificates
