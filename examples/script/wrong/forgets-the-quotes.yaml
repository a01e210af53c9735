fails: [spaces]
replace: {'-f "$1"': "-f $1"}
