command-add-column = Add a column…
command-arrange-columns = Arrange the columns…
command-sort-by = Sort by…
command-sort-by-arrival = Show the newest first
command-group = Group by order
command-ungroup = Stop grouping by order
command-fold-groups = Fold all groups
command-unfold-groups = Unfold all groups
command-go-to-view = Go to a view…
command-save-view = Save the filter as a view…
command-rename-view = Rename the view…
command-remove-view = Remove the view
command-take-hint = Take the filter's suggestion
command-needs-sort = The list is not sorted.
command-needs-groups = Group the list first.
command-needs-hint = The filter has no suggestion.
command-needs-filter = Type a valid filter first.
command-needs-saved-view = Go to a saved view first.
menu-columns = Columns and sorting
menu-filter = Filter and views
palette-no-match = Nothing has that name.
view-search = Type a view's name
view-save-title = Save as a view
view-rename-title = Rename the view
view-name = Name
view-needs-name = Give the view a name.
view-name-taken = Another view is called “{ $name }”.
view-holds-secret = A view is saved as plain text, so it cannot hold a secret.
view-send-owed = Send them
view-nothing-owed = Your app lacks nothing
view-nothing-owed-hint = Events that it refuses or misses are listed here.
view-new-events = New events: { $count }
view-new-events-title = New events that were sent
view-new-events-open = Details…
status-forward = { $count ->
    [one] 1 endpoint forwards
   *[other] { $count } endpoints forward
}
status-forward-to = { $count ->
    [one] 1 endpoint forwards to { $to }
   *[other] { $count } endpoints forward to { $to }
}
column-order = Order
column-amount = Amount
column-checks = Checks
column-app = Your app
column-number = Number
column-endpoint = Endpoint
column-path = Path
column-event-id = Event id
column-object = Object
column-size = Size
column-heading = Column { $name }
column-width = Width of { $name }
column-ascending = Sort ascending
column-descending = Sort descending
column-sort-up = { $name }, ascending
column-sort-down = { $name }, descending
column-sort-search = Type the column to sort by
column-search = Type a column, a field or header:Name
column-shown = already shown
column-move-left = Move left
column-move-right = Move right
column-hide = Hide the column
column-dialog = Columns
column-earlier = Move { $name } left
column-later = Move { $name } right
column-narrower = Narrow { $name }
column-wider = Widen { $name }
column-hide-named = Hide { $name }
column-reset = Reset
list-sorting = Sorting…
list-group = Order { $name }
list-bad-signature = Bad signature
list-stale = { $age } old
list-no-reply = No reply
list-sending = Sending…
list-delivered = Delivered
list-dismissed = Dismissed
bar-take-hint = Use { $term }
list-app-accepted = Your app accepted it at { $time }.
list-app-failed = Your app did not accept it at { $time }.
list-app-elsewhere = Sent at { $time }, edited or to another place than the endpoint's app.
status-sorting = Sorting { $done } of { $total }…
status-cancel-sort = Cancel the sort
command-switch-focus = Switch between the list and the body
bar-filter-sample = Filter: order:ORD-1842  amount>100  is:failed
hint-whole-order = order: takes the whole order, not a part of it or a *.
view-owed-captures =
    { $count ->
        [one] 1 capture is not delivered
       *[other] { $count } captures are not delivered
    }
catch-up-copies-once = Copies of one event are sent once, so there may be fewer events than captures.
list-app-by-copy = Your app has accepted this event, though not the attempt at { $time }.
attempt-earlier-forward = Earlier: the original, forwarded to { $place } at { $time }
attempt-earlier-send = Earlier: sent to { $place } at { $time }
card-reissued-brief = Same event, new id
