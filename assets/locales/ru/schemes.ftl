## Places in a request

place-header = заголовок { $name }
place-query = параметр запроса { $name }
place-field = поле тела { $name }
algorithm-token = Общий токен

## Mistakes in a provider file

file-problem = { $file }, строка { $line }: { $message }
file-bad-word = «{ $word }» не подходит. Варианты: { $known }.
file-bad-part = Части «{ $part }» нет. Варианты: { $known }, form-pairs, param:NAME или место вроде header:X-Id.
file-unbalanced = В «{ $text }» есть непарная скобка. Чтобы получить сам символ скобки, удвойте её.
file-bad-status = «{ $status }» — не код ответа. Пример: 200, 2xx или 200-302.
file-lacks-key = В этой таблице нужен ключ «{ $key }».
file-signs-nothing = В подписываемом тексте нет ни одной части, поэтому подпись у всех запросов была бы одна. Добавьте часть в фигурных скобках, например {"{"}body{"}"}.
file-hash-without-secret = Для обычного хеша в подписываемом тексте нужен {"{"}secret{"}"}, иначе его вычислит кто угодно.
file-no-timestamp = В подписываемом тексте есть {"{"}timestamp{"}"}, но в схеме не сказано, где метка времени.
file-timestamp-unsigned = Метки времени нет в подписываемом тексте, поэтому она ничего не доказывает. Подпишите её или уберите.
file-signs-itself = Подпись внутри тела не может покрывать всё тело. Подписывайте поля или каноническую форму.
file-each-not-items = «each» должен указывать на элементы массива, например json:events[].
file-reply-leaks = Ответ на рукопожатие получит любой, кто его запросит, поэтому в нём не может быть секрета или параметра.

## Why a signature was not compared

trouble-no-secret = Нет секрета для проверки подписи.
trouble-key-not-base64 = Секреты этого провайдера записаны в base64, а этот — нет. Скопируйте его заново целиком.
trouble-key-not-hex = Ключи этого провайдера состоят из чётного числа hex-цифр, а этот секрет — нет. Скопируйте его заново целиком.
trouble-key-empty = В секрете нет ничего после префикса. Скопируйте его заново целиком.
trouble-key-is-pem = Вместо секрета задан ключ PEM, а этот провайдер подписывает общим секретом.
trouble-not-public-key = Секрет не является открытым ключом { $algorithm }. Укажите открытый ключ или сертификат провайдера в PEM, base64 или hex.
trouble-not-private-key = Секрет не является закрытым ключом { $algorithm }. Настоящий есть только у провайдера: создайте тестовую пару ключей (в окне «Провайдеры» или командой «hookloupe providers keys») и передайте обработчику её открытый ключ.
trouble-in-secret = Секрет { $number }: { $cause }
trouble-no-param = Этому провайдеру нужен ещё параметр { $name }.
trouble-no-url = Этот провайдер подписывает URL, а по запросу его не определить. Укажите публичный URL.
trouble-no-timestamp = Подпись пришла без метки времени, которую она покрывает.
trouble-absent = Подпись покрывает { $place }, но в запросе его нет.
trouble-ambiguous = Подпись покрывает одно значение, но { $place } в запросе повторяется с другим значением либо содержит массив или объект.
trouble-refused = Код самого провайдера отклоняет значение, которое содержит { $place }.
trouble-not-json = Тело — не JSON, а этот провайдер подписывает его как JSON.
trouble-too-large = Этот провайдер подписывает тело в отсортированном или пересобранном виде, а такой вид строится только для тел до { $limit }.
trouble-body-hash = Подпись совпадает, но { $place } содержит не тот SHA-256, что у тела.

## What a valid signature says about the body

covers-every-byte = Подпись покрывает каждый байт тела.
covers-values = Подпись покрывает значения в теле, но не их форматирование.
covers-checksum = Подпись покрывает только CRC-32 тела, а он может совпасть и у другого тела.
covers-fields = Подпись покрывает только эти поля: { $names }. Остальное в теле можно подменить.
covers-nothing = Подпись не покрывает тело, и его можно подменить.

## Signing

sign-no-secret = Нет секрета для подписи.
sign-no-time = В запросе нет метки времени, которую можно оставить. Подпишите его с текущим временем.
sign-no-room = В тело такой структуры нельзя записать { $place }.
sign-unsupported = Подписи { $algorithm } можно проверять, но не создавать.
event-no-id = У событий { $provider } нет id. Чтобы получить другое событие, измените поле тела.
event-no-type = У событий { $provider } нет типа.
sample-unknown = У { $provider } нет примера «{ $kind }». Варианты: { $known }.
sample-bad-name = В примере из файла провайдера есть неизвестная подстановка «{ $name }».
cipher-bad-key = В параметре { $name } должно быть 32 символа.
cipher-failed = Данные не расшифровываются ключом { $name }. Либо ключ другой, либо данные изменены.

## Choosing a provider

picker-name = Провайдер
picker-detect = Определять по запросу
picker-search = Поиск по имени или заголовку
picker-none = Провайдер не найден.

## Looking a provider up

command-providers = Провайдеры…
catalogue-title = Провайдеры
catalogue-close = Закрыть
catalogue-edit = Изменить файл
catalogue-override = Изменить копию файла
catalogue-remove = Его файл будет удалён. Запросы останутся и будут проверены заново без него.
catalogue-problem = Этот файл не используется
catalogue-fix = Исправить файл
fact-secret = Секрет
fact-algorithm = Алгоритм
fact-signed = Подписываемый текст
fact-signature = Подпись
fact-timestamp = Метка времени
fact-covers = Тело
fact-variant = Вариант
fact-id = Id события
fact-id-signed = { $place } (подписан)
fact-id-unsigned = { $place } (не подписан)
fact-success = Успех
fact-success-empty = { $statuses }, с пустым телом
fact-success-body = { $statuses }, с телом «{ $body }»
fact-timeout = Таймаут
fact-retries = Повторы через
fact-samples = Примеры
fact-note = Примечание
fact-docs = Документация

## Test key pairs

pair-title = Тестовая пара ключей
pair-about = Закрытый ключ есть только у { $name }. Чтобы изменять и переотправлять события, адресат хранит тестовый ключ, а его приложение получает открытый ключ вместо настоящего.
pair-add-target = Сначала добавьте адресата…
pair-target = Адресат, хранящий ключ
pair-generate = Создать пару ключей
pair-copy = Копировать открытый ключ
pair-not-used = { $name } подписывает общим секретом, пара ключей не нужна.

## Describing one's own provider

own-title = Свой провайдер
own-file = Файл провайдера
own-as-file = Править как файл
own-line = Строка { $line }: { $message }
own-no-capture = Запрос не выбран
own-no-capture-hint = Сначала выберите один из запросов провайдера, и его вердикт будет обновляться здесь по мере ввода. Если есть секрет, схему можно подобрать автоматически.
own-tried-on = Проверка на запросе #{ $id }
own-secret-hint = Секрет, которым он подписан
own-needs-secret = Сначала вставьте секрет.
own-search = Подобрать схему
own-searching = Перебор схем…
own-found = Эта схема даёт подпись запроса. Id и тип события угаданы: проверьте их.
own-adopt = Назначить провайдера и секрет эндпоинту: { $path }
own-headers = Его заголовки
own-saved = Провайдер сохранён.
own-no-name = Задайте имя провайдера.
own-bad-id = «{ $id }» не может быть id провайдера. Используйте строчные латинские буквы, цифры и дефисы.
own-id-taken = Провайдер «{ $id }» уже есть. Выберите другое имя.
own-is-built-in = { $name } — встроенный провайдер, файла для удаления нет.
own-in-use = Эндпоинт «{ $endpoint }» использует { $id }. Сначала назначьте ему другого провайдера.
own-self-test = Пример «{ $kind }» после подписания не проходит проверку.
form-no-signature = Укажите, где находится подпись.
form-no-separator = Для метки времени внутри списка с подписью нужен разделитель списка.
form-bad-tolerance = Укажите допуск числом секунд.
form-written-as = Формат записи
form-written-as-hint = Для t=1700000000,v1=5f3a… префикс — v1=, а разделитель — запятая.
form-encoding = Кодировка
form-prefix = Префикс
form-separator = Разделитель
form-key = Ключ
form-key-text = Секрет как текст
form-key-base64 = Декодировать из base64
form-key-hex = Декодировать из hex
form-key-sha256 = SHA-256 от секрета
form-key-html = Раскрыть HTML-сущности
form-key-prefix = Убрать префикс
form-signed-hint = Обычный текст и части: { $parts }
form-none = Нет
form-tolerance = Допуск, с
form-time-format = Формат
form-type = Тип события
form-place-of = Где искать: { $what }
form-place-header = Заголовок
form-place-json = Поле JSON
form-place-form = Поле формы
form-place-query = Параметр запроса
form-place-entry = Элемент подписи
trial-received = Получено
trial-computed = Вычислено
trial-time-fresh = Свежая
trial-time-stale = Устарела
trial-time-future = Из будущего
trial-time-malformed = Не в этом формате
sample-too-large = Пример не может быть больше { $limit }.
sample-too-deep = Объект { $name } содержит сам себя или вложен глубже { $limit } уровней.
