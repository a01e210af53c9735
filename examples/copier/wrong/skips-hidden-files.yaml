fails: [tree]
replace: {'!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..")': "entry->d_name[0] == '.'"}
