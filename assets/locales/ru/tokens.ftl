algorithm-none = Без подписи
card-unsigned = Не подписывается
trouble-unsigned = Этот провайдер ничего не подписывает, поэтому запрос мог отправить кто угодно. Прежде чем действовать, сверьтесь с API провайдера.
form-key-sha1 = SHA-1 от секрета
form-key-nfkd = В форме Unicode NFKD
key-form-base64-pem = PEM в base64
signature-key-sha1 = его SHA-1, 20 байт
