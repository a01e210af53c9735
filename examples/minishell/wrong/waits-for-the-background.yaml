fails: [background]
replace: {"!in_background && started": "started"}
