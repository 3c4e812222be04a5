## Controls

widget-browse = Обзор…
widget-cancel = Отмена
widget-close = Закрыть
widget-close-dialog = Закрыть диалог
widget-copied = Скопировано
widget-hide-secret = Скрыть секрет
widget-path-hint = Введите или выберите путь
widget-progress = { $done } из { $total }
widget-save = Сохранить
widget-show-secret = Показать секрет

## Remembered state

memory-unreadable = Не удалось прочитать сохранённое состояние окна ({ $cause }). Оно оставлено в { $path }.
memory-unwritable = Не удаётся сохранить состояние окна в { $path }: { $cause }.

## Verdicts in a word

verdict-valid = Верна
verdict-invalid = Неверна
verdict-missing = Без подписи
verdict-unchecked = Не сверена
verdict-refused = Отказ
verdict-under-a-second = <1 с
verdict-future = Спешит
verdict-malformed = Ошибка
verdict-unknown = Неизв.
verdict-retry = Повтор { $delivery }
verdict-identical = Копия
verdict-conflict = Конфликт
verdict-first = 1-й из { $of }
verdict-not-http = Не HTTP

flag-live = Боевое
flag-live-about = Провайдер пометил событие как боевое: речь о реальных деньгах или данных продакшена.
flag-id-mismatch = Разные id
flag-id-mismatch-about = Неподписанный id в заголовке отличается от подписанного. Доверяйте только подписанному.
flag-out-of-order = Не по порядку
flag-out-of-order-about = Пришло после более нового события того же объекта.
flag-missed-about = Приложение не ответило, поэтому могло не получить этот запрос.
flag-pinned = Закреплён
flag-pinned-about = При удалении старых запросов закреплённые остаются.
flag-imported = Из импорта

## Commands

command-edit = Изменить и переотправить
command-resend = Переотправить
command-replay = Переотправить с параметрами…
command-retry = Повторять как провайдер
command-audit-with = Аудит обработчика этим запросом…
command-copy-curl = Копировать cURL
command-copy-fresh-curl = Копировать cURL с новой подписью
command-copy-body = Копировать тело
command-export-selected = Экспорт выбранного…
command-compare = Сравнить
command-first-delivery = К первой доставке
command-pin = Закрепить
command-unpin = Открепить
command-note = Написать заметку
command-delete = Удалить…
command-new-event = Новое событие
command-send-sample = Отправить пример с подписью
command-catch-up = Дослать
command-replay-all = Переотправить список…
command-audit = Аудит обработчика…
command-filter = Фильтровать список
command-select-all = Выбрать все
command-import = Импорт…
command-export = Экспорт списка…
command-prune = Удалить старые запросы…
command-clear = Очистить историю…
command-copy-url = Копировать URL
command-public-url = Публичный URL…
command-start-listening = Начать приём
command-stop-listening = Остановить приём
command-edit-endpoint = Настройки эндпоинта…
command-add-endpoint = Новый эндпоинт…
command-add-target = Новый адресат…
command-new-provider = Описать своего провайдера…
command-find = Найти в теле
command-request-tab = Показать запрос
command-signature-tab = Показать подпись
command-timeline-tab = Показать хронологию
command-toggle-sidebar = Показать или скрыть боковую панель
command-toggle-plot = Показать или скрыть график
command-toggle-theme = Тёмная или светлая тема
command-zoom-in = Увеличить масштаб
command-zoom-out = Уменьшить масштаб
command-zoom-reset = Сбросить масштаб
command-palette = Все команды…
command-settings = Настройки…
command-about = О Hookloupe
command-quit = Выход

command-needs-selection = Сначала выберите запрос.
command-needs-one = Выберите только один запрос.
command-needs-two = Выберите два запроса или один дубль.
command-needs-repeat = Этот запрос — не дубль.
command-needs-requests = Список пуст.
command-needs-history = История пуста.
command-needs-listening = Приём остановлен.
command-needs-missed = Недоставленных событий нет.
command-needs-no-editor = Открыт редактор. Нажмите в нём «Отправить» или выйдите из него, чтобы переотправить запрос без правок.

menu-main = Меню
menu-selection = Выбранное
menu-send = Отправка
menu-history = История
menu-receiver = Приёмник
menu-view = Вид
palette-search = Введите команду

## The header and the filter

bar-listening = Идёт приём
bar-not-listening = Нет приёма
bar-filter = Фильтр
bar-filter-clear = Сбросить фильтр
bar-key-is = вердикт или флаг
bar-key-provider = кто отправил
bar-key-endpoint = имя эндпоинта
bar-key-type = тип события; * — любой текст
bar-key-id = id события или номер запроса
bar-key-object = счёт, сессия или выплата
bar-key-path = путь запроса
bar-key-status = код ответа: 500 или 5xx
bar-key-since = 10m, 2h или дата
bar-key-until = то же для конца периода

## The sidebar

side-requests = Запросы
side-endpoints = Эндпоинты
side-targets = Адресаты
side-any-path = Любой путь
side-other-paths = Прочие пути
side-endpoint-settings = Настройки: { $name }
view-all = Все
view-bad-signature = Ошибки подписи
view-bad-timestamp = Ошибки времени
view-duplicates = Дубли
view-sent = Отправленные
view-pinned = Закреплённые
view-live = Боевые
pane-resize-sidebar = Ширина боковой панели
pane-resize-list = Ширина списка

## The list and the plot

list-time = Время
list-provider = Провайдер
list-event = Событие
list-signature = Подпись
list-reply = Ответ
list-newest-first = Сначала новые
list-show-new =
    { $count ->
        [one] { $count } новый
        [few] { $count } новых
       *[many] { $count } новых
    }
list-no-match = Подходящих запросов нет
list-show-all = Показать все запросы
plot-name = Запросы по времени
plot-step = Запросов за { $step }
plot-good = Верные и свежие: { $count }
plot-bad = Ошибка подписи или времени: { $count }
plot-unchecked = Не сверены: { $count }
plot-hint = Щёлкните или выделите период, чтобы отфильтровать список.

## The status bar

status-requests =
    { $count ->
        [one] { $count } запрос
        [few] { $count } запроса
       *[many] { $count } запросов
    }
status-matching = Показано { $count } из { $total }
status-searching = Поиск…
status-rechecking = Перепроверка: { $done } из { $total }…
status-reply-rules = { $path }: действуют правила ответа
status-commands = { $keys }  Команды

## Banners and toasts

notice-port-busy = Порт { $port } занят другой программой, поэтому запросы не дойдут.
notice-use-port = Перейти на порт { $port }
notice-try-again = Повторить
notice-not-storing = Запросы не сохраняются, отправители получают 503. { $cause }
notice-read-again = Перечитать
notice-set-aside = Отложить файл и начать заново
notice-kept-as = Старый файл сохранён как { $path }.
notice-provider-file =
    { $others ->
        [0] Файл провайдера не используется. { $cause }
       *[other] Несколько файлов провайдеров не используются. Первый: { $cause }
    }
notice-no-chinese-font = В установленных шрифтах нет китайских иероглифов, поэтому вместо них видны квадраты. Установите Noto Sans CJK (fonts-noto-cjk в Debian и Ubuntu) и перезапустите Hookloupe.
opening-failed = Hookloupe не может открыть свои данные
opening-afresh = Отложить файл и начать новую историю
opening-afresh-hint = Файл будет переименован, ничего не удалится. Эндпоинты, адресаты и секреты останутся.
toast-dismiss = Убрать
toast-copied-url = Скопировано: { $url }
toast-copied-body = Тело скопировано.
toast-body-not-copied = Точно скопировать можно только текст до { $limit }. Сохраните это тело в файл.
toast-resent = #{ $id } отправлен на { $to }: { $status } за { $time }.

catch-up-show = Показать
catch-up-dismiss = Убрать…
catch-up-dismiss-question =
    { $count ->
        [one] Убрать из ожидания { $count } запрос к эндпоинту { $endpoint }?
        [few] Убрать из ожидания { $count } запроса к эндпоинту { $endpoint }?
       *[many] Убрать из ожидания { $count } запросов к эндпоинту { $endpoint }?
    }
catch-up-dismiss-consequence = В приложение ничего не уйдёт, и досылка их пропустит. Переотправить их по-прежнему можно, но теперь они могут быть удалены вместе со старыми запросами.
dismiss-doubtful-question = Убрать из ожидания запросы, не прошедшие проверку секретом эндпоинта ({ $count })?
timeline-schedule-part = Показаны попытки с { $first } по { $last }. Все паузы: { $gaps }.
timeline-other-id = С id { $id }
banner-more-owed = Ещё эндпоинты с непринятыми запросами ({ $count }): { $names }
banner-show-all-owed = Показать все
editor-question-title = Отправить черновик?
replay-will-send = Будет отправлено запросов: { $count }.
forecast-events = Будет отправлено событий: { $count }.
forecast-owed = Запросов, не доставленных приложению: { $count }.

## The empty window

welcome-title = Ждём вебхук
welcome-what = Каждый запрос сохраняется байт в байт, с проверкой подписи и поиском дублей.
welcome-url = Укажите отправителю этот URL
welcome-public = Подойдёт любой путь и метод. Провайдеру из интернета, например SnapEX Pay или IronixPay, нужен публичный HTTPS-адрес.
welcome-secret = Выберите провайдера и вставьте его секрет подписи
welcome-try = Попробуйте
welcome-sample = Hookloupe подпишет пример события этим секретом и отправит на свой же порт.
welcome-needs-secret = Сначала задайте секрет эндпоинта.
welcome-make-up = Нет секрета? Сгенерировать
welcome-save = Только сохранить
welcome-saved = Сохранено
welcome-elsewhere = Уже есть запрос? Вставьте команду cURL, перетащите сюда файл или
welcome-import = откройте импорт.

## The detail pane

detail-more = Другие команды
detail-continue-editing = Продолжить правку
detail-resend = Переотправить…
detail-resend-to = Переотправить на { $to }
detail-selected = Выбрано запросов: { $count }
detail-selected-hint = Shift расширяет выбор. { $key } добавляет или убирает строку.
detail-note = Заметка
detail-note-hint = Заметка к запросу. Фильтр ищет и по ней.
detail-tab-request = Запрос
detail-tab-signature = Подпись
detail-tab-timeline = Хронология
detail-head = Строка запроса и заголовки
detail-copy-head = Копировать строку запроса и заголовки
detail-head-raw = Показать заголовки в исходном виде
detail-head-table = Показать заголовки таблицей
detail-all-headers = Показать все заголовки ({ $count })
detail-decrypted = Показать расшифрованные данные
detail-rule-not-known = Какие ответы { $provider } считает успехом, неизвестно.
detail-no-reply-imported = Запрос импортирован, поэтому здесь на него не отвечали.
detail-no-reply-yet = Запрос переслан, но приложение не ответило.
detail-delivered = Для { $provider } это успешная доставка
detail-undelivered = Для { $provider } это неудачная доставка

remark-matches = совпадает
remark-differs = не совпадает
remark-signature = подпись
remark-seen = уже был
remark-new = id события
remark-other-id = отличается от подписанного id

card-refused = Отклонён с кодом { $status }
card-no-provider = Нет провайдера
card-no-provider-reason = Нет признаков известного провайдера
card-valid = Подпись верна
card-valid-reason = { $provider }, ваш секрет
card-valid-older = { $provider }, секрет { $number }
card-invalid = Подпись неверна
card-invalid-reason = Не сходится с вашим секретом { $provider }
card-missing = Нет подписи
card-missing-reason = В запросе нет подписи { $provider }
card-no-secret = Нет секрета
card-no-secret-reason = { $provider }, без проверки
card-unchecked = Подпись не сверена
card-unchecked-reason = При последней проверке секрет не был задан
card-see-why = Узнать причину
card-no-time = Нет метки времени
card-no-time-reason = Срок действия подписи не ограничен
card-no-time-sent = В схеме она есть, а в запросе нет
card-fresh = Метка свежая
card-stale = Метка устарела
card-future = Метка из будущего
card-old = Возраст { $age }, допуск { $limit }
card-ahead = Спешит на { $age }, допуск { $limit }
card-malformed = Ошибка в метке
card-malformed-reason = Не читается как время
card-unknown-age = Возраст неизвестен
card-unknown-age-reason = В импорте нет времени получения
card-no-id = Нет id события
card-no-id-reason = Дубли не распознать
card-first = Первая доставка
card-first-reason = { $id } пришёл впервые
card-repeated =
    { $count ->
        [one] Приходил ещё { $count } раз
        [few] Приходил ещё { $count } раза
       *[many] Приходил ещё { $count } раз
    }
card-see-deliveries = Показать доставки
card-retry = Повтор #{ $first }
card-retry-reason = Те же id и тело, через { $gap }
card-identical = Копия #{ $first }
card-identical-reason = Те же тело и подпись, через { $gap }
card-conflict = Конфликт с #{ $first }
card-conflict-reason = Тот же id, другое тело, через { $gap }
card-go-to-first = Перейти к #{ $first }

remedy-paste-secret = Вставьте секрет { $provider }, чтобы проверить запрос
remedy-verify = Сохранить и проверить
remedy-saved-for = Эндпоинт: { $path }
remedy-other-provider = Похоже на запрос от { $provider }
remedy-switch = Выбрать { $provider } для { $path }
remedy-work-out = Подобрать схему…
remedy-inexact = Источник импорта не хранит точные байты, так что подпись могла быть верной.
remedy-next-step = На запрос дан ответ { $status }. { $next }

## Dialogs

dialog-working = Выполняется…
dialog-name = Имя
dialog-optional = Необязательно
dialog-bad-size = «{ $text }» — не размер. Пример: 32 MiB или 10 GiB.
dialog-remove-ask = Удалить…
dialog-remove-question = Удалить { $name }?
dialog-remove = Удалить

delete-question =
    { $count ->
        [1] Удалить запрос #{ $id }?
        [one] Удалить { $count } запрос?
        [few] Удалить { $count } запроса?
       *[many] Удалить { $count } запросов?
    }
delete-consequence = Вместе с выбранным удалятся и его отправки. Отменить это нельзя.
delete-action = Удалить
clear-question = Очистить историю?
clear-consequence = Будут удалены все запросы (сейчас их { $count }), включая закреплённые, и все отправки. Эндпоинты, адресаты и секреты останутся. Отменить это нельзя.
clear-action = Удалить всё
prune-title = Удаление старых запросов
prune-keep = Оставить около
prune-spared = Закреплённые запросы и события, которые ещё не доставлены приложению, останутся.
prune-action = Удалить

keys-secret = Секрет
keys-secret-hint = Вставьте секрет или ключ подписи
keys-other = Секрет { $number }
keys-other-hint = Тоже принимается на время ротации
keys-add = Добавить секрет для ротации
keys-remove = Удалить секрет { $number }
headers-title = Заголовки
headers-add = Добавить заголовок
headers-name = Имя заголовка { $number }
headers-name-hint = Имя
headers-value = Значение заголовка { $number }
headers-value-hint = Значение
headers-remove = Удалить заголовок { $number }

endpoint-add-title = Новый эндпоинт
endpoint-title = Эндпоинт { $path }
endpoint-default-title = Эндпоинт по умолчанию
endpoint-default-about = Принимает все запросы, путь которых не относится к другим эндпоинтам.
endpoint-page-verifying = Проверка
endpoint-page-forwarding = Пересылка
endpoint-page-replying = Правила ответа
endpoint-path = Путь
endpoint-takes = Принимает { $url } и вложенные пути.
endpoint-needs-path = Задайте путь эндпоинта, например /snapex.
endpoint-provider = Провайдер
endpoint-public-url = Публичный URL
endpoint-public-url-hint = URL, который вы указали провайдеру. Нужен только схемам, которые подписывают URL.
endpoint-name-hint = Имя эндпоинта для фильтров и командной строки.
endpoint-forward-about = Каждый запрос сохраняется и пересылается байт в байт, а отправитель получает ответ вашего приложения. Пока оно недоступно, запросы ждут здесь.
endpoint-forward-to = Пересылать на
endpoint-forward-hint = URL или имя адресата. Пусто — не пересылать
endpoint-resign = Переподписывать секретом адресата
endpoint-resign-hint = Переподписываются только верные и свежие запросы. Остальные уходят без изменений.
endpoint-remove-consequence = Его секреты будут удалены. Запросы останутся, и их заново проверит эндпоинт, к которому перейдёт их путь.

reply-rules-about = Если правил нет, отправитель получает ответ, который его провайдер считает успешным.
reply-refuse = Отклонять
reply-strict = Неверные и несвежие запросы, как настоящий обработчик
reply-fail-first = Сбой для первых
reply-fail-first-hint = доставок события: код 500, чтобы увидеть повторы
reply-status = Код ответа
reply-status-hint = вместо обычного для провайдера
reply-delay = Задержка
reply-delay-hint = например 500ms или 20s, чтобы увидеть таймауты
reply-body = Тело
reply-body-hint = Обычное для провайдера
reply-bad-count = «{ $text }» — не число доставок. Введите целое число, например 2.
reply-bad-status = «{ $text }» — не код ответа. Пример: 200 или 503.
reply-bad-delay = «{ $text }» — не задержка. Пример: 500ms или 20s.

target-add-title = Новый адресат
target-title = Адресат { $name }
target-name-hint = Локальный сервер, Тестовый стенд
target-url = URL
target-url-hint = Если путь не указан, у каждого запроса остаётся свой.
target-secret-hint = Им ваше приложение проверяет подпись. Если пусто, берётся секрет эндпоинта.
target-headers-hint = Добавляются к каждому запросу и хранятся как секреты.
target-ca = Сертификат CA
target-ca-hint = Файл PEM, если TLS-сертификат адресата выдан частным центром сертификации.
target-remove-consequence = Его секрет и заголовки будут удалены. Отправки останутся в истории.

preferences-title = Настройки
preferences-appearance = Оформление
preferences-theme = Тема
preferences-system = Как в системе
preferences-light = Светлая
preferences-dark = Тёмная
preferences-zoom = Масштаб
preferences-language = Язык
preferences-receiver = Приёмник
preferences-listen-on = Слушать на
preferences-address = Адрес
preferences-port = Порт
preferences-exposed = На этот адрес могут отправлять запросы другие компьютеры в сети.
preferences-tls = Включить TLS со своим сертификатом
preferences-certificate = Сертификат (PEM)
preferences-key = Закрытый ключ (PEM)
preferences-max-body = Лимит тела
preferences-max-body-hint = На тело крупнее — ответ 413.
preferences-max-history = Лимит истории
preferences-max-history-hint = Сверх него — ответ 503. Ничего не удаляется.
preferences-tls-incomplete = Для TLS нужны и сертификат, и его закрытый ключ.
preferences-bad-address = «{ $text }» — не IP-адрес. Введите 127.0.0.1 только для этого компьютера или 0.0.0.0 для сети.
preferences-bad-port = «{ $text }» — не порт. Введите число до 65535.

about-title = О программе
about-what = Инспектор вебхуков, которому не нужны ни интернет, ни аккаунт.
about-data-folder = Папка данных
about-copy-folder = Копировать путь к папке данных
about-secrets = Секреты
flag-undelivered = Не доставлено
view-undelivered = Не доставлено
flag-failed-about = Приложение ответило, но не успехом.
flag-held-about = Боевое событие подтверждено здесь, но не передано приложению. Провайдер больше его не пришлёт.
command-deliveries-tab = Показать доставки
detail-tab-deliveries = Доставки
