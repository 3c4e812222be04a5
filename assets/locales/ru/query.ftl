filter-bad-number = После «{ $term }» нужно число, например 100 или 19.99.
filter-lone-or = По обе стороны от OR нужны условия. Чтобы искать это слово, возьмите его в кавычки.
filter-open-bracket = Скобка не закрыта.
filter-stray-bracket = У этой скобки нет открывающей.
filter-empty-brackets = В скобках нет условия.
filter-too-deep = Наибольшая глубина вложенности скобок: { $limit }.
filter-key-order = номер заказа в магазине
filter-key-amount = сумма в основных единицах; также <, <= и >=
filter-key-currency = код валюты, например USD
filter-key-header = заголовок: header:X-Id=7
filter-key-query = параметр запроса: query:page=2
hint-or = Варианты соединяет только OR заглавными буквами. Это слово ищется как текст.
hint-and = Пробел уже означает «и». Это слово ищется как текст.
hint-spaces = Оператор пишется без пробелов.
hint-colon = Между полем и значением ставится =, а не двоеточие.
hint-key = Для этого есть фильтр «{ $key }:».
hint-not-equal = Оператора != нет. Для отрицания поставьте - перед условием.
hint-no-field = В последних запросах нет поля { $field }.
hint-no-amount = Ни у одного из последних запросов нет суммы по файлу провайдера.
hint-value = В последних запросах это значение записано иначе.
fact-order = Заказ
fact-amount = Сумма
fact-amount-minor = { $place } в разменных единицах
fact-amount-hundredths = { $place } в сотых долях
fact-amount-currency = { $amount }; валюта: { $currency }
