## Reading a body

view-unpacked = Распаковано из gzip: { $size }. В режимах «Как есть» и «Hex» — исходные байты.
view-unpacked-in-part = После распаковки gzip тело больше { $size }. Остальное не показано.
view-bad-gzip = Тело в gzip повреждено: { $cause }.
view-bad-json = Некорректный JSON: { $cause }.
rows-scroll-bar = Полоса прокрутки
body-name = Текст тела
body-pretty = Формат
body-raw = Как есть
body-hex = Hex
body-empty = Тело пустое.
body-preparing = Чтение тела…
body-fold = Свернуть
body-unfold = Развернуть
body-copy = Копировать тело байт в байт
body-copy-hex = Копировать тело в hex
body-copy-selection = Копировать
body-copy-as-shown = Копировать всё как показано
body-find = Найти в теле
body-find-text = Что найти
body-find-next = Следующее совпадение
body-find-previous = Предыдущее совпадение
body-find-close = Закрыть поиск
body-found = { $place } из { $count }
body-found-many = { $place } из первых { $count }
body-found-none = Не найдено
body-save = Сохранить тело в файл
body-save-path = Файл для сохранения тела
body-save-now = Сохранить
body-save-replace = Заменить
body-save-close = Закрыть панель сохранения
body-save-no-path = Сначала укажите файл.
body-save-exists = Такой файл уже есть. Замените его или выберите другое имя.
body-save-failed = Не удалось записать файл: { $cause }.
body-saved = Сохранено байт в байт: { $size }

## Where and how a request is sent

send-to = Куда
send-target = Адресат
send-to-url = URL
send-to-ourselves = Этот приёмник
send-add-target = Новый адресат…
send-url = URL для отправки
send-nowhere = Сначала выберите адресата или введите URL.
send-sign = Подпись
send-sign-target = Секрет «{ $name }»
send-sign-endpoint = Секрет { $name }
send-sign-default = Секрет эндпоинта по умолчанию
send-sign-own = Секрет своего эндпоинта
send-sign-below = Секрет из поля ниже
send-sign-typed = Другой секрет
send-sign-keep = Оставить подпись
send-secret = Секрет для подписи
send-secret-hint = Вставьте секрет для подписи. Он не сохраняется.
send-secret-missing = Вставьте секрет для подписи.
send-time = Время
send-time-now = Сейчас
send-time-original = Исходное
send-time-shifted = Со сдвигом
send-shift = Сдвиг от текущего времени, например -301 или +5m
send-bad-shift = Укажите сдвиг в секундах или с единицей, например -301, +5m или -2h.
send-id = Id
send-id-keep = Тот же
send-id-new = Новый
send-id-typed = Свой
send-typed-id = Id отправляемого события
send-id-missing = Введите id события.
send-credentials = Отправить и учётные данные из запроса, например Authorization и Cookie

## The editor

editor-new-title = Новое событие
editor-from = Черновик из #{ $id }; исходный запрос не меняется
editor-live = Это событие о реальных деньгах. Получив его, приложение может провести операцию.
editor-back = Назад к запросу
editor-send = Отправить
editor-sending = Отправка…
editor-sent-unseen = Отправлено на { $place }: { $status }
editor-reset = Сброс
editor-undo-reset = Отменить сброс
editor-loading = Чтение запроса…
editor-unsigned = Провайдер запроса неизвестен, поэтому запрос уйдёт без новой подписи.
editor-sample = Пример
editor-event-type = Тип события
editor-tab-body = Тело
editor-tab-head = Заголовки
editor-tab-changes = { $count ->
    [0] Правки
   *[other] Правки ({ $count })
}
editor-tab-exact = Точный запрос
editor-json = JSON
editor-bad-json-hint = Некорректный JSON: { $cause }. Отправить его всё равно можно.
editor-unchanged = Правок нет
editor-unchanged-hint = Обновится только то, что выбрано выше. Остальные байты уйдут как пришли.
editor-not-ready = Запрос появится здесь, когда будет указано, куда его отправить, и в нём не останется ошибок.
editor-exact-hint = Время, новый id и подпись создаются заново в момент отправки. Секреты скрыты.
editor-head-hint = Host, длина, время и подпись обновляются. Изменённая вами строка уйдёт как написана.
editor-head-text = Строка запроса и заголовки
editor-bad-request-line = В первой строке должны быть метод и путь, например POST /webhook.
editor-bad-header = Строка { $line } в заголовках должна иметь вид «Имя: значение».
editor-header-unsaved = Введите значение { $name } заново или удалите эту строку. Учётные данные в черновике не сохраняются.
editor-body-text = Тело для отправки
editor-way-text = Текст
editor-way-fields = По полям
editor-way-file = Из файла
editor-layout = Формат
editor-indented = Править с отступами, отправлять в исходном формате
editor-as-written = Править как есть
editor-ends-original = Концы строк: исходные
editor-ends-lf = Концы строк: LF
editor-ends-crlf = Концы строк: CRLF
editor-fields = Изменяемые поля, по одному в строке
editor-too-large = Тело больше { $limit } можно править по полям или заменить из файла.
editor-not-text = Это тело — не текст в UTF-8: его можно править по полям или заменить из файла.
editor-paste-too-large = Слишком много для правки текстом. Сохраните это в файл и выберите «Из файла».
editor-file = Файл с телом запроса
editor-no-file = Выберите файл с телом запроса.
editor-file-unreadable = Не удалось прочитать { $path }: { $cause }.
editor-file-too-large = Файл больше { $limit } отправить нельзя.
editor-show-attempts = Показать ответ целиком
editor-hide-attempts = Назад к черновику

## Retrying as the provider does

retry-how = Попытки
retry-once = Одна
retry-as = Как у { $provider }
retry-speed = Скорость
retry-factor = { $factor }×
retry-schedule =
    { $count ->
        [one] До { $count } попытки, на этой скорости не дольше { $total }. Паузы у провайдера: { $gaps }.
        [few] До { $count } попыток, на этой скорости не дольше { $total }. Паузы у провайдера: { $gaps }.
       *[many] До { $count } попыток, на этой скорости не дольше { $total }. Паузы у провайдера: { $gaps }.
    }
retry-waiting = Попытка { $number } через { $time }
retry-delivered = Доставлено с { $count }-й попытки.
retry-stopped = Остановлено после { $count }-й попытки.
retry-gave-up = Доставка прекращена после { $count }-й попытки, как у провайдера.

## Attempts

attempt-name = Попытка a{ $id }
attempt-delivered = Для { $provider } это был бы успех
attempt-undelivered = Для { $provider } это была бы неудача
attempt-accepted = Принят
attempt-not-accepted = Не принят
attempt-no-reply = Нет ответа
attempt-nothing-came = Ответ не пришёл, показывать нечего.
attempt-forwarded = переслан
attempt-new-event = новое событие
attempt-unchanged = без правок
attempt-fields-edited = правки: { $names }
attempt-body-edited = тело изменено
attempt-reply = Ответ
attempt-request = Запрос
attempt-reply-body = Тело ответа
attempt-compare = Сравнить с { $other }
attempt-cut = Показаны последние попытки: { $count }.

## Batches

replay-title =
    { $count ->
        [one] Переотправить { $count } запрос
        [few] Переотправить { $count } запроса
       *[many] Переотправить { $count } запросов
    }
replay-ids-hint = У дублей новый id будет общим.
replay-order = Порядок
replay-received = Исходный
replay-reversed = Обратный
replay-shuffled = Случайный
replay-seed = Seed
replay-seed-unit = Тот же seed — тот же порядок.
replay-pace = Темп
replay-no-wait = Без пауз
replay-gaps = Исходные паузы
replay-steady = Равномерно
replay-speed-up = Ускорение
replay-speed-up-unit = × быстрее
replay-rate = Частота
replay-rate-unit = в секунду
replay-repeat = Отправить
replay-times = Отправок каждого запроса
replay-times-unit = × каждый,
replay-concurrency = Одновременных запросов
replay-concurrency-unit = одновременно
replay-fields = Изменить в каждом
replay-bad-number = { $name }: «{ $text }» — неподходящее число.
replay-start = Переотправить
replay-checking = Проверка запросов…
replay-back = Назад
replay-sending = Отправка на { $to }
replay-summary = Доставлено { $delivered } из { $planned }
replay-took = Отправлено на { $to } за { $time }
replay-unsent = Не отправлено: { $count }.
replay-tally = { $count } × { $status }
replay-changed =
    { $count ->
        [one] С прошлой попытки изменился { $count } ответ
        [few] С прошлой попытки изменились { $count } ответа
       *[many] С прошлой попытки изменилось { $count } ответов
    }
replay-line-changed = изменился
replay-log-hint = Сначала идут неудачи и изменения. Щелчок по изменившемуся ответу открывает сравнение, по любому другому — его запрос.
replay-log-cut = Здесь показано: { $count }. Каждая попытка хранится при своём запросе.
replay-done = Готово
replay-again = Отправить ещё раз…

## Timelines

timeline-none = Нет хронологии
timeline-none-hint = В запросе не указаны ни событие, ни объект, поэтому связать его с другими нельзя.
timeline-cut = Показаны только последние { $count }.
timeline-deliveries =
    { $count ->
        [one] { $count } доставка события
        [few] { $count } доставки события
       *[many] { $count } доставок события
    }
timeline-events = События объекта
timeline-schedule =
    { $count ->
        [one] { $provider } делает до { $count } попытки. Над линией — паузы по расписанию, под ней — фактические.
        [few] { $provider } делает до { $count } попыток. Над линией — паузы по расписанию, под ней — фактические.
       *[many] { $provider } делает до { $count } попыток. Над линией — паузы по расписанию, под ней — фактические.
    }
timeline-stop = Запрос #{ $id }
timeline-answered = Ответ { $status }
timeline-unanswered = Ответ не записан
timeline-gap = через { $gap }
timeline-on-schedule = через { $gap }, по расписанию
timeline-early = через { $gap }, раньше срока ({ $planned })
timeline-late = через { $gap }, позже срока ({ $planned })
timeline-after-success = через { $gap }, хотя уже доставлено
timeline-after-giving-up = через { $gap }, после последней попытки по расписанию
timeline-unproven = Не учитывается: подпись не подтверждена
timeline-live = Боевое
timeline-out-of-order = Не по порядку
timeline-order-hint = Событие пришло после более нового. Обработчик не должен откатывать из-за него состояние.
timeline-happened = Произошло в { $time }
timeline-happened-before = Произошло в { $time }, за { $delay } до получения

## Comparing

compare-title = Сравнение
compare-old = Было
compare-new = Стало
compare-names = Введите выше любой запрос (#12) или попытку (a3).
compare-unreadable = «{ $name }» — не запрос и не попытка. Запрос пишется как 12 или #12, попытка — как a3.
compare-working = Сравнение…
compare-swap = Поменять местами
compare-close = Закрыть
compare-tab-body = Тело ({ $count })
compare-tab-headers = Заголовки ({ $count })
compare-tab-reply = Ответ ({ $count })
compare-body = Тело
compare-head = Заголовки
compare-request-line = Строка запроса
compare-status = Код ответа
compare-same-headers = Заголовки совпадают.
compare-same-body = Тела совпадают байт в байт.
compare-same-body-short = То же тело
compare-same-unpacked = После распаковки тела совпадают, различается только сжатие.
compare-same-fields = Все поля совпадают. Байты различаются пробелами, порядком или записью значений, а это меняет подпись.
compare-no-fields = Тела различаются. Это не два JSON и не две формы, поэтому сравниваются только байты.
compare-cut = Показаны только первые изменённые поля: { $count }.
compare-more = Показать ещё (осталось { $count })
compare-no-reply = У одной из сторон нет ответа.
compare-old-body = Старое тело
compare-new-body = Новое тело
compare-place = Различие { $place } из { $count }
compare-previous = Предыдущее различие
compare-next = Следующее различие
