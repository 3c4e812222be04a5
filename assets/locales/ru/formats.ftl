## Reading files

format-http = Сырой HTTP
format-pasted = Заголовки и тело
format-empty = Здесь нет запроса.
format-too-large = Пришлось бы прочитать за раз больше { $limit }. Разбейте файл или возьмите HAR либо JSON Lines с записями поменьше.
format-at-line = Строка { $line }: { $cause }
format-at-entry = Запись { $entry }: { $cause }
format-file-not-allowed = Запрос ссылается на файл «{ $name }», который без вашего разрешения не читается.
format-file-unreadable = Запрос ссылается на файл «{ $name }», который не удалось прочитать: { $cause }.
format-json-cut = JSON обрывается. Скопируйте или экспортируйте его заново.
format-json-broken = Не удалось прочитать JSON: { $cause }.
format-not-a-request = Это не запрос ни в одном из форматов, которые читает Hookloupe.
format-no-field = Нет поля «{ $name }».
format-bad-headers = Заголовки или поля должны быть именами с текстовыми значениями.
format-bad-time = «{ $time }» — не время. Пример: 2026-09-30T11:37:48Z.
format-bad-base64 = Содержимое должно быть в base64, но это не base64.
format-newer = Это записано более новой версией Hookloupe. Обновите Hookloupe, чтобы прочитать.
format-not-http = Это запись типа «{ $kind }», а не HTTP-запрос.
format-stray-line = «{ $line }» стоит среди заголовков, но это не заголовок. Приведите строку к виду «Имя: значение» или удалите.
format-many-headers = Заголовков в запросе больше, чем { $limit }.
format-unset-variable = В «{ $text }» есть переменная, не заданная в файле. Добавьте выше строку @name = value.
format-endless-variable = Переменные в файле циклически ссылаются друг на друга.
format-open-quote = В команде cURL не закрыта кавычка. Скопируйте команду заново целиком.
format-curl-no-url = В команде cURL нет URL.
format-curl-no-value = У опции cURL { $option } нет значения.
format-curl-no-input = Команда cURL берёт тело из стандартного ввода, а его в тексте нет.
format-curl-piped = Тело приходит из «{ $program }», а команды никогда не выполняются. Укажите тело в --data-raw.
format-curl-multipart = С --form cURL при каждом запуске создаёт новое тело, поэтому импортировать нечего.
format-curl-config = С --config опции лежат в другом файле. Перенесите их в команду.

## Tunnels

tunnel-bad-file = { $file } не описывает туннель: { $cause }
tunnel-no-command = Команда пуста.
tunnel-open-quote = В команде не закрыта кавычка.
tunnel-no-tls = { $name } передаёт обычный HTTP, а приёмник работает по TLS. Отключите TLS у приёмника: у туннеля он свой.
tunnel-not-installed = Программа { $name } не установлена или её нет в PATH. Скачать: { $url }
tunnel-not-found = В PATH нет программы { $name }.
tunnel-cannot-start = Не удалось запустить { $name }: { $cause }.
tunnel-ended = Процесс { $name } завершился ({ $status }).
public-not-https = Публичный URL — не https.
public-private-host = Хост публичного URL — локальный, частный или зарезервированный.
public-refused = { $problem } Такие провайдеры, как { $providers }, доставляют только на публичные https-адреса.
tunnel-unknown = Туннеля «{ $name }» нет. Известны такие: { $known }.
tunnel-ready = Публичный URL: { $url }
tunnel-changed = Публичный URL сменился на { $url } (был { $previous }). Обновите его у провайдеров.
tunnel-dropped = { $cause } Перезапуск через { $pause }.

## The public URL in the window

public-get = Публичный URL…
public-title = Публичный URL
public-intro = Программа-туннель на этом компьютере передаёт запросы из интернета в приёмник. Пока она работает, отправить запрос может любой, кто знает URL.
public-installed = Установлен
public-missing = Не установлен
public-own = Своя команда
public-typed = Туннель, запущенный вручную
public-install = Установите { $name }, добавьте в PATH и проверьте снова.
public-check-again = Проверить снова
public-command = Команда
public-command-hint = Вместо {"{"}port{"}"}, {"{"}host{"}"} и {"{"}url{"}"} подставляются значения приёмника. Команда запускается без оболочки.
public-url = URL
public-url-optional = Оставьте пустым, если команда сама выводит URL.
public-url-hint = Направьте туннель на { $local }. Схемы, которые подписывают URL, будут проверяться по введённому здесь.
public-start = Запустить туннель
public-use = Использовать URL
public-stop = Остановить туннель
public-forget = Не использовать URL
public-close = Закрыть
public-no-receiver = Приём остановлен.
public-busy = Прошлый туннель ещё останавливается.
public-starting = Подключение…
public-reconnecting = Переподключение…
public-failed = Сбой туннеля
public-ready = Публичный
public-register = Укажите провайдеру этот URL:
public-register-several = Укажите каждому провайдеру URL его эндпоинта:
public-copy = Копировать публичный URL
public-copy-endpoint = Копировать URL: { $name }
public-log = Лог
public-log-empty = Программа пока ничего не вывела.
public-see-log = { $cause } Причина может быть в логе.

## Import

import-unreadable = Не удалось прочитать: { $cause }.
import-added =
    { $format }: { $count ->
        [0] ничего не добавлено
        [one] добавлен { $count } запрос
        [few] добавлено { $count } запроса
       *[many] добавлено { $count } запросов
    }
import-known = импортировано ранее: { $count }
import-broken = не прочитано: { $count }
import-more-problems = … и ещё { $count }.
import-inexact =
    { $count ->
        [1] Источник мог не сохранить точные байты этого запроса.
        [one] Источник мог не сохранить точные байты { $count } запроса.
        [few] Источник мог не сохранить точные байты { $count } запросов.
       *[many] Источник мог не сохранить точные байты { $count } запросов.
    } Если подпись не сойдётся, диагностика поищет, что исправить.
import-untimed =
    { $count ->
        [1] Время получения не записано, поэтому свежесть неизвестна.
        [one] У { $count } запроса не записано время получения, поэтому их свежесть неизвестна.
        [few] У { $count } запросов не записано время получения, поэтому их свежесть неизвестна.
       *[many] У { $count } запросов не записано время получения, поэтому их свежесть неизвестна.
    }
import-title = Импорт запросов
import-text = Текст для импорта
import-text-hint = Вставьте запрос сюда
import-long-text = Вставлен текст: { $size }
import-clear = Очистить
import-file = Файл для импорта
import-or-file = Или выберите файл либо перетащите файлы в окно
import-pasted = Вставленный текст
import-now = Импорт
import-nothing = Вставьте запрос или выберите файл.
import-running = Импорт…
import-progress = Импорт… (MiB)
import-cancelled = Импорт отменён. Повторный импорт файла добавит остальное.
import-no-room = Не удалось сохранить рабочую копию импорта в папке данных: { $cause }.
import-done = Готово
import-drop = Отпустите для импорта
import-ask-files = Запрос берёт содержимое из файлов на этом компьютере. Разрешайте их чтение, только если доверяете источнику запроса.
import-read-files = Прочитать и импортировать

## Export

export-stripped =
    { $count ->
        [one] Учётные данные убраны из { $count } запроса.
        [few] Учётные данные убраны из { $count } запросов.
       *[many] Учётные данные убраны из { $count } запросов.
    }
export-passed-over =
    { $count ->
        [one] { $count } запрос — не HTTP; такое можно сохранить только в JSON Lines.
        [few] { $count } запроса — не HTTP; такое можно сохранить только в JSON Lines.
       *[many] { $count } запросов — не HTTP; такое можно сохранить только в JSON Lines.
    }
export-cancelled = Экспорт отменён.
export-no-provider = У запроса нет провайдера, поэтому подписать его нельзя.
export-title = Экспорт запросов
export-count =
    { $count ->
        [0] Подходящих запросов нет.
        [one] { $count } запрос
        [few] { $count } запроса
       *[many] { $count } запросов
    }
export-what = Запросы
export-format = Формат
export-about-jsonl = Без потерь, со временем и заметками. Для коллеги или тестовой фикстуры.
export-about-har = Для браузеров и прокси, с ответами.
export-about-curl = Команды Bash, которые отправляют точные байты.
export-about-http = Как при передаче по сети, сообщение за сообщением.
export-signature = Подпись
export-as-captured = Исходная
export-afresh = Новая
export-afresh-hint = Создаётся сейчас и остаётся свежей в пределах допуска провайдера. Секрет в экспорт не попадает.
export-to = Адрес
export-to-hint = Исходный, либо URL или имя адресата
export-credentials = Включить заголовки с учётными данными и секреты
export-file = Файл
export-file-name = Файл для записи
export-save = Сохранить
export-replace = Заменить
export-exists = Такой файл уже есть.
export-no-file = Выберите файл.
export-copy = Копировать
export-too-long = Больше { $limit } — слишком много для буфера обмена. Сохраните в файл.
export-not-text = Одно из тел — не текст, и буфер обмена его исказит. Сохраните в файл или скопируйте как cURL.
export-running = Экспорт…
export-saved =
    { $count ->
        [one] { $count } запрос сохранён в { $path }.
        [few] { $count } запроса сохранены в { $path }.
       *[many] { $count } запросов сохранено в { $path }.
    }
export-copied =
    { $count ->
        [one] { $count } запрос скопирован в формате «{ $format }».
        [few] { $count } запроса скопированы в формате «{ $format }».
       *[many] { $count } запросов скопировано в формате «{ $format }».
    }
