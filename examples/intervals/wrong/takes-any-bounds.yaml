fails: [new]
replace: {"assert!(start <= end,": "assert!(start <= end + 1,"}
