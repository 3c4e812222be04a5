audit-pass = Pass
audit-fail = Fail
audit-undetermined = Undetermined
audit-skipped = Skipped
audit-tally-pass = { $count } passed
audit-tally-fail = { $count } failed
audit-tally-undetermined = { $count } undetermined
audit-tally-skipped = { $count } skipped
audit-columns = | Check | Result | What happened |
audit-quote-cut = ({ $size } more)
audit-report-title = { $provider } handler at { $url }

## The checks: what the handler must do, why it matters, and the fix

check-accepts-valid = Accepts a correct event
check-accepts-valid-why = An event that the handler refuses is a payment that the shop never hears of.
check-accepts-valid-fix = Check the URL, the event's fields and the signature. With the digest that your code computed, Hookloupe can say how it differs.
check-accepts-raw-bytes = Verifies exactly what was sent
check-accepts-raw-bytes-why = A handler that verifies a trimmed, decoded or reprinted body works until the first order with a space, a slash or a non-Latin name.
check-accepts-raw-bytes-fix = Collect the whole body as bytes, and verify it before any middleware, parser or character set changes it.
check-accepts-header-case = Reads header names in any case
check-accepts-header-case-why = HTTP/2, tunnels and load balancers turn header names to lower case.
check-accepts-header-case-fix = Look headers up through your framework, not by exact key in a map.
check-rejects-unsigned = Refuses an unsigned event
check-rejects-unsigned-why = Anyone who knows the URL can send one.
check-rejects-unsigned-fix = Answer 400 or 401 when the signature is absent, before doing anything else.
check-rejects-wrong-secret = Refuses another secret
check-rejects-wrong-secret-why = If any signature will do, anyone can mark an order as paid.
check-rejects-wrong-secret-fix = Compare the signature with your own in constant time, and stop with 400 or 401 when they differ.
check-rejects-tampered = Refuses a changed body
check-rejects-tampered-why = Whoever sees one real event could change its amount or its order and send it to you.
check-rejects-tampered-fix = Verify every request over its whole body, and act only on the bytes that were verified.
check-rejects-malformed = Refuses a malformed signature cleanly
check-rejects-malformed-why = A comparison that accepts part of a signature can be guessed, and one that throws lets anyone fill your logs or stop the process.
check-rejects-malformed-fix = Turn both signatures into bytes, answer 400 if their lengths differ, and only then compare them.
check-rejects-stale = Refuses an old timestamp
check-rejects-stale-why = Without a limit, a request that leaks from a log stays good for ever.
check-rejects-stale-fix = Answer 400, without throwing, when the timestamp is older than the limit.
check-rejects-future = Refuses a timestamp from the future
check-rejects-future-why = A request dated ahead can be replayed until its time has passed.
check-rejects-future-fix = Compare the absolute difference between the timestamp and your clock with the limit.
check-rejects-bad-timestamp = Refuses a timestamp that is no time
check-rejects-bad-timestamp-why = Every comparison with NaN is false, so such a request never looks too old.
check-rejects-bad-timestamp-fix = Parse the timestamp strictly, and go on only if its age is within the limit.
check-acknowledges-duplicate = Acknowledges a repeat
check-acknowledges-duplicate-why = The provider takes any other answer as a failure, and keeps retrying.
check-acknowledges-duplicate-fix = Answer with success when the event id is already known.
check-acknowledges-unknown-type = Acknowledges an unknown type
check-acknowledges-unknown-type-why = Providers add event types, and retry or disable an endpoint that refuses them.
check-acknowledges-unknown-type-fix = Answer with success, and do nothing, for a type that you do not handle.
check-processes-once = Acts once on a retry
check-processes-once-why = Providers deliver at least once, so a lost reply would credit the payment twice.
check-processes-once-fix = Store the event id in the same transaction as its effect, and skip ids that are already there.
check-processes-once-concurrently = Acts once on simultaneous copies
check-processes-once-concurrently-why = Two copies can both pass a look-up before either has stored its id.
check-processes-once-concurrently-fix = Insert the event id under a unique constraint first, and act only if the insert succeeds.
check-ignores-unsigned-id = Tells repeats by the signed id
check-ignores-unsigned-id-why = Whoever sees one real event can send it again under a new header, and be credited each time.
check-ignores-unsigned-id-fix = Take the event id from the signed body, not from the header.
check-answers-in-time = Answers in time
check-answers-in-time-why = The provider gives up and sends the event again, while the first copy may still be at work.
check-answers-in-time-fix = Store the event, answer, and do the slow work in a queue.
check-no-redirect = Answers at this URL
check-no-redirect-why = Providers do not follow redirects, so the event is never delivered.
check-no-redirect-fix = Register the final URL, with its scheme and final slash, and exempt it from login and language redirects.

## The requests

probe-valid = a correct event
probe-raw-bytes = a body with odd spacing, non-ASCII text, an escaped slash and 1.0
probe-header-case = a request with header names in lower case
probe-unsigned = a request with no signature
probe-time-alone = a signature header with only its timestamp
probe-wrong-secret = a signature made with another secret
probe-tampered = a body whose { $field } was changed after signing
probe-tampered-byte = a body with a byte added after signing
probe-short = the first half of the right signature
probe-empty-digest = a signature with an empty digest
probe-empty = an empty signature
probe-multi-byte = a signature with a multi-byte character
probe-not-digest = a signature of the right length that does not decode
probe-bare-word = a word in place of the signature
probe-stale = a correct signature from { $offset } ago
probe-future = a correct signature from { $offset } ahead
probe-bad-timestamp = a correct signature over the timestamp “{ $value }”
probe-retry = the same event, signed again
probe-copy = one of { $count } simultaneous copies
probe-other-id = the same request with another { $header }
probe-unknown-type = an event of the type “{ $kind }”

## What was seen

seen-answer = It answered { $answer } to { $probe }.
seen-no-answer = There was no answer to { $probe }. { $cause }
seen-all-refused = It refused all { $count } with { $answers }.
seen-accepted = It answered { $answer }, and so accepted { $probe }.
seen-crashed = It crashed, with { $answer }, where it should refuse { $probe }.
seen-limited = It answered { $answer } to { $probe }, so a rate limit hides what it would do.
seen-acted-anyway = It answered { $answer } to { $probe }, but the count moved, so it acted first.
seen-first-refused = It did not accept the first delivery, so nothing can be said of a second.
seen-acted-once = The count moved by { $moved }, as for one event.
seen-acted-again = The count moved by { $moved } where one event moves it by { $unit }.
seen-losers = Some copies got { $answers }, and the provider would send those again.
seen-no-count = A reply cannot show whether the app acted. Give a count command to find out.
seen-count-still = A correct event did not move the count within { $limit }. Use an event that the app acts on, give an order command if it credits only its own orders, or wait longer.
seen-slowest = The slowest answer took { $elapsed }, and the limit is { $limit }.
seen-redirect = It answered { $answer }, pointing to { $location }.
seen-no-redirect = No correct event was redirected.
seen-skew-ahead = The handler's clock is { $offset } ahead of this computer's.
seen-skew-behind = The handler's clock is { $offset } behind this computer's.
seen-reply-text = Its reply says: “{ $text }”
count-no-number = The count command printed no whole number: “{ $output }”

## Why a correct event may have been refused

refused-redirect = The provider would not follow this redirect.
refused-signature = Such a reply is usually about the signature or a login: another secret, or a hash of something other than the raw body.
refused-forbidden = A CSRF check, a login or a list of allowed addresses may stand before the handler; else it has another secret.
refused-not-found = Check the path of the URL; or the handler does not know this event's order.
refused-method = The route does not take this method.
refused-content = The handler does not accept this event's type or fields; try one of your own events.
refused-limited = A rate limit stands before the handler.
refused-crash = The handler crashed; its log will say why.
refused-reply = { $provider } does not count this reply as a delivery.

## Why a check was skipped

skip-not-accepted = The handler did not accept a correct event.
skip-cancelled = The audit was cancelled.
skip-body-unsigned = { $provider } does not sign the body.
skip-body-shape = The body is neither a JSON object nor a form.
skip-no-header = { $provider } puts no signature in a header.
skip-no-time = { $provider } signs no time.
skip-no-type = The event has no type to change.
skip-no-unsigned-id = { $provider } sends no unsigned id header.

## Before an audit

audit-notice = This sends { $requests ->
    [one] one request
   *[other] { $requests } requests
} to { $url }. The app may act on the correct events among them ({ $events }).
audit-notice-scenario = This sends { $requests ->
    [one] one correct event to { $url }, and it takes
   *[other] { $requests } correct events to { $url }, and they take
} effect in the app.
audit-live = The event is in live mode, so the app may credit a real order several times.
audit-order-live = The order command makes live-mode events, which were not sent. Put the app in test mode.
audit-no-provider = An audit needs a provider to sign as. Choose one, or an endpoint that has one.

## Scenarios

scenario-no-steps = A scenario needs at least one [[step]].
scenario-unknown = There is no scenario “{ $name }”. Choose from { $known }, or give the path of a file.
scenario-other-provider = The scenario { $name } is for the provider { $provider }.
scenario-report-title = { $scenario }: { $provider } handler at { $url }
scenario-step-why = The provider retries an event that is not acknowledged, even one that the shop has no use for.
scenario-step-fix = Answer every verified event with success, and check that the app knows this order.
scenario-end = What the shop ends up with
scenario-end-why = An order released on the wrong event is goods given away, and one never released is a paying customer left waiting.
scenario-end-fix = Decide by the event's type and the order's stored state. For a scenario, the count command must count released orders alone.
scenario-look = Check this in your app.
scenario-no-count = Check this in your app, or give a command that counts released orders.
scenario-as-expected = The count agrees.
scenario-released = The count had moved after { $kind }, when nothing more was to be released.
scenario-not-released = The count did not move on { $kind }.

## The dialog

audit-title = Audit a handler
audit-kind-checks = Checks
audit-kind-scenario = Scenario
audit-about-checks = Correct, forged, stale and repeated events show whether your handler would credit a payment that it should not.
audit-about-scenario = The events of one order arrive in turn, as the provider would send them.
audit-handler = Handler
audit-secret = Its secret
audit-secret-hint = The target's, or else the endpoint's
audit-event = Event
audit-event-capture = Capture #{ $id }
audit-event-sample = A sample
audit-which-scenario = Which scenario
audit-choose-scenario = Choose a scenario.
audit-copy-scenario = Copy the scenario's file
audit-own-scenarios = Your own files go in { $folder }
audit-order = Your order id
audit-order-hint = A made-up one
audit-edits = Change fields
audit-count = Count command
audit-count-checks = Optional. A shell command that prints how many times the app has acted; the three checks on acting once need it.
audit-count-scenario = Optional. A shell command that prints how many orders the app has released.
audit-wait = Wait up to
audit-bad-wait = Write the wait as 3s or 500ms.
audit-run = Run
audit-run-live = Run with a live event
audit-run-again = Run again
audit-run-check = Run this check again
audit-running = An audit is running.
audit-progress = { $done } of { $total } requests
audit-stop = Stop
audit-back = Back
audit-copy = Copy as Markdown
audit-save = Save report…
audit-why = Why it matters: { $why }
audit-fix = Fix: { $fix }
audit-which-request = Which request
audit-request = Request
audit-reply = Reply
audit-warn = Warning
audit-tally-warn = { $count ->
    [one] 1 warning
   *[other] { $count } warnings
}
probe-padded = a value with spaces around it
probe-empty-value = an empty value
probe-nested = a nested value whose keys are not in order
probe-escaped = a value with quotes, slashes and non-ASCII text
probe-split = a body whose two parts meet inside a character
probe-control = { $kind } of another order
seen-all-accepted = It accepted each: { $probes }.
seen-as-library = { $provider }'s own library does the same.
seen-no-limit-asked = { $provider } is not known to ask for a limit. One stops replays, but may also refuse a retry that keeps its first timestamp.
seen-slowest-quick = The slowest answer took { $elapsed }. How long { $provider } waits is not known, but no provider is known to wait less than { $limit }.
seen-restless = The command prints something else each time, so it shows nothing of the events. Nothing else may change the app during an audit.
seen-no-race = At most one copy reached the handler, so none of them met.
command-not-run = { $name }: it could not be run: { $cause }.
command-timeout = { $name }: it did not finish within { $limit }.
command-failed = { $name }: it failed ({ $status }): “{ $output }”
state-empty = The state command printed nothing for the order “{ $order }”.
refused-unknown = That does not show whether it refuses the signature or the event's fields; its log may.
refused-past-signature = It answers a wrong signature otherwise, so this one got through, and it is the event that it refuses. Start from one of your own events, or add the fields and the order that it needs.
refused-body = { $provider } counts a delivery only if the body is exactly “{ $wanted }”, and it is “{ $text }”.
skip-no-free-text = { $provider } signs only some fields, and none of this event can be reworded.
skip-asked = It was left out on request.
scenario-not-whole = Not every event was accepted, so the rest shows nothing.
scenario-no-control = Paying another order did not move the count either, so its standing still shows nothing. If the app credits only its own orders, give an order command.
scenario-never-moved = If the app is slow, wait longer. If it credits only its own orders, give an order command; if it asks the provider first, also a port for the stand-in API.
scenario-no-state = The count cannot show that a late or repeated event leaves the order as it is. Give a command that prints the order's state.
scenario-state-changed = The order's state went from “{ $before }” to “{ $after }” on { $kind }.
scenario-state-kept = The order's state stayed “{ $state }” on { $kind }.
scenario-state-still = The state was “{ $state }” before the first event too, so the command is not seen to follow this order.
api-none = The file of { $provider } describes no stand-in for its API.
api-no-port = The stand-in API cannot listen on port { $port }
api-unused = The app never called the stand-in API. Check the API's URL in its settings.
api-missed = The stand-in API had no answer to: { $calls }
api-full = It holds { $limit } objects at most.
api-no-object = The sample { $kind } holds no object with an id.
file-bad-route = Write “{ $route }” as a method and a path, such as GET /invoices.
audit-endpoint = Endpoint
audit-last-report = Last report
audit-remembered = This is an earlier report. Go back and run the audit.
audit-more = Orders, fields and headers
audit-headers = Set headers
audit-headers-hint = Name: value, one a line. A credential is not remembered; a target keeps those.
audit-bad-header = Write each header as Name: value.
audit-bad-port = Write the port as a number from 1 to 65535.
audit-order-command = Order command
audit-order-command-hint = For an app that credits only its own orders: a shell command that makes one. Each PATH=TEXT line that it prints is set in the events.
audit-state-command = State command
audit-state-hint = Optional. A shell command that prints the state of the order in HOOKLOUPE_ORDER. A late or repeated event must not change it.
audit-api-port = Stand-in API port
audit-api-hint = For an app that reads the order back from the provider. Point its API URL at this port on 127.0.0.1.
audit-checks-chosen = { $chosen } of { $all }
audit-fail-on-warn = A warning counts as a failure
probe-about-paid = { $probe }, about an order that is paid
scenario-late = The count moved after the wait for it had ended, so it cannot be laid to an event. Wait longer, and count released orders alone.
