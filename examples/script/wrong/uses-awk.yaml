fails: [by-hand]
replace: {'echo "$longest"': 'echo "$longest" | awk 1'}
