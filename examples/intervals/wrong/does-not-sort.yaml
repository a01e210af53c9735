fails: [merge]
replace: {"intervals.sort_by_key(|interval| interval.start);": "intervals.dedup();"}
