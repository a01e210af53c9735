fails: [length]
replace: {"    if not words:\n        raise ValueError(\"no word\")\n": ""}
