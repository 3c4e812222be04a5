unit-milliseconds = { $count } ms
unit-seconds = { $count } s
unit-minutes = { $count } min
unit-hours = { $count } h
unit-days = { $count } d
unit-years = { $count } y

## Requests

head-unreadable = This is not an HTTP/1 request: { $cause }.
head-incomplete = The request ends before the empty line that closes its headers.
head-line-break = { $name } holds a line break, which would start another header.
head-bad-name = “{ $name }” cannot be a header name. Use letters, digits and hyphens.

## Body fields

path-unreadable = “{ $path }” is not a field path. Write it as data.amount or items[0].id.
edit-unreadable = “{ $edit }” is not an edit. Write PATH=TEXT or PATH:=JSON.
edit-bad-json = The value for { $path } is not JSON: { $cause }.
edit-no-field = The body has no field { $path }.
edit-not-fields = The body is neither JSON nor a form, so it has no field { $path }.
