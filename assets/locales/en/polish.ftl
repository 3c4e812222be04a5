command-switch-focus = Switch between the list and the body
bar-filter-sample = Filter: order:ORD-1842  amount>100  is:failed
hint-whole-order = order: takes the whole order, not a part of it or a *.
view-owed-captures =
    { $count ->
        [one] 1 capture is not delivered
       *[other] { $count } captures are not delivered
    }
catch-up-copies-once = Copies of one event are sent once, so there may be fewer events than captures.
list-app-by-copy = Your app has accepted this event, though not this copy at { $time }.
attempt-earlier-forward = Earlier: the original, forwarded to { $place } at { $time }
attempt-earlier-send = Earlier: sent to { $place } at { $time }
card-reissued-brief = Same event, new id
