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
