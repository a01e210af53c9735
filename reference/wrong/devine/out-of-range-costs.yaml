# A number out of range costs a try.
fails: [out-of-range, random-games, returns, tries]
replace:
  "compte !\\n\");\n        return nbEssais;": "compte !\\n\");\n        return nbEssais - 1;"
