fails: [overlap]
replace: {"(start <= end).then_some": "(start < end).then_some"}
