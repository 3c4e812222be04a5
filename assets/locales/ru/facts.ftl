## What is known of a provider, and what is Hookloupe's own choice

fact-not-known = Неизвестно
fact-never-retries = Повторов нет
fact-success-not-known = Неизвестно; Hookloupe засчитывает любой 2xx
fact-success-typed = { $rule }, с заголовком Content-Type
fact-timeout-not-known = Неизвестно; Hookloupe ждёт { $limit }
fact-tolerance-assumed = { $rule } (допуск Hookloupe; допуск провайдера неизвестен)
fact-id-with = { $id } вместе с { $others }
retry-never = { $provider } не повторяет доставку.
next-retries-not-known = Для { $provider } это неудачная доставка. Расписание повторов неизвестно.
next-not-known = Hookloupe считает эту доставку неудачной. Что дальше сделает { $provider }, неизвестно.
timeout-not-known = Этот лимит задаёт Hookloupe; сколько ждёт { $provider }, неизвестно.
tolerance-not-known = Этот допуск задаёт Hookloupe; допуск { $provider } неизвестен.
card-old-assumed = Возраст { $age }, допуск Hookloupe { $limit }
card-ahead-assumed = Спешит на { $age }, допуск Hookloupe { $limit }
card-probe = Проверочный запрос
card-probe-reason = { $provider } нарочно подписывает такие неверно
explain-probe = Запрос помечен как проверочный: { $provider } нарочно подписывает такие неверно и ждёт отказа. О вашем ключе он ничего не говорит.
seen-slowest-no-limit = Самый долгий ответ занял { $elapsed }. Сколько ждёт { $provider }, неизвестно.
refused-no-content-type = { $provider } не считает ответ без Content-Type успешной доставкой.
file-place-if = Место с «if» нельзя подписывать, и в нём не может быть подписи или метки времени. Используйте вариант.
