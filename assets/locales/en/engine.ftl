## History

store-newer = { $path } was written by a newer Hookloupe, and is left untouched. Update Hookloupe, or use another data folder.
store-damaged = The history { $path } is damaged ({ $cause }), and is left untouched. Move it aside to start a new one; the .recover command of sqlite3 can often save what it holds.
store-foreign = it is another program's database
store-disk-full = The disk that holds { $path } is full. Free some space, or delete old captures.
store-at-limit = The history has reached its size limit of { $limit }. Prune old captures, or raise the limit in the settings.
store-unusable = The history { $path } cannot be used: { $cause }. Check that it exists and that you may write to it.
store-stopped = its writer has stopped
store-no-capture = There is no capture #{ $id }.
store-no-attempt = There is no attempt { $id }.
