algorithm-none = No signature
card-unsigned = Not signed
trouble-unsigned = This provider signs nothing, so anyone could have sent the request. Ask the provider’s API before you act on it.
form-key-sha1 = SHA-1 of the secret
form-key-nfkd = In Unicode form NFKD
key-form-base64-pem = PEM in base64
signature-key-sha1 = its SHA-1, 20 bytes
