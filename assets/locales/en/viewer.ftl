## Reading a body

view-unpacked = Unpacked from gzip to { $size }. Raw and Hex show the bytes as they came.
view-unpacked-in-part = This gzip body unpacks to more than { $size }. Only that much is shown.
view-bad-gzip = This gzip body is damaged: { $cause }.
view-bad-json = This is not valid JSON: { $cause }.
rows-scroll-bar = Scroll bar
body-name = Body text
body-pretty = Pretty
body-raw = Raw
body-hex = Hex
body-empty = The body is empty.
body-preparing = Reading the body…
body-fold = Fold
body-unfold = Unfold
body-copy = Copy the exact body
body-copy-hex = Copy the body as hex digits
body-copy-selection = Copy
body-copy-as-shown = Copy all as shown
body-find = Find in the body
body-find-text = Text to find
body-find-next = Next match
body-find-previous = Previous match
body-find-close = Close find
body-found = { $place } of { $count }
body-found-many = { $place } of the first { $count }
body-found-none = No match
body-save = Save the body to a file
body-save-path = File to save the body in
body-save-now = Save
body-save-replace = Replace
body-save-close = Close saving
body-save-no-path = Name a file first.
body-save-exists = That file exists. Replace it, or choose another name.
body-save-failed = The file could not be written: { $cause }.
body-saved = Saved { $size }, exactly as it came

## Where and how a request is sent

send-to = To
send-target = Target
send-to-url = URL
send-to-ourselves = This receiver
send-add-target = Add target…
send-url = URL to send to
send-nowhere = Choose a target or type a URL first.
send-sign = Sign
send-sign-target = { $name }’s secret
send-sign-endpoint = Secret of { $name }
send-sign-default = Default endpoint’s secret
send-sign-own = Each endpoint’s own secret
send-sign-below = With the secret below
send-sign-typed = Another secret
send-sign-keep = Keep the signature
send-secret = Secret to sign with
send-secret-hint = Paste the secret to sign with. It is not saved.
send-secret-missing = Paste the secret to sign with.
send-time = Time
send-time-now = Now
send-time-original = Original
send-time-shifted = Shifted
send-shift = Shift from now, such as -301 or +5m
send-bad-shift = Write the shift as seconds or with a unit, such as -301, +5m or -2h.
send-id = Id
send-id-keep = Keep
send-id-new = New
send-id-typed = This one
send-typed-id = Event id to send
send-id-missing = Type the event id to send.
send-credentials = Also send captured credentials, such as Authorization and Cookie

## The editor

editor-new-title = New event
editor-from = Draft from #{ $id }; the capture stays as it is
editor-live = This event is about real money. The app that receives it may act on it.
editor-back = Back to the capture
editor-send = Send
editor-sending = Sending…
editor-sent-unseen = Sent to { $place }: { $status }
editor-reset = Reset
editor-undo-reset = Undo reset
editor-loading = Reading the capture…
editor-unsigned = No provider is known for this request, so it goes out without a new signature.
editor-sample = Sample
editor-event-type = Event type
editor-tab-body = Body
editor-tab-head = Headers
editor-tab-changes = { $count ->
    [0] Changes
   *[other] Changes ({ $count })
}
editor-tab-exact = Exact request
editor-json = JSON
editor-bad-json-hint = This is not valid JSON: { $cause }. It can still be sent.
editor-unchanged = Nothing is edited
editor-unchanged-hint = Only what is chosen above is renewed. Every other byte goes out as it came.
editor-not-ready = This shows once the request has a place to go and nothing is wrong with it.
editor-exact-hint = The time, a new id and the signature are made again at the moment of sending. Secrets are masked.
editor-head-hint = Host, the length, the time and the signature are renewed. A line that you edit goes out as you wrote it.
editor-head-text = Request line and headers
editor-bad-request-line = The first line must be a method and a path, such as POST /webhook.
editor-bad-header = Line { $line } of the headers must read Name: value.
editor-header-unsaved = Type the value of { $name } again, or delete its line. Credentials are not saved with a draft.
editor-body-text = Body to send
editor-way-text = Text
editor-way-fields = By field
editor-way-file = From a file
editor-layout = Layout
editor-indented = Edit indented, send in the original layout
editor-as-written = Edit exactly as written
editor-ends-original = Line ends as they came
editor-ends-lf = Line ends: LF
editor-ends-crlf = Line ends: CRLF
editor-fields = Fields to change, one a line
editor-too-large = A body over { $limit } is edited by field, or replaced from a file.
editor-not-text = This body is not UTF-8 text, so it is edited by field, or replaced from a file.
editor-paste-too-large = That is too much to edit as text. Save it to a file, and choose From a file.
editor-file = File to send as the body
editor-no-file = Choose the file to send as the body.
editor-file-unreadable = { $path } cannot be read: { $cause }.
editor-file-too-large = A file over { $limit } cannot be sent.
editor-show-attempts = Show the reply in full
editor-hide-attempts = Back to the draft

## Retrying as the provider does

retry-how = Tries
retry-once = Once
retry-as = As { $provider } does
retry-speed = Speed
retry-factor = { $factor }×
retry-schedule = Up to { $count } attempts, at most { $total } at this speed. The provider waits { $gaps }.
retry-waiting = Attempt { $number } follows in { $time }
retry-delivered = Delivered at attempt { $count }.
retry-stopped = Stopped after attempt { $count }.
retry-gave-up = Gave up after attempt { $count }, as the provider would.

## Attempts

attempt-name = Attempt a{ $id }
attempt-delivered = { $provider } would count this as delivered
attempt-undelivered = { $provider } would count this as failed
attempt-accepted = Accepted
attempt-not-accepted = Not accepted
attempt-no-reply = No reply
attempt-nothing-came = No reply came, so there is nothing to show.
attempt-forwarded = forwarded
attempt-new-event = new event
attempt-unchanged = unchanged
attempt-fields-edited = { $names } edited
attempt-body-edited = body edited
attempt-reply = Reply
attempt-request = Request
attempt-reply-body = Reply body
attempt-compare = Compare with { $other }
attempt-cut = The newest { $count } attempts are listed.

## Batches

replay-title = { $count ->
    [one] Resend { $count } capture
   *[other] Resend { $count } captures
}
replay-ids-hint = Duplicates share their new id.
replay-order = Order
replay-received = As received
replay-reversed = Reversed
replay-shuffled = Shuffled
replay-seed = Seed
replay-seed-unit = The same seed gives the same order.
replay-pace = Pace
replay-no-wait = Without waiting
replay-gaps = Original gaps
replay-steady = At a rate
replay-speed-up = Speed-up
replay-speed-up-unit = times as fast
replay-rate = Rate
replay-rate-unit = requests a second
replay-repeat = Send
replay-times = Times each
replay-times-unit = times each,
replay-concurrency = Requests at once
replay-concurrency-unit = at once
replay-fields = Change in each
replay-bad-number = { $name }: “{ $text }” is not a number that fits here.
replay-start = Resend
replay-checking = Checking every request…
replay-back = Back
replay-sending = Sending to { $to }
replay-summary = { $delivered } of { $planned } delivered
replay-took = Sent to { $to } in { $time }
replay-unsent = Not sent: { $count }.
replay-tally = { $count } × { $status }
replay-changed = { $count ->
    [one] { $count } reply changed since the last attempt
   *[other] { $count } replies changed since the last attempt
}
replay-line-changed = changed
replay-log-hint = Failures and changes come first. Click a changed reply to compare it, or any other to go to its capture.
replay-log-cut = { $count } are listed here. Every attempt is stored under its request.
replay-done = Done
replay-again = Send again…

## Timelines

timeline-none = No timeline
timeline-none-hint = This capture names no event or object, so no other can be linked to it.
timeline-cut = Only the newest { $count } are shown.
timeline-deliveries = { $count ->
    [one] { $count } delivery of
   *[other] { $count } deliveries of
}
timeline-events = Events about
timeline-schedule = { $provider } tries up to { $count } times. Planned gaps are above the line, real ones below.
timeline-stop = Capture #{ $id }
timeline-answered = Answered { $status }
timeline-unanswered = No reply on record
timeline-gap = { $gap } later
timeline-on-schedule = { $gap } later, on schedule
timeline-early = { $gap } later, before the planned { $planned }
timeline-late = { $gap } later, after the planned { $planned }
timeline-after-success = { $gap } later, though already delivered
timeline-after-giving-up = { $gap } later, after the last planned attempt
timeline-unproven = Not counted: its signature is not valid
timeline-live = Live
timeline-out-of-order = Out of order
timeline-order-hint = An event arrived after a newer one. A handler must not let it undo the newer state.
timeline-happened = Happened at { $time }
timeline-happened-before = Happened at { $time }, { $delay } before it arrived

## Comparing

compare-title = Compare
compare-old = Old side
compare-new = New side
compare-names = Type any capture (#12) or attempt (a3) above.
compare-unreadable = “{ $name }” names nothing to compare. Write a capture as 12 or #12, and an attempt as a3.
compare-working = Comparing…
compare-swap = Swap sides
compare-close = Close
compare-tab-body = Body ({ $count })
compare-tab-headers = Headers ({ $count })
compare-tab-reply = Reply ({ $count })
compare-body = Body
compare-head = Headers
compare-request-line = Request line
compare-status = Status
compare-same-headers = The headers are the same.
compare-same-body = The bodies are the same, byte for byte.
compare-same-body-short = Same body
compare-same-unpacked = The bodies are the same once unpacked, and differ in how they are packed.
compare-same-fields = Every field is the same. The bytes differ in spacing, order or spelling, which changes a signature.
compare-no-fields = The bodies differ. They are not both JSON or both forms, so only their bytes are compared.
compare-cut = Only the first { $count } changed fields are listed.
compare-more = Show more ({ $count } left)
compare-no-reply = One of the two has no reply.
compare-old-body = Old body
compare-new-body = New body
compare-place = Difference { $place } of { $count }
compare-previous = Previous difference
compare-next = Next difference
