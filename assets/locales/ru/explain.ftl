## What an explanation adds to the verdicts

explain-no-provider = Провайдер не распознан.
explain-no-secret = Секрета нет.
explain-valid-earlier = Подпись была верна с прежним секретом, поэтому запрос по-прежнему считается подтверждённым.
explain-forwarding = Сейчас его обрабатывает приложение.
explain-delivered = Приложение приняло это событие.
explain-failed = Приложение ответило, но не успехом. Событие всё ещё ждёт доставки.
explain-missed = Приложение не ответило. Событие всё ещё ждёт доставки.
explain-held = Это боевое событие подтверждено здесь, и провайдер больше его не пришлёт. Оно всё ещё ждёт доставки в приложение.
explain-dismissed = Вы отказались от доставки этого события в приложение.
explain-doubtful = Событие помечено как боевое, но не проходит проверку секретом эндпоинта. Доставлять его не нужно, если только секрет не ошибочный.

## A row's flags

flag-blocked-method = Не тот метод
flag-blocked-browser = Из браузера
flag-blocked-unsigned = Нет подписи
flag-blocked-path = Опасный путь

## Copying, failed work and the log

body-not-text = Эти байты — не текст, и копирование исказило бы их. Откройте их в hex или сохраните в файл.
job-panicked = Задача прервана из-за ошибки в Hookloupe. Подробности — в журнале; его можно открыть в окне «О программе».
about-log = Журнал
about-open-log = Открыть журнал
