## What happened. $how is one of the how- clauses below.

found-request = Подпись совпадает, если { $how }.
found-request-too = Вместе с другим изменением подпись совпадает, если { $how }.
found-computed = Хеш вашего кода получается, если { $how }.
found-computed-too = Вместе с другим изменением хеш вашего кода получается, если { $how }.
found-provider = Подпись верна, если считать это запросом от { $provider }.
found-right = Хеш вашего кода совпадает с подписью отправителя.
found-as-sent = Хеш вашего кода совпадает с подписью в запросе, но с секретом Hookloupe он не получается.
found-time-changed = Подпись сделана со временем { $value }, а метка времени в запросе другая.
found-time-lost = Подпись сделана со временем { $value }, а метки времени в запросе нет.
found-nothing-request =
    { $count ->
        [one] Ни один из { $count } варианта секрета, тела, времени, URL и схемы не даёт эту подпись.
        [few] Ни один из { $count } вариантов секрета, тела, времени, URL и схемы не даёт эту подпись.
       *[many] Ни один из { $count } вариантов секрета, тела, времени, URL и схемы не даёт эту подпись.
    }
found-nothing-computed =
    { $count ->
        [one] Ни один из { $count } варианта секрета, тела, времени, URL и схемы не даёт хеш вашего кода.
        [few] Ни один из { $count } вариантов секрета, тела, времени, URL и схемы не даёт хеш вашего кода.
       *[many] Ни один из { $count } вариантов секрета, тела, времени, URL и схемы не даёт хеш вашего кода.
    }
found-cut-short = { $sentence } Тело большое, поэтому редкие варианты пропущены.
found-not-digest = В этом тексте нет хеша в hex или base64.
found-no-digests = В схеме этого провайдера ({ $algorithm }) нет хеша, который мог бы вычислить ваш код.
found-same-digest = Ваш код вычислил тот же хеш, что и Hookloupe, так что запрос он отклоняет правильно.
found-api-key = Секрет начинается с { $prefix }, как ключ API.
found-other-prefix = Секреты { $provider } начинаются с { $prefix }, а этот — нет.
found-masked = В секрете есть звёздочки или точки, как будто он скопирован из кабинета в скрытом виде.
found-truncated = В подписи только начало верной: символов { $length } из { $whole }.
found-short = Символов в подписи: { $length }, а должно быть { $whole }.
found-time-milliseconds = Метка { $value } — это время получения в миллисекундах, а { $provider } считает в секундах.
found-time-seconds = Метка { $value } — это время получения в секундах, а { $provider } считает в миллисекундах.
found-time-offset = Метка времени сдвинута на { $hours } ч — это разница между часовыми поясами.
found-time-clock =
    { $count ->
        [one] У последнего { $count } запроса время сдвинуто примерно на { $offset }.
        [few] У последних { $count } запросов время сдвинуто примерно на { $offset }.
       *[many] У последних { $count } запросов время сдвинуто примерно на { $offset }.
    }
found-time-old = Запрос подписан за { $offset } до получения, а допуск — { $limit }.
found-time-ahead = Запрос подписан через { $offset } после получения, а допуск — { $limit }.
found-time-unreadable = Метка «{ $value }» — не время в формате { $provider }.

## Clauses that follow "when"

how-newline-removed = убрать перевод строки в конце тела
how-newline-added = добавить перевод строки в конец тела
how-crlf-added = добавить CR и LF в конец тела
how-empty-line-added = добавить пустую строку в конец тела
how-trimmed = убрать пробельные символы по краям тела
how-lines-lf = заменить концы строк в теле на LF
how-lines-crlf = заменить концы строк в теле на CRLF
how-lines-joined = склеить строки тела
how-lines-spaced = склеить строки тела через пробел
how-lines-restored = вернуть в тело переводы строк
how-base64-decoded = декодировать тело из base64
how-base64-encoded = закодировать тело в base64
how-unpacked = распаковать тело из gzip
how-empty = взять пустое тело
how-as-text = вместо тела взять текст { $value }
how-unquoted = извлечь тело из JSON-строки, в которую оно обёрнуто
how-bom-removed = убрать из тела BOM
how-bom-added = добавить BOM перед телом
how-as-ascii = закодировать тело в ASCII, заменив прочие символы на «?»
how-ascii-only = убрать из тела всё, кроме ASCII
how-as-latin1 = закодировать тело в Latin-1
how-as-1252 = закодировать тело в Windows-1252
how-as-1251 = закодировать тело в Windows-1251
how-as-gbk = закодировать тело в GBK
how-as-utf16 = закодировать тело в UTF-16
how-read-as-ascii = прочитать тело как ASCII
how-read-as-utf8 = заменить в теле байты, недопустимые в UTF-8
how-read-as-latin1 = прочитать тело как Latin-1 и перекодировать в UTF-8
how-read-as-1252 = прочитать тело как Windows-1252 и перекодировать в UTF-8
how-read-as-1251 = прочитать тело как Windows-1251 и перекодировать в UTF-8
how-read-as-gbk = прочитать тело как GBK и перекодировать в UTF-8
how-printed-by = разобрать JSON и собрать заново, как это делает { $value }
how-printed-with = пересобрать JSON { $value }
how-zeros-restored = заново записать JSON с тем, что теряет парсер, например с нулём в 1.0
style-after-colon = с пробелом после двоеточий
style-compact = без пробелов
style-spaced = с пробелом после двоеточий и запятых
style-tabs = с отступами табуляцией
style-indent =
    { $count ->
        [one] с отступом в { $count } пробел
        [few] с отступом в { $count } пробела
       *[many] с отступом в { $count } пробелов
    }
style-integer-keys = с целочисленными ключами в начале
style-sorted = с сортировкой ключей
style-unescaped = без лишнего экранирования
style-slashes = с экранированием слешей
style-non-ascii = с экранированием символов вне ASCII
style-html = с экранированием символов HTML
style-numbers = с другой записью чисел
style-arrays = с массивами вместо пустых объектов
how-not-canonical = подписать сырое тело, а не его форму, принятую у провайдера
how-form-by = декодировать форму и собрать заново, как это делает { $value }
how-form-spaces = записать пробелы в форме как { $value }
how-form-other = пересобрать форму с другим URL-кодированием
how-form-decoded = снять с формы URL-кодирование
how-form-value = вместо тела взять значение единственного поля формы
how-form-as-json = записать поля формы как JSON
how-secret-ends = добавить { $value } в конец секрета
how-secret-starts = добавить { $value } в начало секрета
how-secret-padded = добавить пробелы по краям секрета
how-secret-cleaned = убрать из секрета пробельные и невидимые символы
how-secret-quoted = заключить секрет в { $value }
how-secret-unquoted = убрать кавычки вокруг секрета
how-prefix-dropped = убрать { $value } из начала секрета
how-prefix-added = поставить { $value } перед секретом
how-prefix-decoded = декодировать секрет из base64 вместе с префиксом
how-name-dropped = убрать имя переменной из начала секрета
how-start-dropped = убрать начало секрета до подчёркивания включительно
how-key-as-string = превратить декодированный ключ в строку
how-key-text = взять ключом текст секрета, не декодируя
how-key-tail = взять ключом текст секрета после префикса, не декодируя
how-key-base64 = взять ключом секрет, декодированный из base64
how-key-hex = взять ключом секрет, декодированный из hex
how-key-in-base64 = взять ключом секрет, закодированный в base64
how-key-in-hex = взять ключом секрет, закодированный в hex
how-key-hashed = взять ключом SHA-256 от секрета
how-key-hashed-hex = взять ключом SHA-256 от секрета в виде hex-строки
how-secret-endpoint = взять секрет эндпоинта «{ $value }»
how-secret-target = взять секрет адресата «{ $value }»
how-time-dropped = убрать метку времени из подписываемого текста
how-body-alone = подписать только тело, без метки времени
how-time-empty = оставить метку времени в подписываемом тексте пустой
how-time-word = вместо метки времени подписать «{ $value }»
how-time-milliseconds = подписать время в миллисекундах: { $value }
how-time-seconds = подписать время в секундах: { $value }
how-time-as = подписать время в виде { $value }
how-time-own = вместо метки из запроса подписать время по часам: { $value }
how-url = взять URL { $value }
how-scheme = применить схему { $value }
how-layout = подписать текст { $value }
how-hmac = применить HMAC-{ $value }
how-plain-hash = хешировать текст обычным { $value }, без ключа HMAC
how-key-before = хешировать секрет и следом текст обычным { $value }, а не HMAC
how-key-after = хешировать текст и следом секрет обычным { $value }, а не HMAC
how-swapped = поменять местами ключ и текст в HMAC-{ $value }
how-in-hex = записать хеш в hex
how-in-capital-hex = записать хеш в hex заглавными буквами
how-in-base64 = записать хеш в base64
how-in-base64url = записать хеш в base64url
how-in-base64-of-hex = закодировать hex-строку хеша в base64
how-other-padding = изменить паддинг в base64-записи хеша
how-other-framing = не учитывать текст вокруг хеша

## Each cause in a few words, and its fix

cause-body-reserialized = { $side ->
    [request] Тело переформатировано после подписания
   *[computed] Ваш код подписывает пересобранный JSON
}
cause-body-reserialized-fix = { $side ->
    [request] Что-то на пути от отправителя разбирает JSON и собирает заново; пусть оно передаёт сырые байты.
   *[computed] Хешируйте сырые байты тела, до разбора JSON.
}
cause-body-line-endings = { $side ->
    [request] Концы строк в теле изменились после подписания
   *[computed] Ваш код меняет концы строк в теле
}
cause-body-line-endings-fix = { $side ->
    [request] Это сделал редактор, буфер обмена или посредник; переносите тело файлом, байт в байт.
   *[computed] Читайте тело целиком как байты, а не построчно и не в текстовом режиме.
}
cause-body-trailing-newline = { $side ->
    [request] Конец тела изменился после подписания
   *[computed] Ваш код меняет конец тела
}
cause-body-trailing-newline-fix = { $side ->
    [request] Редакторы и echo добавляют в конце перевод строки, а оболочки его убирают; отправляйте точные байты, как curl --data-binary.
   *[computed] Хешируйте тело как оно пришло, ничего не обрезая и не добавляя.
}
cause-body-charset = { $side ->
    [request] Тело подписано в другой кодировке
   *[computed] Ваш код хеширует тело в другой кодировке
}
cause-body-charset-fix = { $side ->
    [request] Отправитель и все посредники должны оставлять тело байтами UTF-8.
   *[computed] Хешируйте байты тела, не превращая их в строку, или явно указывайте UTF-8 в обе стороны.
}
cause-body-empty = { $side ->
    [request] Отправитель подписал пустое тело
   *[computed] Ваш код хеширует пустое тело
}
cause-body-empty-fix = { $side ->
    [request] Отправитель должен подписывать тело после того, как записал его.
   *[computed] Парсер уже прочитал поток; берите сырое тело до него или пусть он сохраняет копию.
}
cause-body-not-raw = { $side ->
    [request] Отправитель подписал не байты тела
   *[computed] Ваш код хеширует не байты тела
}
cause-body-not-raw-fix = { $side ->
    [request] Отправитель должен подписывать ровно те байты, которые отправляет.
   *[computed] Передавайте в хеш-функцию сырые байты, а не разобранный объект или его строковое представление.
}
cause-body-base64 = { $side ->
    [request] Шлюз изменил base64-обёртку тела
   *[computed] Ваш код хеширует тело с другой base64-обёрткой
}
cause-body-base64-fix = Декодируйте тело только тогда, когда шлюз сообщает, что закодировал его, как isBase64Encoded в AWS.
cause-form-reencoded = { $side ->
    [request] Форма пересобрана после подписания
   *[computed] Ваш код подписывает пересобранную форму
}
cause-form-reencoded-fix = { $side ->
    [request] Что-то на пути от отправителя декодирует форму и кодирует заново; пусть оно передаёт сырые байты.
   *[computed] Хешируйте сырые байты тела, до разбора формы.
}
cause-secret-whitespace = { $side ->
    [request] Секреты различаются пробельными символами
   *[computed] Секрет в вашем коде отличается пробельными символами
}
cause-secret-whitespace-fix = Уберите их из той копии секрета, где они есть; echo и редакторы добавляют перевод строки в файлы и переменные.
cause-secret-quoted = { $side ->
    [request] Секреты различаются кавычками
   *[computed] Секрет в вашем коде отличается кавычками
}
cause-secret-quoted-fix = Уберите их из той копии секрета, где они есть; docker --env-file и set в Windows считают кавычки частью значения.
cause-secret-prefix = { $side ->
    [request] Секреты различаются префиксом
   *[computed] Ваш код иначе обращается с префиксом секрета
}
cause-secret-prefix-fix = { $side ->
    [request] Используйте с обеих сторон секрет целиком, ровно как его показывает провайдер.
   *[computed] Передайте коду секрет целиком и отбрасывайте префикс, только если этого требует провайдер.
}
cause-secret-decoding = { $side ->
    [request] Отправитель иначе получает ключ из секрета
   *[computed] Ваш код иначе получает ключ из секрета
}
cause-secret-decoding-fix = Одни провайдеры берут секрет как текст, другие декодируют его; получайте ключ так же, как этот провайдер.
cause-secret-other = { $side ->
    [request] Запрос подписан другим вашим секретом
   *[computed] Ваш код использует другой ваш секрет
}
cause-secret-other-fix = { $side ->
    [request] Задайте тот секрет этому эндпоинту или направьте отправителя на эндпоинт, где он задан.
   *[computed] Передайте коду секрет этого эндпоинта; тестовый и боевой секреты легко перепутать.
}
cause-timestamp-omitted = { $side ->
    [request] Отправитель не подписал метку времени
   *[computed] Ваш код не подписывает метку времени
}
cause-timestamp-omitted-fix = Включите метку времени из запроса в подписываемый текст и проверьте, по какому имени она читается.
cause-timestamp-unit = { $side ->
    [request] Время в других единицах
   *[computed] Ваш код преобразует метку времени
}
cause-timestamp-unit-fix = { $side ->
    [request] Отправитель должен писать время в единицах провайдера и подписывать этот же текст.
   *[computed] Подписывайте метку времени тем текстом, что пришёл в запросе, не разбирая её.
}
cause-timestamp-current = Ваш код подписывает время по своим часам
cause-timestamp-current-fix = Подписывайте метку времени из запроса, а по часам проверяйте только её возраст.
cause-algorithm = { $side ->
    [request] Отправитель использовал другой алгоритм
   *[computed] Ваш код использует другой алгоритм
}
cause-algorithm-fix = Используйте алгоритм провайдера с секретом в качестве ключа.
cause-digest-encoding = { $side ->
    [request] Подпись записана иначе
   *[computed] Ваш код иначе записывает хеш
}
cause-digest-encoding-fix = { $side ->
    [request] Отправитель должен записывать её в точности как провайдер: обработчики сравнивают её как текст.
   *[computed] Кодируйте хеш так же, как провайдер, или декодируйте оба значения и сравнивайте байты.
}
cause-other-scheme = { $side ->
    [request] Запрос подписан по другой схеме
   *[computed] Ваш код работает по другой схеме
}
cause-other-scheme-fix = { $side ->
    [request] Выберите провайдера, который на самом деле шлёт этот запрос, или исправьте отправителя.
   *[computed] Стройте подписываемый текст и ключ так же, как этот провайдер; библиотека для другого не подойдёт, даже если имена заголовков совпадают.
}
cause-url-mismatch = { $side ->
    [request] Запрос подписан для другого URL
   *[computed] Ваш код подписывает другой URL
}
cause-url-mismatch-fix = { $side ->
    [request] Укажите в публичном URL эндпоинта или в --url ровно тот URL, что задан у провайдера.
   *[computed] Подписывайте ровно тот URL, что задан у провайдера, а не тот, который приложение видит за прокси.
}
cause-comparison = Хеш верен, значит, ошибка в сравнении
cause-comparison-fix = Проверьте имя заголовка и его регистр; убедитесь, что префикс есть у обоих значений или его нет ни у одного и что оба — строки или оба — байты; затем посмотрите на проверку времени.
cause-no-match = Причина не найдена
cause-no-match-fix = { $side ->
    [request] Скорее всего, неверен секрет: скопируйте его у провайдера заново. Иначе тело изменилось в пути или запрос поддельный.
   *[computed] Скорее всего, в вашем коде другой секрет. Иначе код хеширует изменённое тело или хеш взят от другой доставки.
}
cause-no-digest = Нечего сравнивать
cause-no-digest-fix = Укажите секрет и вставьте значение, которое ваш код сравнивает с подписью.
cause-secret-wrong-kind = Возможно, это не секрет подписи
cause-secret-wrong-kind-fix = Скопируйте секрет подписи целиком из настроек вебхуков у провайдера.
cause-signature-truncated = Подпись обрезана
cause-signature-truncated-fix = Скопируйте её заново целиком; логи и консоли сокращают длинные значения.
cause-same-digest = Ваш код и Hookloupe считают одинаково
cause-same-digest-fix = Ищите ошибку в запросе или в секрете, общем для вашего кода и Hookloupe.
cause-canonical = Перед подписью тело не приведено к форме провайдера
cause-canonical-fix = Этот провайдер подписывает значения из тела, отсортированные и записанные по-своему; соберите в точности тот подписываемый текст, который показывает Hookloupe.
cause-timestamp-changed = Метка времени изменена или потеряна после подписи
cause-timestamp-changed-fix = Отклоните этот запрос: метку мог переписать посредник, либо кто-то повторяет старый запрос.
cause-timestamp-offset = Местное время принято за UTC
cause-timestamp-offset-fix = Проверьте часовой пояс этого компьютера и отправителя; у Unix-времени пояса нет.
cause-timestamp-clock = Часы идут неверно
cause-timestamp-clock-fix = Синхронизируйте часы этого компьютера по сети; в виртуальных машинах и WSL они сбиваются во время сна.
cause-timestamp-late = Метка времени вне допуска
cause-timestamp-late-fix = Сохранённому запросу перед переотправкой нужны новые метка времени и подпись; если же запрос новый, проверьте часы с обеих сторон.
cause-timestamp-unreadable = Метка времени не читается
cause-timestamp-unreadable-fix = Отправитель должен записывать её так же, как провайдер; обработчику следует отклонить этот запрос.

## The Signature tab

signature-missing = У { $provider } место подписи — { $place }, но в этом запросе её нет.
signature-no-provider = Провайдер не распознан
signature-no-provider-hint = Выберите провайдера для этого эндпоинта или опишите своего, чтобы увидеть, что подписывается.
signature-searching = Поиск причины…
signature-signed-text = Подписываемый текст
signature-copy-text = Копировать подписываемый текст
signature-method = Метод
signature-key = Ключ
signature-received = Получено
signature-computed = Вычислено
signature-key-whole =
    { $bytes ->
        [one] секрет целиком, { $bytes } байт
        [few] секрет целиком, { $bytes } байта
       *[many] секрет целиком, { $bytes } байт
    }
signature-key-text =
    { $bytes ->
        [one] как текст, { $bytes } байт
        [few] как текст, { $bytes } байта
       *[many] как текст, { $bytes } байт
    }
signature-key-base64 =
    { $bytes ->
        [one] декодирован из base64, { $bytes } байт
        [few] декодирован из base64, { $bytes } байта
       *[many] декодирован из base64, { $bytes } байт
    }
signature-key-hex =
    { $bytes ->
        [one] декодирован из hex, { $bytes } байт
        [few] декодирован из hex, { $bytes } байта
       *[many] декодирован из hex, { $bytes } байт
    }
signature-key-hashed =
    { $bytes ->
        [one] SHA-256 от секрета, { $bytes } байт
        [few] SHA-256 от секрета, { $bytes } байта
       *[many] SHA-256 от секрета, { $bytes } байт
    }
signature-key-public = открытый ключ провайдера
signature-key-of = { $key } (секрет { $number } из { $count })
signature-show-difference = Показать разницу
signature-hide-difference = Скрыть разницу
signature-as-it-is = Как здесь
signature-as-it-matches = При совпадении
signature-fix-secret = Исправить сохранённый секрет
signature-add-secret = Добавить его этому эндпоинту
signature-fix-provider = Выбрать { $provider } для эндпоинта
signature-fix-url = Сделать публичным URL эндпоинта
signature-own-code = В вашем коде не сходится?
signature-own-code-hint = Вставьте хеш, который он вычислил для этого запроса, и узнайте, что он делает иначе.
signature-own-digest = Хеш вашего кода
signature-own-digest-hint = Хеш в hex или base64
