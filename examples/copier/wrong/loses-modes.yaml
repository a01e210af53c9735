fails: [tree]
replace: {"file.st_mode & 0777": "0644"}
