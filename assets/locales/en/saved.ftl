step-bad-shift = Write the shift in seconds, or as -10m or +1h.
step-two-bodies = A step has either body or body_base64.
step-no-event = A step needs a type, which names a sample, or a body of its own.
step-bad-times = times is from 1 to { $limit }.
step-bad-base64 = body_base64 is not base64
step-bad-method = { $provider } sends no webhook with the method { $method }.
step-runners-header = A file cannot set { $name }. Credentials, and where a request goes, come from the person who runs it.
step-needs-count = This step expects a count, and no count command is given.
step-needs-state = This step expects a state, and no state command is given.
scenario-many-steps = A scenario may have { $limit } steps.
scenario-no-variable = [vars] has no variable { $name }.
scenario-uncounted = No step checks the count, so a double credit would pass. Give a repeat “expect.count = 0”.
scenario-overwritten = The app's order replaced these fields of the saved event: { $fields }. To keep one, “set” it in the step.
scenario-braces-sent = [vars] has no variable { $name }, so it was sent as text, with its braces.
scenario-no-order = These events have no field for an order id. Name one with order in the file.
scenario-too-large = A scenario file may be { $limit } at most.
scenario-unreadable = { $path } cannot be read
scenario-not-utf8 = The file is not UTF-8. Save it so, since a body must keep its bytes.
expect-other-status = The step expects { $wanted }.
expect-no-text = Its reply lacks “{ $text }”: “{ $reply }”
expect-no-field = Its reply has no field { $path }: “{ $reply }”
expect-other-field = In its reply { $path } is { $found }, and not { $wanted }.
expect-count = The count moved by { $moved }.
expect-other-count = The count moved by { $moved }, and not by { $wanted }.
expect-state = The order's state is “{ $state }”.
expect-other-state = The order's state is “{ $state }”, and not “{ $wanted }”.
test-no-files = { $path } holds no .toml file.
test-many-files = A folder may hold { $limit } scenario files.
test-no-variable = No file has the variable { $name } in its [vars].
test-live = { $file } holds a live-mode event, which the app may take for real money.
save-no-provider = A saved event is signed on each run, so it needs a provider. Choose one, or describe your own.
save-providers = A file is for one provider, and these are of { $providers }. Save each to a file of its own.
save-count = A file takes from 1 to { $limit } captures.
save-not-whole = #{ $id } is not a whole request.
save-exists = { $path } is there already.
save-live = { $count ->
    [one] One event is live, so the file holds real customers' data.
   *[other] { $count } events are live, so the file holds real customers' data.
} Look through it before you share or commit it.
save-own-provider = { $provider } is your own provider file, so whoever runs this needs that too.
step-bad-query = A query has no spaces. Write one as %20.
save-masked = These fields look like credentials, and are masked: { $fields }.
step-expectation-why = The file says how the app must answer this event.
step-expectation-fix = Mend the handler, or the step if it expects the wrong thing.
