tls-bad-authority = Не удалось загрузить доверенные сертификаты: { $cause }.
send-type-assumed = В теле не указан тип события, поэтому в { $header } будет отправлено «{ $kind }». Выберите тип через --type.
send-other-action = Тип «{ $kind }» не подходит к телу, в котором действие — «{ $action }». Укажите тип без действия или измените тело.
export-about-powershell = Команды cURL для PowerShell, которые отправляют точные байты.
command-value-not-text = cmd прочитает значение { $name } как часть команды. Читайте эту переменную внутри скрипта

## Why TLS failed. Each follows a colon.

tls-not-tls = другая сторона прислала данные не по протоколу TLS
tls-incompatible = у сторон нет общей версии TLS или общего шифра
tls-protocol = другая сторона нарушила протокол TLS
tls-alert = другая сторона закрыла соединение с оповещением TLS { $number }
tls-certificate-refused = другая сторона отклонила сертификат
tls-expired = срок его действия истёк
tls-not-yet-valid = срок его действия ещё не начался
tls-other-host = этот хост не указан в его subjectAltName
tls-other-purpose = он не предназначен для сервера
tls-revoked = он отозван
tls-malformed = сертификат повреждён
tls-bad-signature = неверна подпись на нём или подпись, сделанная его ключом
tls-algorithm = его алгоритм подписи не поддерживается
tls-unfit = он или его цепочка нарушает правила для серверных сертификатов
