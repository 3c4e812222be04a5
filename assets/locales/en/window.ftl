## Controls

widget-browse = Browse…
widget-cancel = Cancel
widget-close = Close
widget-close-dialog = Close the dialog
widget-copied = Copied
widget-hide-secret = Hide the secret
widget-path-hint = Type a path, or browse
widget-progress = { $done } of { $total }
widget-save = Save
widget-show-secret = Show the secret

## Remembered state

memory-unreadable = What the window had remembered could not be read ({ $cause }). It is kept as { $path }.
memory-unwritable = The window cannot remember its state in { $path }: { $cause }.

## Verdicts in a word

verdict-valid = Valid
verdict-invalid = Invalid
verdict-missing = Unsigned
verdict-unchecked = Unchecked
verdict-refused = Refused
verdict-under-a-second = <1 s
verdict-future = Future
verdict-malformed = Bad time
verdict-unknown = Unknown
verdict-retry = Retry { $delivery }
verdict-identical = Identical
verdict-conflict = Conflict
verdict-first = First of { $of }
verdict-not-http = Not HTTP
