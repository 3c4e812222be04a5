unit-milliseconds = { $count } мс
unit-seconds = { $count } с
unit-minutes = { $count } мин
unit-hours = { $count } ч
unit-days = { $count } дн
unit-years =
    { $count ->
        [one] { $count } год
        [few] { $count } года
       *[many] { $count } лет
    }

## Requests

head-unreadable = Это не запрос HTTP/1: { $cause }.
head-incomplete = Запрос обрывается до пустой строки, завершающей заголовки.
head-line-break = В { $name } есть перевод строки: с него начался бы другой заголовок.
head-bad-name = «{ $name }» не может быть именем заголовка. Используйте латинские буквы, цифры и дефисы.

## Body fields

path-unreadable = «{ $path }» — не путь к полю. Пример: data.amount или items[0].id.
edit-unreadable = «{ $edit }» — не правка. Формат: PATH=TEXT или PATH:=JSON.
edit-bad-json = Значение для { $path } — не JSON: { $cause }.
edit-no-field = В теле нет поля { $path }.

## URLs

url-not-web = «{ $url }» — не URL. Он должен начинаться с http:// или https://.
url-unreadable = «{ $url }» — не URL: { $cause }.
url-credentials = В URL есть логин. Уберите его и задайте адресату заголовок Authorization.

## Requests that were turned away

refusal-body-size = Тело превышает лимит { $limit } и не сохранено. Лимит меняется в настройках.
refusal-head-size = Заголовки слишком длинные, или их слишком много.
refusal-malformed = Некорректный запрос HTTP/1: { $cause }.
refusal-tls = Отправитель начал TLS на порту с обычным HTTP. Укажите в его URL http:// или задайте приёмнику сертификат.
refusal-tls-failed = Ошибка TLS с отправителем: { $cause }. Возможно, он не доверяет сертификату или его URL начинается с http://.
refusal-stalled = Отправитель замолчал посреди запроса.
refusal-cut-short = Отправитель закрыл соединение, не передав запрос до конца.
refusal-busy = Одновременно поступало слишком много больших запросов.

## Sending

failure-name = Имя { $host } не найдено. Проверьте написание и сеть.
failure-refused = { $server } отклонил соединение. Проверьте, что приложение запущено на этом порту.
failure-connect = Не удалось подключиться к { $server }: { $cause }.
failure-connect-timeout = { $server } не принял соединение за { $limit }.
failure-proxy = Прокси { $proxy } не передал запрос: { $cause }. Хосты для прямого подключения задаются в NO_PROXY.
failure-proxy-kind = поддерживаются только прокси http://
failure-untrusted = TLS-сертификат { $server } выдан центром, которому этот компьютер не доверяет. Для частного центра укажите его сертификат CA.
failure-certificate = TLS-сертификат { $server } отклонён: { $cause }.
failure-tls = Ошибка TLS с { $server }: { $cause }. Если приложение работает по обычному HTTP, укажите http://.
failure-timeout = Таймаут: полный ответ не пришёл за { $limit }.
failure-closed = Приложение закрыло соединение, не закончив ответ.
failure-not-http = Ответ — не HTTP/1: { $cause }. Если приложение работает по TLS, укажите https://.
failure-endless = Приложение ответило { $status }, но ответ превысил лимит { $limit } и отброшен.
failure-loop = Пересылка ведёт обратно в этот приёмник, поэтому второй раз запрос не переслан.
failure-interrupted = Hookloupe остановился до получения ответа. Приложение могло получить запрос.
failure-cancelled = Отменено до получения ответа. Приложение могло получить запрос.

## Certificates

tls-no-certificate = Не удалось получить сертификат PEM из { $path }
tls-no-key = Файл { $path } не читается или не содержит незашифрованного закрытого ключа PEM.
tls-key-mismatch = Ключ не подходит к сертификату

## Filters

filter-too-long = Максимальная длина фильтра в байтах: { $limit }.
filter-open-quote = Кавычка не закрыта.
filter-near-key = Фильтра «{ $key }:» нет. Напишите «{ $meant }:» или возьмите слово в кавычки, чтобы искать его как текст.
filter-no-value = Для «{ $key }:» нужно значение сразу после двоеточия.
filter-bad-is = Фильтра «is:{ $value }» нет. Варианты: { $known }.
filter-bad-status = «{ $value }» — не код ответа. Пример: 500 или 5xx.
filter-bad-time = «{ $value }» — не время. Пример: 10m, 2h, 2027-01-31 или 2027-01-31T14:30.
refusal-method = Вебхуки не приходят методом { $method }, поэтому запрос не переслан. В настройках эндпоинта можно включить пересылку всего.
refusal-browser = Запрос пришёл с веб-страницы и не имеет верной подписи, поэтому не переслан. В настройках эндпоинта можно включить пересылку всего.
refusal-unsigned = У эндпоинта есть секрет, а в запросе нет подписи известного провайдера, поэтому он не переслан. В настройках эндпоинта можно включить пересылку всего.
refusal-dot-path = В пути есть «..», что может вести к другим частям приложения, поэтому запрос не переслан.
edit-no-room = Поле { $path } нельзя добавить: то, что должно его содержать, — не объект, или индекс оставляет пропуск.
