fails: [no-static, transfers]
replace: {"private int balance": "private static int balance"}
