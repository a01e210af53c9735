fails: [tree]
replace: {"while ((count = read": "if ((count = read"}
