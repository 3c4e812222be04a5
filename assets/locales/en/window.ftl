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

flag-live = Live
flag-live-about = The provider marks this event as live: it is about real money or production data.
flag-id-mismatch = Id mismatch
flag-id-mismatch-about = The unsigned id header differs from the signed id. Trust only the signed one.
flag-out-of-order = Out of order
flag-out-of-order-about = It arrived after a newer event about the same object.
flag-missed-about = The app gave no reply, so it may not have this request.
flag-pinned = Pinned
flag-pinned-about = Pruning keeps pinned captures.
flag-imported = Imported

## Commands

command-edit = Edit and resend
command-resend = Resend
command-replay = Resend with options…
command-retry = Retry as the provider does
command-audit-with = Audit a handler with this capture…
command-copy-curl = Copy as cURL
command-copy-fresh-curl = Copy as cURL, signed afresh
command-copy-body = Copy the body
command-export-selected = Export the selection…
command-compare = Compare
command-first-delivery = Go to the first delivery
command-pin = Pin
command-unpin = Unpin
command-note = Write a note
command-delete = Delete…
command-new-event = New event
command-send-sample = Send a signed sample
command-catch-up = Catch up
command-replay-all = Resend the list…
command-audit = Audit handler…
command-filter = Filter the list
command-select-all = Select all
command-import = Import…
command-export = Export the list…
command-prune = Prune old captures…
command-clear = Clear the history…
command-copy-url = Copy the URL
command-public-url = Get public URL…
command-start-listening = Start listening
command-stop-listening = Stop listening
command-edit-endpoint = Endpoint settings…
command-add-endpoint = Add endpoint…
command-add-target = Add target…
command-new-provider = Describe your own provider…
command-find = Find in the body
command-request-tab = Show the request
command-signature-tab = Show the signature
command-timeline-tab = Show the timeline
command-toggle-sidebar = Show or hide the sidebar
command-toggle-plot = Show or hide the plot
command-toggle-theme = Switch between the dark and light theme
command-zoom-in = Zoom in
command-zoom-out = Zoom out
command-zoom-reset = Reset the zoom
command-palette = All commands…
command-settings = Settings…
command-about = About Hookloupe
command-quit = Quit

command-needs-selection = Select a capture first.
command-needs-one = Select just one capture.
command-needs-two = Select two captures, or one duplicate.
command-needs-repeat = This capture is not a duplicate.
command-needs-requests = The list is empty.
command-needs-history = The history is empty.
command-needs-listening = The receiver is not listening.
command-needs-missed = Your app is owed nothing.
command-needs-no-editor = The editor is open. Use its Send button, or leave it to resend the capture unedited.

menu-main = Menu
menu-selection = Selection
menu-send = Send
menu-history = History
menu-receiver = Receiver
menu-view = View
palette-search = Type a command

## The header and the filter

bar-listening = Listening
bar-not-listening = Not listening
bar-filter = Filter
bar-filter-clear = Clear the filter
bar-key-is = a verdict or a flag
bar-key-provider = who sent it
bar-key-endpoint = an endpoint's name
bar-key-type = the event type; * stands for any text
bar-key-id = an event id, or a capture's number
bar-key-object = an invoice, session or payout
bar-key-path = the path that it came to
bar-key-status = the reply, as 500 or 5xx
bar-key-since = 10m, 2h or a date
bar-key-until = the same, for the end

## The sidebar

side-requests = Captures
side-endpoints = Endpoints
side-targets = Targets
side-any-path = Any path
side-other-paths = Other paths
side-endpoint-settings = Settings of { $name }
view-all = All
view-bad-signature = Bad signature
view-bad-timestamp = Bad timestamp
view-duplicates = Duplicates
view-sent = Sent
view-pinned = Pinned
view-live = Live events
pane-resize-sidebar = Width of the sidebar
pane-resize-list = Width of the list

## The list and the plot

list-time = Time
list-provider = Provider
list-event = Event
list-signature = Signature
list-reply = Reply
list-newest-first = Newest first
list-show-new = { $count } new
list-no-match = No capture matches
list-show-all = Show all captures
plot-name = Arrivals over time
plot-step = Arrivals per { $step }
plot-good = Valid and fresh: { $count }
plot-bad = Bad signature or time: { $count }
plot-unchecked = Unchecked: { $count }
plot-hint = Click or drag to filter the list.

## The status bar

status-requests =
    { $count ->
        [one] 1 capture
       *[other] { $count } captures
    }
status-matching = { $count } of { $total } shown
status-searching = Searching…
status-rechecking = Rechecking { $done } of { $total }…
status-reply-rules = { $path }: reply rules are on
status-commands = { $keys }  Commands

## Banners and toasts

notice-port-busy = Port { $port } is in use by another program, so no request can arrive.
notice-use-port = Use port { $port }
notice-try-again = Try again
notice-not-storing = Requests are not being stored, and senders get 503. { $cause }
notice-read-again = Read again
notice-set-aside = Set the file aside and start afresh
notice-kept-as = The old file is kept as { $path }.
notice-provider-file =
    { $others ->
        [0] A provider file is not in use. { $cause }
       *[other] Some provider files are not in use. The first: { $cause }
    }
notice-no-chinese-font = No installed font has Chinese characters, so they show as boxes. Install Noto Sans CJK (fonts-noto-cjk on Debian and Ubuntu), then start Hookloupe again.
opening-failed = Hookloupe cannot open its data
opening-afresh = Set it aside and start a new history
opening-afresh-hint = Setting it aside renames the file and deletes nothing. Endpoints, targets and secrets stay.
toast-dismiss = Dismiss
toast-copied-url = Copied { $url }
toast-copied-body = Copied the body.
toast-body-not-copied = Only text of up to { $limit } can be copied exactly. Save this body to a file instead.
toast-resent = Sent #{ $id } to { $to }: { $status } in { $time }.

catch-up-show = Show
catch-up-dismiss = Dismiss…
catch-up-dismiss-question =
    { $count ->
        [one] Dismiss 1 capture of the endpoint { $endpoint }?
       *[other] Dismiss { $count } captures of the endpoint { $endpoint }?
    }
catch-up-dismiss-consequence = Nothing is sent to your app, and catch-up skips what is dismissed. You can still resend it, but pruning may then delete it.
dismiss-doubtful-question =
    { $count ->
        [one] Dismiss 1 capture that fails under its endpoint's secret?
       *[other] Dismiss { $count } captures that fail under their endpoint's secret?
    }
timeline-schedule-part = Attempts { $first } to { $last } are shown. All gaps: { $gaps }.
timeline-other-id = Under the id { $id }
banner-more-owed = { $count } more endpoints have captures that your app has not accepted: { $names }
banner-show-all-owed = Show all
editor-question-title = Send this draft?
replay-will-send =
    { $count ->
        [one] This sends 1 request.
       *[other] This sends { $count } requests.
    }
forecast-events =
    { $count ->
        [one] 1 event will be sent.
       *[other] { $count } events will be sent.
    }
forecast-owed =
    { $count ->
        [one] 1 capture is waiting for your app.
       *[other] { $count } captures are waiting for your app.
    }

## The empty window

welcome-title = Waiting for a webhook
welcome-what = Every request is kept byte for byte, verified, and checked for duplicates.
welcome-url = Point a sender at this URL
welcome-public = Any path and method works. A provider on the internet, such as SnapEX Pay or IronixPay, needs a public HTTPS URL.
welcome-secret = Choose the provider, and paste its signing secret
welcome-try = Try it
welcome-sample = Hookloupe signs a sample event with that secret, and sends it to its own port.
welcome-needs-secret = Give the endpoint a secret first.
welcome-make-up = No secret yet? Make one up
welcome-save = Only save
welcome-saved = Saved
welcome-elsewhere = Captured it somewhere else? Paste a cURL command, drop a file here, or
welcome-import = import it.

## The detail pane

detail-more = More commands
detail-continue-editing = Continue editing
detail-resend = Resend…
detail-resend-to = Resend to { $to }
detail-selected = { $count } captures selected
detail-selected-hint = Shift extends the selection. { $key } adds a row, or takes it out.
detail-note = Note
detail-note-hint = A note on this capture. The filter searches it too.
detail-tab-request = Request
detail-tab-signature = Signature
detail-tab-timeline = Timeline
detail-head = The request line and headers
detail-copy-head = Copy the request line and headers
detail-head-raw = Show the headers exactly as they came
detail-head-table = Show the headers as a table
detail-all-headers = Show all { $count } headers
detail-decrypted = Show the decrypted payload
detail-rule-not-known = Which replies { $provider } counts as delivered is not known.
detail-no-reply-imported = This capture was imported, so it was not answered here.
detail-no-reply-yet = The request was passed on, and the app has not answered.
detail-delivered = { $provider } counts this as delivered
detail-undelivered = { $provider } counts this as a failure

remark-matches = matches
remark-differs = does not match
remark-signature = signature
remark-seen = seen before
remark-new = event id
remark-other-id = differs from the signed id

card-refused = Refused with { $status }
card-no-provider = No provider
card-no-provider-reason = Nothing in it names a known provider
card-valid = Signature valid
card-valid-reason = { $provider }, with your secret
card-valid-older = { $provider }, with secret { $number }
card-invalid = Signature invalid
card-invalid-reason = It does not match your { $provider } secret
card-missing = Not signed
card-missing-reason = It carries no { $provider } signature
card-no-secret = No secret
card-no-secret-reason = { $provider }, not checked
card-unchecked = Not checked
card-unchecked-reason = The secret was not set when it was last checked
card-see-why = See why
card-no-time = No timestamp
card-no-time-reason = No signed time limits a replay
card-no-time-sent = The scheme has one, but this request does not
card-fresh = Timestamp fresh
card-stale = Timestamp stale
card-future = Time in the future
card-old = { $age } old on arrival, limit { $limit }
card-ahead = { $age } ahead on arrival, limit { $limit }
card-malformed = Bad timestamp
card-malformed-reason = It cannot be read as a time
card-unknown-age = Age unknown
card-unknown-age-reason = The import does not say when it arrived
card-no-id = No event id
card-no-id-reason = Repeats cannot be recognised
card-first = First delivery
card-first-reason = { $id } is new
card-repeated =
    { $count ->
        [one] It came once more
       *[other] It came { $count } more times
    }
card-see-deliveries = See the deliveries
card-retry = Retry of #{ $first }
card-retry-reason = Same id and body, { $gap } later
card-identical = Copy of #{ $first }
card-identical-reason = Same body and signature, { $gap } later
card-conflict = Conflicts with #{ $first }
card-conflict-reason = Same id, another body, { $gap } later
card-go-to-first = Go to #{ $first }

remedy-paste-secret = Paste your { $provider } secret to verify this capture
remedy-verify = Save and verify
remedy-saved-for = Endpoint: { $path }
remedy-other-provider = This capture looks like { $provider }
remedy-switch = Use { $provider } for { $path }
remedy-work-out = Work out the scheme…
remedy-inexact = The source of this import cannot hold the exact bytes, so the signature may have been right.
remedy-next-step = It was answered with { $status }. { $next }

## Dialogs

dialog-working = Working…
dialog-name = Name
dialog-optional = Optional
dialog-bad-size = “{ $text }” is not a size. Write it as 32 MiB or 10 GiB.
dialog-remove-ask = Remove…
dialog-remove-question = Remove { $name }?
dialog-remove = Remove

delete-question =
    { $count ->
        [1] Delete capture #{ $id }?
       *[other] Delete { $count } captures?
    }
delete-consequence = Whatever was sent from the selection is deleted with it. This cannot be undone.
delete-action = Delete
clear-question = Clear the history?
clear-consequence = Every capture is deleted ({ $count } now), even if it is pinned, with all that was sent. Endpoints, targets and secrets stay. This cannot be undone.
clear-action = Delete everything
prune-title = Prune old captures
prune-keep = Keep about
prune-spared = Pinned captures, and events that still wait for your app, are kept.
prune-action = Prune

keys-secret = Secret
keys-secret-hint = Paste the signing secret or key
keys-other = Secret { $number }
keys-other-hint = Also accepted, while you rotate secrets
keys-add = Accept another secret, for rotation
keys-remove = Remove secret { $number }
headers-title = Headers
headers-add = Add a header
headers-name = Name of header { $number }
headers-name-hint = Name
headers-value = Value of header { $number }
headers-value-hint = Value
headers-remove = Remove header { $number }

endpoint-add-title = Add an endpoint
endpoint-title = Endpoint { $path }
endpoint-default-title = The default endpoint
endpoint-default-about = It takes every request whose path belongs to no other endpoint.
endpoint-page-verifying = Verifying
endpoint-page-forwarding = Forwarding
endpoint-page-replying = Reply rules
endpoint-path = Path
endpoint-takes = It takes { $url } and the paths below it.
endpoint-needs-path = Give the endpoint a path, such as /snapex.
endpoint-provider = Provider
endpoint-public-url = Public URL
endpoint-public-url-hint = The URL that you gave the provider. Only schemes that sign the URL need it.
endpoint-name-hint = Filters and the command line know the endpoint by it.
endpoint-forward-about = Each request is kept, then passed on with its exact bytes, and the sender gets your app's reply. While the app is down, requests wait here.
endpoint-forward-to = Forward to
endpoint-forward-hint = A URL or a target's name. Empty: no forwarding
endpoint-resign = Sign again with the target's secret
endpoint-resign-hint = Only valid, fresh requests are signed again. The rest pass unchanged.
endpoint-remove-consequence = Its secrets are deleted. Its captures stay, and are judged again by the endpoint that now takes their path.

reply-rules-about = With no rule, the sender gets the reply that its provider counts as success.
reply-refuse = Refuse
reply-strict = Whatever is not valid and fresh, as a real handler would
reply-fail-first = Fail the first
reply-fail-first-hint = deliveries of each event with 500, to see retries
reply-status = Status
reply-status-hint = in place of the provider's usual one
reply-delay = Delay
reply-delay-hint = such as 500ms or 20s, to see timeouts
reply-body = Body
reply-body-hint = The provider's usual one
reply-bad-count = “{ $text }” is not a number of deliveries. Write a whole number, such as 2.
reply-bad-status = “{ $text }” is not a status. Write it as 200 or 503.
reply-bad-delay = “{ $text }” is not a delay. Write it as 500ms or 20s.

target-add-title = Add a target
target-title = Target { $name }
target-name-hint = Local app, Staging
target-url = URL
target-url-hint = Without a path, each request keeps its own.
target-secret-hint = The secret that your app verifies with. Leave it empty to sign with the endpoint's secret.
target-headers-hint = Added to every request, and kept as secrets.
target-ca = CA certificate
target-ca-hint = A PEM file, if the target's TLS certificate is from a private authority.
target-remove-consequence = Its secret and headers are deleted. What was sent to it stays in the history.

preferences-title = Settings
preferences-appearance = Appearance
preferences-theme = Theme
preferences-system = As the system
preferences-light = Light
preferences-dark = Dark
preferences-zoom = Zoom
preferences-language = Language
preferences-receiver = Receiver
preferences-listen-on = Listen on
preferences-address = Address
preferences-port = Port
preferences-exposed = Other computers on the network can send requests to this address.
preferences-tls = Serve TLS with a certificate of my own
preferences-certificate = Certificate (PEM)
preferences-key = Private key (PEM)
preferences-max-body = Largest body
preferences-max-body-hint = A larger one gets 413.
preferences-max-history = Largest history
preferences-max-history-hint = Past it, senders get 503. Nothing is deleted.
preferences-tls-incomplete = TLS needs both a certificate and its private key.
preferences-bad-address = “{ $text }” is not an IP address. Write 127.0.0.1 for this computer alone, or 0.0.0.0 for the network.
preferences-bad-port = “{ $text }” is not a port. Write a number up to 65535.

about-title = About
about-what = A webhook inspector that works offline, with no account.
about-data-folder = Data folder
about-copy-folder = Copy the data folder's path
about-secrets = Secrets
flag-undelivered = Not delivered
view-undelivered = Not delivered
flag-failed-about = Your app answered, and not with success.
flag-held-about = A live event that was acknowledged here, with no app to go to. Its provider will not send it again.
command-deliveries-tab = Show the deliveries
detail-tab-deliveries = Deliveries
