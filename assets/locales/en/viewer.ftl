## Reading a body

view-unpacked = Unpacked from gzip to { $size }. Raw and Hex show the bytes as they came.
view-unpacked-in-part = This gzip body unpacks to more than { $size }. Only that much is shown.
view-bad-gzip = This gzip body is damaged: { $cause }.
view-bad-json = This is not valid JSON: { $cause }.
rows-scroll-bar = Scroll bar
